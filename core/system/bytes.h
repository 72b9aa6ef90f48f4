#pragma once

#include "base/result.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace clyde {

/// Where another process of this user finds shared bytes, for as long as their owner keeps them.
struct SharedHandle {
    int process = 0;
    int descriptor = -1;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Hears how much of a transfer is done, from 0 to 1, and says whether to go on.
using FetchWatcher = std::function<bool(double fraction)>;

/// Memory that is filled from another machine, as parts of it are asked for. Safe from any thread.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    virtual std::span<std::byte> span() const = 0;
    virtual bool has(std::uint64_t offset, std::uint64_t size) const = 0;
    virtual Result<> fetch(std::uint64_t offset, std::uint64_t size, const FetchWatcher& goesOn) = 0;
    /// No more will come.
    virtual bool isCutOff() const = 0;
};

/// A block of memory that copies and slices share. Its maker fills it; after that it is read-only by convention.
class Bytes {
public:
    enum class Sharing { Private, BetweenProcesses };

    Bytes() = default;
    static Bytes copyOf(std::span<const std::byte> bytes);
    static Bytes copyOf(std::string_view bytes) { return copyOf(std::as_bytes(std::span(bytes))); }
    /// Zeroed and page-aligned, with `fence` bytes of inaccessible addresses on each side.
    /// Private memory is faster to touch; shared memory reaches a helper process without a copy.
    static Result<Bytes> allocate(std::uint64_t size, Sharing sharing, std::uint64_t fence = 0);
    /// Maps another process's bytes, read-only. They stay valid after that process ends.
    static Result<Bytes> attach(const SharedHandle& handle);
    static Bytes of(std::shared_ptr<ByteSource> source);

    /// Takes the page faults of newly allocated bytes now, on all cores, and in huge pages where the system allows.
    void populate() const;

    std::byte* data() const { return m_data; }
    std::uint64_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    std::span<std::byte> span() const { return {m_data, m_size}; }
    std::string_view text() const { return {reinterpret_cast<const char*>(m_data), m_size}; }
    Bytes slice(std::uint64_t offset, std::uint64_t size) const;
    std::optional<SharedHandle> sharedHandle() const;

    /// Null for bytes that were never on another machine.
    ByteSource* source() const;
    /// Whether they can be read now. Those that cannot yet read as zeros.
    bool isHere() const;
    /// Whether some are not here, and never will be.
    bool isLost() const;
    /// Waits until they are here.
    Result<> fetch(const FetchWatcher& goesOn = {}) const;

private:
    struct Block;
    Bytes(std::shared_ptr<const Block> block, std::byte* data, std::uint64_t size);

    std::shared_ptr<const Block> m_block;
    std::byte* m_data = nullptr;
    std::uint64_t m_size = 0;
};

} // namespace clyde
