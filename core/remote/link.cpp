#include "remote/link.h"

#include "base/hash.h"
#include "base/text.h"
#include "remote/ssh_command.h"
#include "system/files.h"
#include "system/parallel.h"
#include "system/process.h"

namespace clyde {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds linkPoll{5};
constexpr std::size_t longestGreeting = 1 << 20;
constexpr std::size_t keptRunnerOutput = 16 << 10;

// Data that was sent stays on the other machine for the next run, within these bounds.
constexpr std::uint64_t mostSharedBytes = std::uint64_t(2) << 30;
constexpr std::size_t mostSharedBuffers = 64;

} // namespace

std::shared_ptr<Link> Link::to(const std::string& host, const Setup& setup)
{
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<Link>> links;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Link> link = links[host].lock();
    if (!link || link->failure())
        links[host] = link = std::make_shared<Link>(host, setup);
    return link;
}

Link::Link(std::string host, const Setup& setup)
    : m_host(std::move(host)), m_data(std::make_shared<LinkData>([this](const Packet& packet) { send(packet); })),
      m_patience(linkPatience())
{
    Result<std::string> runner = checkHost(m_host).and_then([&setup] { return readFile(setup.runnerPath); });
    if (!runner) {
        close(runner.error());
        return;
    }
    m_runner = std::move(*runner);
    m_ssh.start({.arguments = sshArguments(m_host, m_runner), .keepsTerminal = setup.mayPrompt},
                {[this](std::string_view bytes) { takeOutput(bytes); }, [this](ProcessEnd end) { takeEnd(end); },
                 [this] { keepAlive(); }});
}

Link::~Link()
{
    closeAsLost("Clyde closed it");
}

bool Link::isOpen()
{
    const std::scoped_lock lock(m_mutex);
    return m_isOpen && !m_failure;
}

std::optional<Error> Link::failure()
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

bool Link::await(const std::function<bool()>& isDone, const std::function<bool()>& goesOn)
{
    std::unique_lock lock(m_mutex);
    while (!m_failure && !isDone() && goesOn())
        m_changed.wait_for(lock, linkPoll);
    return !m_failure && isDone();
}

bool Link::awaitOpen(const std::function<bool()>& goesOn)
{
    return await([this] { return m_isOpen; }, goesOn);
}

std::optional<Machine> Link::survey(const std::function<bool()>& goesOn)
{
    if (!awaitOpen(goesOn))
        return std::nullopt;
    std::unique_lock lock(m_mutex);
    const std::uint64_t earlier = m_surveys;
    lock.unlock();
    send({Packet::Kind::Survey});
    if (!await([this, earlier] { return m_surveys > earlier; }, goesOn))
        return std::nullopt;
    lock.lock();
    return m_machine;
}

std::uint64_t Link::startRunner(const std::string& driverLibrary)
{
    const std::scoped_lock lock(m_mutex);
    m_inboxes[++m_lastRunner];
    send({Packet::Kind::Start, m_lastRunner, 0, 0, driverLibrary});
    return m_lastRunner;
}

void Link::killRunner(std::uint64_t runner)
{
    const std::scoped_lock lock(m_mutex);
    m_inboxes.erase(runner);
    send({Packet::Kind::Kill, runner});
}

void Link::withInbox(std::uint64_t runner, bool waits, const std::function<void(Inbox&)>& use)
{
    std::unique_lock lock(m_mutex);
    Inbox& inbox = m_inboxes.at(runner);
    if (waits)
        m_changed.wait_for(lock, linkPoll, [&] { return m_failure || inbox.end || !inbox.deliveries.empty(); });
    use(inbox);
}

void Link::send(const Packet& packet)
{
    m_ssh.write(toFrame(encode(packet)));
}

Result<Bytes> Link::share(const Bytes& bytes, const FetchWatcher& goesOn)
{
    if (m_data->keyOf(bytes))
        return bytes;
    CLYDE_TRY(bytes.fetch(goesOn));
    const BytesKey key{checksum(bytes.span()), bytes.size()};

    const std::scoped_lock lock(m_uploading);
    std::optional<Bytes> shared = m_data->find(key.checksum);
    if (!shared) {
        shared = m_data->holdUpload(key, bytes);
        for (std::uint64_t offset = 0; offset < key.size;) {
            if (!goesOn(double(offset) / double(key.size)))
                return fail("the upload was stopped");
            if (!m_ssh.awaitRoom())
                continue;
            send({Packet::Kind::Piece, key.checksum, offset, 0, bytes.text().substr(offset, linkPieceSize)});
            offset += linkPieceSize;
        }
    }
    m_recentlyShared.remove_if([&shared](const Bytes& other) { return other.source() == shared->source(); });
    std::uint64_t total = key.size;
    std::size_t count = 1;
    m_recentlyShared.remove_if(
        [&](const Bytes& older) { return (total += older.size()) > mostSharedBytes || ++count > mostSharedBuffers; });
    return m_recentlyShared.emplace_front(*shared);
}

void Link::takeOutput(std::string_view bytes)
{
    m_lastHeard = Clock::now();
    if (m_isOpen) {
        m_frames.append(bytes);
    } else {
        m_greeting += bytes;
        takeGreeting();
    }
    while (const auto payload = m_frames.next()) {
        const std::optional<Packet> packet = decodePacket(*payload);
        if (!packet)
            return closeAsLost("something else on that machine wrote into it");
        take(*packet);
    }
}

void Link::takeGreeting()
{
    for (std::size_t end = 0; (end = m_greeting.find('\n')) != std::string::npos;) {
        const std::string line = m_greeting.substr(0, end);
        m_greeting.erase(0, end + 1);
        if (line == agentGreeting) {
            m_frames.append(m_greeting);
            m_ssh.takeErrorOutput();
            m_runner = std::string();
            const std::scoped_lock lock(m_mutex);
            m_isOpen = true;
            return m_changed.notify_all();
        }
        if (!line.starts_with(runnerWanted))
            continue;
        if (const std::string system = line.substr(runnerWanted.size()); system != systemName())
            return close(
                {.message = fmt::format("{} is {}, and this Clyde's runner is for {}", m_host, system, systemName()),
                 .help = "Install Clyde's command line on that machine, and use it there."});
        m_ssh.write(m_runner);
    }
    if (m_greeting.size() > longestGreeting)
        close({fmt::format("cannot start the runner on {}: its login script does not stop printing", m_host)});
}

void Link::take(const Packet& packet)
{
    using Kind = Packet::Kind;
    if (packet.kind == Kind::Piece)
        return m_data->takePiece(packet.subject, packet.number, packet.body);
    // Even for a runner that was killed meanwhile, so that the agent hears that nobody wants it.
    const Result<Bytes> offered =
        packet.kind == Kind::Offer ? m_data->takeOffer({packet.number, packet.size}) : Bytes();
    if (!offered)
        return closeAsLost(offered.error().message);

    const std::scoped_lock lock(m_mutex);
    m_changed.notify_all();
    if (packet.kind == Kind::Survey) {
        m_machine = decodeMachine(packet.body);
        ++m_surveys;
    }
    const auto found = m_inboxes.find(packet.subject);
    if (found == m_inboxes.end())
        return;
    Inbox& inbox = found->second;
    if (packet.kind == Kind::Offer)
        inbox.offered.push_back(*offered);
    else if (packet.kind == Kind::Message)
        inbox.deliveries.push_back({std::string(packet.body), std::exchange(inbox.offered, {})});
    else if (packet.kind == Kind::Ended)
        inbox.end = {packet.size != 0, static_cast<int>(packet.size != 0 ? packet.size : packet.number)};
    else if (std::string& text = inbox.errorOutput; packet.kind == Kind::Said)
        text.append(packet.body).erase(0, text.size() - std::min(text.size(), keptRunnerOutput));
}

void Link::keepAlive()
{
    const auto now = Clock::now();
    if (!m_isOpen || now - m_lastPing < std::chrono::milliseconds(m_patience) / 6)
        return;
    if (now - m_lastHeard > m_patience)
        return closeAsLost(fmt::format("it was silent for {} s", m_patience.count()));
    m_lastPing = now;
    send({Packet::Kind::Ping});
}

void Link::takeEnd(ProcessEnd end)
{
    const std::string said = m_ssh.takeErrorOutput();
    if (!m_isOpen)
        return close(explainFailedConnection(m_host, end, said));
    const std::string_view words = trimmed(said);
    closeAsLost(words.empty() ? "the connection closed" : std::string(words.substr(words.rfind('\n') + 1)));
}

void Link::closeAsLost(const std::string& reason)
{
    close({.message = fmt::format("the link to {} was lost: {}", m_host,
                                  reason.ends_with('.') ? reason.substr(0, reason.size() - 1) : reason),
           .help = "Your files are on this machine, and nothing of Clyde's goes on running there. "
                   "Run again to connect anew."});
}

void Link::close(Error why)
{
    m_data->close(why);
    m_ssh.kill();
    const std::scoped_lock lock(m_mutex);
    if (!m_failure)
        m_failure = std::move(why);
    m_changed.notify_all();
}

} // namespace clyde
