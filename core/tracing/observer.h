#pragma once

#include "protocol/simulator_plugin.h"
#include "tracing/oclgrind.h"

#include <atomic>
#include <chrono>

namespace clyde {

/// A buffer or image that the present launch was given.
struct BoundBuffer {
    std::size_t name = 0;   ///< index into Plan::buffers
    std::size_t memory = 0; ///< what that name stands for after the swaps so far
    std::size_t address = 0;
    bool mayWrite = false;
};

/// The base of whatever watches a run. It hears of the plan's launches and of no other kernel, reports progress,
/// and ends the run if Oclgrind cannot go on. An override of one of its methods calls that method too.
/// Oclgrind runs work-groups on several threads unless isThreadSafe() says no; one group stays on one thread.
class Observer : public RunObserver, public oclgrind::Plugin {
public:
    Observer(oclgrind::Context& context, ObservedRun run);
    ~Observer() override;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;

    const ObservedRun& run() const { return m_run; }
    const Plan& plan() const { return m_run.request.plan; }
    /// These are about the present launch.
    const ObservedLaunch& launch() const { return m_launch; }
    const oclgrind::KernelInvocation& invocation() const { return *m_invocation; }
    const std::vector<BoundBuffer>& buffers() const { return m_buffers; }
    /// The buffer that an address of global memory lies in, or has strayed from; null if none.
    const BoundBuffer* bufferAt(std::size_t address) const;

    void expect(ObservedLaunch launch) override { m_launch = std::move(launch); }
    void kernelBegin(const oclgrind::KernelInvocation* invocation) override;
    void workGroupComplete(const oclgrind::WorkGroup* group) override;
    void log(oclgrind::MessageType type, const char* message) override;

protected:
    /// Called just before each report of progress, on any thread.
    virtual void progressed() {}

private:
    oclgrind::Context& m_owner;
    ObservedRun m_run;
    ObservedLaunch m_launch;
    const oclgrind::KernelInvocation* m_invocation = nullptr;
    std::vector<BoundBuffer> m_buffers;
    std::atomic<std::uint64_t> m_groupsDone = 0;
    std::atomic<std::chrono::steady_clock::time_point> m_reportedAt = std::chrono::steady_clock::now();
};

/// The start of the allocation nearest to an address. Oclgrind keeps an allocation's number in the upper bits, and
/// a negative offset borrows from them.
inline std::size_t allocationNear(const oclgrind::Memory& memory, std::size_t address)
{
    const std::size_t offsets = memory.extractOffset(~std::size_t(0));
    return (address + offsets / 2) & ~offsets;
}

} // namespace clyde
