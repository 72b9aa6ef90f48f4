#include "runtime/fault_watch.h"

#include <unistd.h>

#include <atomic>

namespace clyde {
namespace {

std::atomic<const FaultWatch*> activeWatch;

} // namespace

FaultWatch::FaultWatch(const RunContext& run, BufferSet& buffers) : m_run(run), m_buffers(buffers)
{
    activeWatch = this;
    struct sigaction action {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &m_previous);
}

FaultWatch::~FaultWatch()
{
    sigaction(SIGSEGV, &m_previous, nullptr);
    activeWatch = nullptr;
}

void FaultWatch::onFault(int signal, siginfo_t* info, void* /*context*/)
{
    // Sending allocates, which is safe in a kernel's thread but not inside a damaged allocator: hence the alarm.
    // Other threads that fault wait here for the first to finish.
    alarm(2);
    const FaultWatch* watch = activeWatch.exchange(nullptr);
    if (watch == nullptr)
        for (;;)
            pause();
    if (const auto access = info->si_code == SI_KERNEL ? std::nullopt : watch->identify(info->si_addr))
        watch->m_run.notify(*access);
    std::signal(signal, SIG_DFL);
    raise(signal);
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
