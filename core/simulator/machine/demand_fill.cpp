#include "simulator/machine/demand_fill.h"

#include "base/checked.h"

namespace clyde::sim {

void DemandFill::beginLaunch(KernelLaunch& launch)
{
    m_ofAllocation.assign(launch.memories.size(), nullptr);
    for (std::size_t index = 0; index < launch.memories.size(); ++index) {
        const std::optional<std::size_t> name = m_observer.bufferOf(launch.kernel.allocations[index]);
        const std::size_t held = name ? m_observer.expected().names[*name] : 0;
        Memory& memory = launch.memories[index];
        if (!name || memory.size == 0 || !m_observer.run().request.fillsOnDemand(held))
            continue;
        Buffer& buffer = m_buffers[held];
        buffer.contents = &m_observer.plan().buffers[held].contents;
        buffer.data = memory.data;
        buffer.isFilled.resize(divideUp(memory.size, pieceSize));
        m_ofAllocation[index] = &buffer;
        memory.isWatched = true;
    }
}

void DemandFill::Buffer::fillPiece(std::uint64_t piece)
{
    isFilled[piece] = true;
    const std::uint64_t offset = piece * pieceSize;
    std::ranges::copy(bytesWithin(*contents, offset, std::min(pieceSize, contents->byteSize() - offset)),
                      data + offset);
}

} // namespace clyde::sim
