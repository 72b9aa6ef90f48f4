#pragma once

#include "runtime/opencl.h"

#include <span>
#include <vector>

namespace clyde {

enum class Direction { ToDevice, ToHost };

/// Moves large blocks between ordinary memory and a device by way of a little pinned memory. Several threads each
/// copy a piece while the bus carries another's. Pinning a whole buffer would take longer than it saves.
class PinnedStaging {
public:
    static constexpr std::size_t pieceSize = 2 << 20;

    PinnedStaging(const cl::Context& context, cl::CommandQueue queue);
    ~PinnedStaging();
    PinnedStaging(const PinnedStaging&) = delete;
    PinnedStaging& operator=(const PinnedStaging&) = delete;

    /// Waits until all of `host` is moved. Returns the command of its last piece.
    cl::Event transfer(Direction direction, const cl::Buffer& buffer, std::size_t offset, std::span<std::byte> host);

private:
    cl::Event movePiece(Direction direction, const cl::Buffer& buffer, std::size_t offset, std::span<std::byte> host,
                        std::byte* pinned) const;

    cl::CommandQueue m_queue;
    std::size_t m_lanes;
    cl::Buffer m_pinned;
    std::byte* m_mapped;
};

} // namespace clyde
