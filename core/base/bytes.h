#pragma once

#include "base/result.h"

#include <cstddef>
#include <cstdint>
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

    std::byte* data() const { return m_data; }
    std::uint64_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    std::span<std::byte> span() const { return {m_data, m_size}; }
    std::string_view text() const { return {reinterpret_cast<const char*>(m_data), m_size}; }
    Bytes slice(std::uint64_t offset, std::uint64_t size) const;
    std::optional<SharedHandle> sharedHandle() const;

private:
    struct Block;
    Bytes(std::shared_ptr<const Block> block, std::byte* data, std::uint64_t size);

    std::shared_ptr<const Block> m_block;
    std::byte* m_data = nullptr;
    std::uint64_t m_size = 0;
};

} // namespace clyde
