#include "engine/remote_runner.h"

#include "base/text.h"
#include "remote/link.h"

#include <QCoreApplication>

namespace clyde {
namespace {

class RemoteRunner : public Runner {
public:
    RemoteRunner(std::shared_ptr<Link> link, std::string driverLibrary, const JobControl& control,
                 const bool& defersData)
        : m_link(std::move(link)), m_driverLibrary(std::move(driverLibrary)), m_control(control),
          m_defersData(defersData)
    {
    }

    ~RemoteRunner() override { RemoteRunner::kill(); }

    void send(const RunnerRequest& request) override
    {
        if (!m_id && !start())
            return;
        m_link->withInbox(*m_id, false, [](Link::Inbox& inbox) { inbox.errorOutput.clear(); });
        std::vector<Bytes> shared; // until the request is on its way
        const BytesCarrier carrier([&](const Bytes& bytes) { return share(bytes, shared); }, {});
        const std::string payload = encode(request);
        if (!m_unsent)
            m_link->send({Packet::Kind::Request, *m_id, 0, 0, payload});
    }

    bool isAlive() override
    {
        bool hasEnded = m_isKilled;
        if (m_id)
            m_link->withInbox(*m_id, false, [&hasEnded](Link::Inbox& inbox) { hasEnded = inbox.end.has_value(); });
        return !hasEnded && !m_link->failure();
    }

    /// The agent waits for it.
    bool isGone() override { return !isAlive(); }

    std::string errorOutput()
    {
        std::string text;
        if (m_id)
            m_link->withInbox(*m_id, false, [&text](Link::Inbox& inbox) { text = trimmed(inbox.errorOutput); });
        return text;
    }

    void kill() override
    {
        m_isKilled = true;
        if (m_id)
            m_link->killRunner(*std::exchange(m_id, std::nullopt));
    }

private:
    using Cause = HelperEnd::Cause;

    bool start()
    {
        if (!m_link->isOpen())
            m_control.progressed("Connecting to " + m_link->host(), -1);
        if (m_link->awaitOpen([this] { return !m_control.stopRequested; }))
            m_id = m_link->startRunner(m_driverLibrary);
        return m_id.has_value();
    }

    FetchWatcher watcher(const std::string& activity) const
    {
        return [this, activity, shown = -1](double fraction) mutable {
            if (const int percent = int(fraction * 100); std::exchange(shown, percent) != percent)
                m_control.progressed(activity + m_link->host(), fraction);
            return !m_control.stopRequested;
        };
    }

    std::optional<BytesKey> share(const Bytes& bytes, std::vector<Bytes>& shared)
    {
        if (bytes.size() <= linkPieceSize)
            return std::nullopt;
        const Result<Bytes> held = m_link->share(bytes, watcher("Sending data to "));
        if (held)
            return m_link->data().keyOf(shared.emplace_back(*held));
        m_unsent = held.error();
        return BytesKey();
    }

    tl::expected<RunnerMessage, HelperEnd> receive(QDeadlineTimer deadline) override
    {
        for (;;) {
            if (m_control.stopRequested || deadline.hasExpired())
                return endWith({m_control.stopRequested ? Cause::Stopped : Cause::TimedOut});
            std::optional<Link::Delivery> delivery;
            std::optional<ProcessEnd> end;
            const std::optional<Error> failure = m_link->failure();
            if (m_id)
                m_link->withInbox(*m_id, !m_unsent, [&](Link::Inbox& inbox) {
                    end = inbox.end;
                    if (inbox.deliveries.empty())
                        return;
                    delivery = std::move(inbox.deliveries.front());
                    inbox.deliveries.pop_front();
                });
            if (delivery)
                return unpack(*delivery);
            if (end)
                return endWith({end->wasSignalled ? Cause::Signalled : Cause::Exited, end->code, errorOutput()});
            if (failure)
                return endWith({.cause = Cause::CutOff, .linkFailure = *failure});
            if (m_unsent)
                return Refusal{Status::DriverError, *std::exchange(m_unsent, std::nullopt)};
        }
    }

    tl::expected<RunnerMessage, HelperEnd> unpack(const Link::Delivery& delivery)
    {
        for (const Bytes& bytes : m_defersData ? std::vector<Bytes>() : delivery.data) {
            const Result<> fetched = bytes.fetch(watcher("Fetching data from "));
            if (fetched)
                continue;
            if (m_control.stopRequested)
                return endWith({Cause::Stopped});
            if (m_link->failure())
                return endWith({.cause = Cause::CutOff, .linkFailure = fetched.error()});
            return Refusal{Status::DriverError, fetched.error()};
        }
        const BytesCarrier carrier({}, [this](const BytesKey& key) -> Result<Bytes> {
            const std::optional<Bytes> bytes = m_link->data().find(key.checksum);
            return bytes ? Result<Bytes>(*bytes) : fail("it names data that was never offered");
        });
        return decode(delivery.payload);
    }

    tl::unexpected<HelperEnd> endWith(HelperEnd end)
    {
        kill();
        return tl::unexpected(std::move(end));
    }

    std::shared_ptr<Link> m_link;
    std::string m_driverLibrary;
    const JobControl& m_control;
    const bool& m_defersData;
    std::optional<std::uint64_t> m_id; ///< from its start until it is killed
    bool m_isKilled = false;
    std::optional<Error> m_unsent; ///< why the last request did not go
};

} // namespace

std::shared_ptr<Link> linkTo(const std::string& host)
{
    // Nobody watches the terminal that a window was started from. Without one, ssh asks through SSH_ASKPASS.
    return Link::to(host, {.runnerPath = helperPath("clyde-remote").toStdString(),
                           .mayPrompt = !QCoreApplication::instance()->inherits("QGuiApplication")});
}

std::unique_ptr<Runner> startRemoteRunner(std::shared_ptr<Link> link, const std::string& driverLibrary,
                                          const JobControl& control, const bool& defersData)
{
    return std::make_unique<RemoteRunner>(std::move(link), driverLibrary, control, defersData);
}

} // namespace clyde
