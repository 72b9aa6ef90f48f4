#pragma once

#include "simulator/machine/group_observer.h"
#include "simulator/machine/launch_observer.h"

namespace clyde::sim {

/// Gives the buffers of ExecuteRequest::fillsOnDemand() their contents, piece by piece as a run touches them, so that a
/// sample of a launch takes the same time at any size. For one thread.
class DemandFill {
public:
    explicit DemandFill(const LaunchObserver& observer) : m_observer(observer) {}

    /// Has the launch's observers hear of accesses to those buffers. They must pass each to fill() first.
    void beginLaunch(KernelLaunch& launch);

    void fill(const MemoryEvent& event)
    {
        if (Buffer* buffer = event.data != nullptr ? m_ofAllocation[event.allocation] : nullptr)
            buffer->fill(event.offset, event.size);
    }

private:
    struct Buffer {
        const Array* contents = nullptr;
        std::byte* data = nullptr;
        std::vector<bool> isFilled; ///< by piece

        void fill(std::uint64_t offset, std::uint64_t size)
        {
            for (std::uint64_t piece = offset / pieceSize; piece * pieceSize < offset + size; ++piece)
                if (!isFilled[piece])
                    fillPiece(piece);
        }
        void fillPiece(std::uint64_t piece);
    };

    static constexpr std::uint64_t pieceSize = 4096;

    const LaunchObserver& m_observer;
    std::map<std::size_t, Buffer> m_buffers; ///< by memory
    std::vector<Buffer*> m_ofAllocation;
};

} // namespace clyde::sim
