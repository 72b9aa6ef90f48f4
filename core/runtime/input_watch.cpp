#include "runtime/input_watch.h"

#include "base/hash.h"
#include "plan/launches.h"
#include "system/parallel.h"

#include <cstring>

namespace clyde {

InputWatch::InputWatch(const RunContext& run, BufferSet& buffers) : m_buffers(buffers)
{
    if (run.request.timesOnly ||
        (run.request.endLaunch != launchCount(run.plan.sequence) && !hasOpenLoops(run.plan.sequence)))
        return;
    m_inputs = findWatchedInputs(run.plan);
    for (const WatchedInput& input : m_inputs) {
        if (input.isConstant)
            continue;
        for (const Checkpoint& point : {input.before, input.after, input.whenRead})
            m_sights[point.launchesDone].try_emplace(point.memory);
        if (input.answer)
            for (const Checkpoint& point : {input.before, input.after})
                m_sights[point.launchesDone].try_emplace(*input.answer);
    }
    for (const auto& [launchesDone, sights] : m_sights)
        m_due.insert(launchesDone);
}

Result<> InputWatch::look(std::uint64_t launchesDone)
{
    m_due.erase(launchesDone);
    for (auto& [memory, sight] : m_sights.at(launchesDone)) {
        const Bytes contents = CLYDE_TRY(m_buffers.memory(memory).peek());
        const bool isBlank =
            contents.empty() || (contents.data()[0] == std::byte() &&
                                 std::memcmp(contents.data(), contents.data() + 1, contents.size() - 1) == 0);
        sight = {checksum(contents.span()), !isBlank};
    }
    return {};
}

const InputWatch::Sight& InputWatch::sightAt(std::uint64_t launchesDone, std::size_t memory) const
{
    return m_sights.at(launchesDone).at(memory);
}

bool InputWatch::wasSpoiled(const WatchedInput& input) const
{
    if (input.answer) {
        const Sight& given = sightAt(input.before.launchesDone, *input.answer);
        if (given.holdsData && given.checksum == sightAt(input.after.launchesDone, *input.answer).checksum)
            return false;
    }
    const Sight& before = sightAt(input.before.launchesDone, input.before.memory);
    const auto differsAt = [&](const Checkpoint& point) {
        return sightAt(point.launchesDone, point.memory).checksum != before.checksum;
    };
    return before.holdsData && differsAt(input.after) && differsAt(input.whenRead);
}

void InputWatch::failSpoiledChecks(RunResult& result) const
{
    for (const WatchedInput& input : m_inputs) {
        CheckResult& check = result.checks[input.check];
        if (!check.spoiled && (input.isConstant ? result.buffers[input.buffer].changed : wasSpoiled(input))) {
            check.spoiled = {input.readBuffer, input.step, input.reader};
            check.passed = false;
        }
    }
}

} // namespace clyde
