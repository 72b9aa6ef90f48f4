#include "remote/agent.h"

#include "base/hash.h"
#include "device/runner_leftovers.h"
#include "protocol/bytes_carrier.h"
#include "protocol/runner_messages.h"
#include "remote/packet.h"
#include "system/channel.h"
#include "system/file_system.h"
#include "system/files.h"
#include "system/parallel.h"
#include "system/piped_process.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace clyde {
namespace {

using Kind = Packet::Kind;

/// The data that Clyde knows by key, in memory that runners can map.
class HeldData {
public:
    void holdResult(std::uint64_t key, const Bytes& bytes)
    {
        const std::scoped_lock lock(m_mutex);
        Entry& entry = m_entries[key];
        entry = {bytes, entry.holds + 1, false};
    }

    void holdUpload(std::uint64_t key, std::uint64_t size)
    {
        const std::scoped_lock lock(m_mutex);
        if (Entry& entry = m_entries[key]; entry.holds++ == 0)
            entry = {Bytes::allocate(size, Bytes::Sharing::BetweenProcesses), 1, true};
    }

    void write(std::uint64_t key, std::uint64_t offset, std::string_view piece)
    {
        const std::scoped_lock lock(m_mutex);
        const Entry& entry = m_entries.at(key);
        if (entry.isUpload && entry.bytes && offset + piece.size() <= entry.bytes->size())
            std::memcpy(entry.bytes->data() + offset, piece.data(), piece.size());
    }

    Result<Bytes> find(std::uint64_t key)
    {
        const std::scoped_lock lock(m_mutex);
        const auto found = m_entries.find(key);
        return found != m_entries.end() ? found->second.bytes : fail("its data is no longer on the remote machine");
    }

    void release(std::uint64_t key, std::uint64_t holds)
    {
        const std::scoped_lock lock(m_mutex);
        if ((m_entries.at(key).holds -= holds) == 0)
            m_entries.erase(key);
    }

private:
    struct Entry {
        Result<Bytes> bytes;
        std::uint64_t holds = 0;
        bool isUpload = false;
    };

    std::mutex m_mutex;
    std::map<std::uint64_t, Entry> m_entries;
};

/// One runner, which shares memory with the agent as it would with Clyde.
class HostedRunner {
public:
    HostedRunner(std::uint64_t id, const std::string& driver, std::string folder, Channel& channel, HeldData& data)
        : m_id(id), m_folder(std::move(folder)), m_channel(channel), m_data(data)
    {
        std::error_code ignored;
        std::filesystem::create_directory(m_folder, ignored);
        m_process.start({{program_invocation_name}, prepareRunnerFolder(m_folder, driver)},
                        {[this](std::string_view bytes) { relay(bytes); }, [this](ProcessEnd end) { finish(end); }});
    }

    void ask(std::string_view payload)
    {
        const Result<RunnerRequest> request = [&] {
            const BytesCarrier carrier({}, [this](const BytesKey& key) { return m_data.find(key.checksum); });
            return decodeRunnerRequest(payload);
        }();
        if (!request)
            return send({Kind::Message, m_id, 0, 0, encode(Refusal{Status::Invalid, request.error()})});
        m_request = *request;
        m_process.write(toFrame(encode(m_request)));
    }

    void kill() { m_process.kill(); }
    bool hasEnded() const { return m_hasEnded; }

private:
    void send(const Packet& packet) { m_channel.send(encode(packet)); }

    void relayErrorOutput()
    {
        if (const std::string text = m_process.takeErrorOutput(); !text.empty())
            send({Kind::Said, m_id, 0, 0, text});
    }

    void relay(std::string_view bytes)
    {
        relayErrorOutput();
        m_frames.append(bytes);
        while (const auto payload = m_frames.next()) {
            const Result<RunnerMessage> message = decodeRunnerMessage(*payload);
            const BytesCarrier carrier([this](const Bytes& result) { return offer(result); }, {});
            send({Kind::Message, m_id, 0, 0, encode(message ? *message : Refusal{Status::Crashed, message.error()})});
        }
    }

    std::optional<BytesKey> offer(const Bytes& result)
    {
        if (result.size() <= linkPieceSize)
            return std::nullopt;
        const BytesKey key{checksum(result.span()), result.size()};
        m_data.holdResult(key.checksum, result);
        send({Kind::Offer, m_id, key.checksum, key.size});
        return key;
    }

    void finish(ProcessEnd end)
    {
        std::error_code ignored;
        removeListedTemporaryFiles(m_folder);
        std::filesystem::remove_all(m_folder, ignored);
        relayErrorOutput();
        const auto code = static_cast<std::uint64_t>(end.code);
        send({Kind::Ended, m_id, end.wasSignalled ? 0 : code, end.wasSignalled ? code : 0});
        m_hasEnded = true;
    }

    std::uint64_t m_id;
    std::string m_folder;
    Channel& m_channel;
    HeldData& m_data;
    RunnerRequest m_request; ///< keeps its shared memory until the runner has mapped it
    FrameReader m_frames;
    std::atomic<bool> m_hasEnded = false;
    PipedProcess m_process;
};

class Agent {
public:
    explicit Agent(std::string folder)
        : m_folder(std::move(folder)), m_channel([this] {
              // Ending runners remove their own parts meanwhile, and a file that vanishes stops a removal.
              constexpr int mostAttempts = 100;
              std::error_code ignored;
              for (std::filesystem::directory_iterator runner(m_folder, ignored); runner != end(runner);
                   runner.increment(ignored))
                  removeListedTemporaryFiles(runner->path());
              for (int attempt = 0; attempt < mostAttempts && std::filesystem::exists(m_folder, ignored); ++attempt)
                  std::filesystem::remove_all(m_folder, ignored);
          })
    {
    }

    [[noreturn]] void serve(std::chrono::seconds patience)
    {
        // A link that is cut on the way never closes this end.
        std::thread([this, patience] {
            for (; m_silentSeconds++ < patience.count(); std::this_thread::sleep_for(std::chrono::seconds(1))) {
            }
            m_channel.end();
        }).detach();
        for (;;) {
            const std::string payload = m_channel.receive();
            m_silentSeconds = 0;
            std::erase_if(m_runners, [](const auto& entry) { return entry.second.hasEnded(); });
            if (const std::optional<Packet> packet = decodePacket(payload))
                handle(*packet);
        }
    }

private:
    void handle(const Packet& packet)
    {
        const auto runner = m_runners.find(packet.subject);
        switch (packet.kind) {
        case Kind::Ping:
            return m_channel.send(encode(packet));
        case Kind::Survey:
            return m_channel.send(encode(Packet{.kind = Kind::Survey, .body = encode(surveyThisMachine())}));
        case Kind::Start:
            return void(m_runners.try_emplace(packet.subject, packet.subject, std::string(packet.body),
                                              resolvePath(m_folder, std::to_string(packet.subject)), m_channel,
                                              m_data));
        case Kind::Request:
            return runner == m_runners.end() ? void() : runner->second.ask(packet.body);
        case Kind::Kill:
            return runner == m_runners.end() ? void() : runner->second.kill();
        case Kind::Hold:
            return m_data.holdUpload(packet.subject, packet.size);
        case Kind::Piece:
            return m_data.write(packet.subject, packet.number, packet.body);
        case Kind::Fetch:
            if (const Result<Bytes> bytes = m_data.find(packet.subject))
                m_channel.send(encode(Packet{Kind::Piece, packet.subject, packet.number, 0,
                                             bytes->text().substr(packet.number, linkPieceSize)}));
            return;
        case Kind::Release:
            return m_data.release(packet.subject, packet.number);
        default:
            return;
        }
    }

    std::string m_folder;
    Channel m_channel;
    HeldData m_data;
    std::map<std::uint64_t, HostedRunner> m_runners;
    std::atomic<long> m_silentSeconds = 0;
};

} // namespace

void serveLink(std::chrono::seconds patience)
{
    const Result<std::string> folder = makeTemporaryFolder("clyde-remote");
    if (!folder) {
        fmt::print(stderr, "{}\n", folder.error().message);
        std::exit(2);
    }
    fmt::print("\n{}\n", agentGreeting);
    std::fflush(stdout);
    Agent(*folder).serve(patience);
}

} // namespace clyde
