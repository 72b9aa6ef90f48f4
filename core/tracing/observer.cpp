#include "tracing/observer.h"

#include "base/text.h"
#include "tracing/internals.h"
#include "tracing/source_places.h"

namespace clyde {

Observer::Observer(oclgrind::Context& context, ObservedRun run)
    : Plugin(&context), m_owner(context), m_run(std::move(run))
{
    m_owner.registerPlugin(this);
}

Observer::~Observer()
{
    m_owner.unregisterPlugin(this);
}

const BoundBuffer* Observer::bufferAt(std::size_t address) const
{
    const auto found =
        std::ranges::find(m_buffers, allocationNear(*m_context->getGlobalMemory(), address), &BoundBuffer::address);
    return found == m_buffers.end() ? nullptr : &*found;
}

void Observer::kernelBegin(const oclgrind::KernelInvocation* invocation)
{
    m_invocation = invocation;
    m_groupsDone = 0;
    m_buffers.clear();
    const oclgrind::Kernel& kernel = *invocation->getKernel();
    for (auto value = kernel.values_begin(); value != kernel.values_end(); ++value) {
        const auto* parameter = llvm::dyn_cast<llvm::Argument>(value->first);
        const auto* bound =
            parameter ? std::get_if<BufferArgument>(&m_launch.launch.arguments[parameter->getArgNo()]) : nullptr;
        if (bound == nullptr)
            continue;
        const std::size_t address = plan().buffers[bound->buffer].image
                                        ? (*reinterpret_cast<oclgrind::Image**>(value->second.data))->address
                                        : value->second.getPointer();
        if (const auto twin = std::ranges::find(m_buffers, address, &BoundBuffer::address); twin != m_buffers.end())
            twin->mayWrite |= bound->mayWrite;
        else
            m_buffers.push_back({bound->buffer, m_launch.names[bound->buffer], address, bound->mayWrite});
    }
}

void Observer::workGroupComplete(const oclgrind::WorkGroup* /*group*/)
{
    constexpr std::chrono::milliseconds interval{100};
    const std::uint64_t done = ++m_groupsDone;
    const auto now = std::chrono::steady_clock::now();
    if (auto last = m_reportedAt.load(); now - last < interval || !m_reportedAt.compare_exchange_strong(last, now))
        return;
    progressed();
    m_run.notify(Progress{.phase = Progress::Phase::Launching,
                          .steps = {m_launch.position.step},
                          .launchesDone = m_launch.number,
                          .partOfLaunch = double(done) / double(groupsToRun(*m_invocation).size())});
}

void Observer::log(oclgrind::MessageType /*type*/, const char* message)
{
    if (!std::string_view(message).starts_with("OCLGRIND FATAL ERROR"))
        return;
    const oclgrind::WorkItem* item = m_invocation->getCurrentWorkItem();
    const KernelStep& step = plan().steps[m_launch.position.step];
    const SourceLocation place = item ? placeOf(*item->getCurrentInstruction(), m_run) : step.location;
    progressed();
    m_run.notify(Refusal{
        Status::DriverError,
        {fmt::format("the simulator cannot run kernel '{}': {}", step.kernel, trimmed(LineIndex(message).line(2))),
         place, "Oclgrind runs OpenCL C 1.2, without vendors' extensions."}});
}

} // namespace clyde
