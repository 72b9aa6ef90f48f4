#pragma once

#include "protocol/bytes_carrier.h"
#include "remote/packet.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace clyde {

/// Clyde's view of the data that an agent holds. The agent lets go of it when the last Bytes here does.
/// Safe from any thread. Its Bytes may outlive the link, and keep what was fetched.
class LinkData : public std::enable_shared_from_this<LinkData> {
public:
    explicit LinkData(std::function<void(const Packet&)> send) : m_send(std::move(send)) {}

    /// The agent holds this once more. Its pieces are fetched when they are asked for.
    Result<Bytes> takeOffer(const BytesKey& key);
    void takePiece(std::uint64_t key, std::uint64_t offset, std::string_view piece);
    /// Makes the agent hold a copy of `local`, whose pieces the caller then sends.
    Bytes holdUpload(const BytesKey& key, const Bytes& local);

    std::optional<Bytes> find(std::uint64_t key);
    /// The key of bytes that came from here, or went.
    std::optional<BytesKey> keyOf(const Bytes& bytes) const;

    /// Sends nothing more, and fails each fetch with `why`.
    void close(const Error& why);

private:
    class Blob;
    std::shared_ptr<Blob> findBlob(std::uint64_t key);

    std::mutex m_mutex; ///< also guards each Blob
    std::condition_variable m_arrived;
    std::function<void(const Packet&)> m_send;
    std::optional<Error> m_whyClosed;
    std::map<std::uint64_t, std::weak_ptr<Blob>> m_blobs;
};

} // namespace clyde
