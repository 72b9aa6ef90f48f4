#pragma once

#include "runtime/opencl.h"

#include <span>
#include <vector>

namespace clyde {

enum class TransferDirection { ToDevice, ToHost };

/// Moves large blocks between ordinary memory and a device by way of a little pinned memory. Several threads each
/// copy a piece while the bus carries another's. Pinning a whole buffer would take longer than it saves.
class PinnedStaging {
public:
    static constexpr std::size_t pieceSize = 4 << 20;

    explicit PinnedStaging(cl::CommandQueue queue) : m_queue(std::move(queue)) {}
    ~PinnedStaging();
    PinnedStaging(const PinnedStaging&) = delete;
    PinnedStaging& operator=(const PinnedStaging&) = delete;

    /// Pins as much as a transfer of this size uses, unless an earlier one has.
    void reserve(std::size_t size);
    /// Waits until all of `host` is moved. Returns the command of its last piece.
    cl::Event transfer(TransferDirection direction, const cl::Buffer& buffer, std::size_t offset,
                       std::span<std::byte> host);

private:
    /// One thread's piece of pinned memory.
    struct Lane {
        cl::Buffer buffer;
        std::byte* mapped = nullptr;
    };

    cl::Event movePiece(TransferDirection direction, const cl::Buffer& buffer, std::size_t offset,
                        std::span<std::byte> host, std::byte* pinned) const;

    cl::CommandQueue m_queue;
    std::vector<Lane> m_lanes;
};

} // namespace clyde
