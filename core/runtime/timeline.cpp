#include "runtime/timeline.h"

namespace clyde {

void Timeline::addTransfer(CommandTiming::Kind kind, const std::string& buffer, std::uint64_t bytes,
                           const TimedEvent& transfer)
{
    add({kind, buffer, bytes}, transfer);
}

std::uint64_t Timeline::addLaunch(std::uint64_t number, std::size_t step, const std::string& kernel,
                                  const TimedEvent& launch)
{
    constexpr std::uint64_t mostLaunchesListed = 1000;
    if (m_launchesListed++ < mostLaunchesListed)
        add({.kind = CommandTiming::Kind::Kernel, .name = kernel, .launch = number}, launch);
    else
        ++m_result.commandsLeftOut;

    const std::uint64_t start = launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const std::uint64_t time = launch.hostNs.value_or(
        std::max<std::uint64_t>(launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), start) - start);
    StepTiming& timing = m_result.steps[step];
    timing.minNs = timing.launches++ == 0 ? time : std::min(timing.minNs, time);
    timing.maxNs = std::max(timing.maxNs, time);
    timing.totalNs += time;
    return time;
}

void Timeline::add(CommandTiming command, const TimedEvent& timed)
{
    const bool isFirst = !m_origin;
    const auto timeOf = [&](cl_profiling_info moment, std::uint64_t earliest) {
        cl_ulong time = 0;
        timed.event.getProfilingInfo(moment, &time);
        if (!m_origin)
            m_origin = time;
        return std::max<std::uint64_t>(time, *m_origin + earliest) - *m_origin;
    };
    // The host's and the device's clocks may disagree a little. Start and end are what counts, so they stand.
    command.queued = timeOf(CL_PROFILING_COMMAND_QUEUED, 0);
    command.start = timeOf(CL_PROFILING_COMMAND_START, 0);
    command.end = timeOf(CL_PROFILING_COMMAND_END, command.start);
    command.submitted = std::min(timeOf(CL_PROFILING_COMMAND_SUBMIT, command.queued), command.start);
    command.queued = std::min(command.queued, command.start);
    if (timed.hostNs) {
        const std::uint64_t previousEnd = m_result.commands.empty() ? 0 : m_result.commands.back().end;
        const std::uint64_t end = std::max(command.end, previousEnd + *timed.hostNs);
        if (isFirst)
            *m_origin -= end - command.end;
        command.queued = command.submitted = command.start = end - *timed.hostNs;
        command.end = end;
    }
    m_result.commands.push_back(std::move(command));
}

} // namespace clyde
