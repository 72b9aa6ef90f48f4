#include "runtime/fault_watch.h"

namespace clyde {

FaultWatch::FaultWatch(const RunContext& run, BufferSet& buffers)
    : m_run(run), m_buffers(buffers), m_watch([this](const void* address) {
          if (const std::optional<BadAccess> access = identify(address))
              m_run.notify(*access);
      })
{
}

std::optional<BadAccess> FaultWatch::identify(const void* address) const
{
    constexpr std::intptr_t nullReach = 1 << 16;
    const auto faulted = reinterpret_cast<std::intptr_t>(address);
    if (faulted >= 0 && faulted < nullReach)
        return BadAccess{};
    for (std::size_t index = 0; index < m_run.plan.buffers.size(); ++index) {
        const Bytes& contents = m_buffers.memory(index).contents();
        const std::int64_t offset = faulted - reinterpret_cast<std::intptr_t>(contents.data());
        const bool isNear = offset >= -std::int64_t(fenceSize) && offset < std::int64_t(contents.size() + fenceSize);
        if (isNear && m_buffers.memory(index).transferSize() == 0)
            return BadAccess{index, offset / std::int64_t(m_run.plan.buffers[index].contents.type.size)};
    }
    return std::nullopt;
}

} // namespace clyde
