#include "remote/link_data.h"

#include "base/checked.h"
#include "base/units.h"
#include "system/file_system.h"
#include "system/memory_limit.h"

#include <cstring>

namespace clyde {
namespace {

/// Enough to fill a fast and distant link, and few enough that other packets do not wait long behind them.
constexpr std::uint64_t piecesUnderWay = 16;

} // namespace

class LinkData::Blob : public ByteSource {
public:
    enum class Piece : char { Absent, Asked, Here };

    /// `memory` is that of `local`, or else that of `mapping`.
    Blob(std::shared_ptr<LinkData> owner, const BytesKey& key, std::byte* memory, Bytes local = {})
        : owner(std::move(owner)), key(key), memory(memory), local(std::move(local)),
          pieces(divideUp(key.size, linkPieceSize), this->local.empty() ? Piece::Absent : Piece::Here)
    {
    }

    ~Blob() override
    {
        const std::scoped_lock lock(owner->m_mutex);
        std::erase_if(owner->m_blobs, [](const auto& entry) { return entry.second.expired(); });
        if (!owner->m_whyClosed)
            owner->m_send({Packet::Kind::Release, key.checksum, holds});
    }

    std::span<std::byte> span() const override { return {memory, key.size}; }

    bool has(std::uint64_t offset, std::uint64_t size) const override
    {
        const std::scoped_lock lock(owner->m_mutex);
        return std::all_of(pieces.data() + offset / linkPieceSize,
                           pieces.data() + divideUp(offset + size, linkPieceSize),
                           [](Piece piece) { return piece == Piece::Here; });
    }

    bool isCutOff() const override
    {
        const std::scoped_lock lock(owner->m_mutex);
        return owner->m_whyClosed.has_value();
    }

    Result<> fetch(std::uint64_t offset, std::uint64_t size, const FetchWatcher& goesOn) override
    {
        if (size > physicalMemory() / 2 && local.empty())
            return fail("{} is too much to fetch: the limit is half of this machine's memory", formatBytes(size));
        const std::uint64_t first = offset / linkPieceSize;
        const std::uint64_t end = divideUp(offset + size, linkPieceSize);
        std::unique_lock lock(owner->m_mutex);
        for (std::uint64_t awaited = first;;) {
            while (awaited < end && pieces[awaited] == Piece::Here)
                ++awaited;
            if (awaited == end)
                return {};
            if (owner->m_whyClosed)
                return tl::unexpected(*owner->m_whyClosed);
            for (std::uint64_t next = awaited; next < std::min(end, awaited + piecesUnderWay); ++next) {
                if (pieces[next] != Piece::Absent)
                    continue;
                pieces[next] = Piece::Asked;
                owner->m_send({Packet::Kind::Fetch, key.checksum, next * linkPieceSize});
            }
            owner->m_arrived.wait_for(lock, std::chrono::milliseconds(5));
            lock.unlock();
            if (goesOn && !goesOn(double(awaited - first) / double(end - first)))
                return fail("the fetch was stopped");
            lock.lock();
        }
    }

    const std::shared_ptr<LinkData> owner;
    const BytesKey key;
    std::byte* const memory;
    const Bytes local;
    std::shared_ptr<std::byte> mapping;
    std::vector<Piece> pieces;
    std::uint64_t holds = 1;
};

// A Blob takes the mutex as it goes, so each pointer to one is declared before any lock.

std::shared_ptr<LinkData::Blob> LinkData::findBlob(std::uint64_t key)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_blobs.find(key);
    return found == m_blobs.end() ? nullptr : found->second.lock();
}

Result<Bytes> LinkData::takeOffer(const BytesKey& key)
{
    std::shared_ptr<Blob> blob = findBlob(key.checksum);
    const std::scoped_lock lock(m_mutex);
    if (blob) {
        ++blob->holds;
        return Bytes::of(blob);
    }
    // Only what is fetched takes memory, so a table can show a buffer that this machine could not hold.
    const std::shared_ptr<std::byte> mapping = CLYDE_TRY(mapSparseZeros(key.size));
    m_blobs[key.checksum] = blob = std::make_shared<Blob>(shared_from_this(), key, mapping.get());
    blob->mapping = mapping;
    return Bytes::of(blob);
}

void LinkData::takePiece(std::uint64_t key, std::uint64_t offset, std::string_view piece)
{
    const std::shared_ptr<Blob> blob = findBlob(key);
    const std::scoped_lock lock(m_mutex);
    if (!blob || offset >= blob->key.size || offset % linkPieceSize != 0 ||
        piece.size() != std::min(linkPieceSize, blob->key.size - offset) ||
        blob->pieces[offset / linkPieceSize] == Blob::Piece::Here)
        return;
    std::memcpy(blob->memory + offset, piece.data(), piece.size());
    blob->pieces[offset / linkPieceSize] = Blob::Piece::Here;
    m_arrived.notify_all();
}

Bytes LinkData::holdUpload(const BytesKey& key, const Bytes& local)
{
    const auto blob = std::make_shared<Blob>(shared_from_this(), key, local.data(), local);
    const std::scoped_lock lock(m_mutex);
    m_blobs[key.checksum] = blob;
    if (!m_whyClosed)
        m_send({Packet::Kind::Hold, key.checksum, 0, key.size});
    return Bytes::of(blob);
}

std::optional<Bytes> LinkData::find(std::uint64_t key)
{
    const std::shared_ptr<Blob> blob = findBlob(key);
    return blob ? std::optional(Bytes::of(blob)) : std::nullopt;
}

std::optional<BytesKey> LinkData::keyOf(const Bytes& bytes) const
{
    const auto* blob = dynamic_cast<const Blob*>(bytes.source());
    const bool isOurs = blob != nullptr && blob->owner.get() == this && blob->key.size == bytes.size();
    return isOurs ? std::optional(blob->key) : std::nullopt;
}

void LinkData::close(const Error& why)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_whyClosed)
        m_whyClosed = why;
    m_arrived.notify_all();
}

} // namespace clyde
