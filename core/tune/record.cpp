#include "tune/record.h"

#include "base/units.h"
#include "plan/samples.h"
#include "workflows/shortest_time.h"

namespace clyde {
namespace {

constexpr std::array<Status, verdictCount> statusesOfVerdicts{
    Status::Ok,      Status::BuildFailed, Status::CheckFailed, Status::CheckFailed, Status::FaultsFound,
    Status::Invalid, Status::Crashed,     Status::TimedOut,    Status::DriverError};

auto rankOf(const TuneTrial& trial)
{
    return std::tuple(trial.verdict, trial.timeNs, !trial.wasRetimed, trial.index);
}

std::string describeGain(const TuneTrial& winner, const TuneTrial& baseline)
{
    if (!baseline.isOk())
        return fmt::format("while the original gives {}", nameOf(baseline.verdict));
    const std::string original = fmt::format("the original ({})", formatDuration(baseline.timeNs));
    const Difference difference =
        compareEstimates(estimateMedian(winner.samplesNs), estimateMedian(baseline.samplesNs));
    if (difference == Difference::Faster && winner.timeNs > 0)
        return fmt::format("{:.2f} times as fast as {}", baseline.timeNs / winner.timeNs, original);
    return (difference == Difference::Slower ? "slower than " : "with no clear difference from ") + original;
}

} // namespace

std::string_view nameOf(TuneVerdict verdict)
{
    return verdict == TuneVerdict::NoOutput ? "no-output" : nameOf(statusOf(verdict));
}

Status statusOf(TuneVerdict verdict)
{
    return statusesOfVerdicts.at(static_cast<std::size_t>(verdict));
}

TuneVerdict verdictOf(Status status)
{
    return static_cast<TuneVerdict>(std::ranges::find(statusesOfVerdicts, status) - statusesOfVerdicts.begin());
}

void TuneTrial::setSamples(std::vector<std::uint64_t> samples)
{
    samplesNs = std::move(samples);
    timeNs = samplesNs.empty() ? 0 : estimateMedian(samplesNs).median;
}

const TuneTrial* TuneRecord::best() const
{
    const auto first = std::ranges::min_element(
        trials, {}, [](const TuneTrial& trial) { return std::pair(!trial.wasRetimed, rankOf(trial)); });
    return first != trials.end() && first->isOk() ? &*first : nullptr;
}

std::vector<const TuneTrial*> TuneRecord::ranked() const
{
    std::vector<const TuneTrial*> order(trials.size());
    std::ranges::transform(trials, order.begin(), [](const TuneTrial& trial) { return &trial; });
    std::ranges::sort(order, {}, [](const TuneTrial* trial) { return rankOf(*trial); });
    return order;
}

std::string TuneRecord::describeBest() const
{
    const char* scope = !isComplete ? " so far" : shard ? " of this shard" : "";
    const TuneTrial& winner = *best();
    const std::string gain = winner.index == original ? ", which is the original"
                             : baseline               ? ", " + describeGain(winner, *baseline)
                                                      : "";
    return fmt::format("Best{}: {} in {}{}{}", scope, space.describe(winner.index), formatDuration(winner.timeNs), gain,
                       winner.timeNs < shortestTellingNs ? "; too short to time well" : "");
}

std::string TuneRecord::describeCounts() const
{
    std::string text = trials.size() < total ? fmt::format("{} of {} tried", formatCount(trials.size()),
                                                           formatCount(total, "configuration"))
                                             : formatCount(trials.size(), "configuration") + " tried";
    if (const auto failed = std::ranges::count(trials, false, &TuneTrial::isOk); failed > 0)
        text += fmt::format(", {} failed", formatCount(failed));
    if (excluded > 0)
        text += fmt::format(", {} excluded by constraints or limits", formatCount(excluded));
    return text;
}

} // namespace clyde
