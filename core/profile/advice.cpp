#include "profile/advice.h"

#include "diagnostics/host_places.h"
#include "profile/advice_words.h"
#include "profile/fixes.h"
#include <set>

namespace clyde {
namespace {

using Launches = std::vector<ModelledLaunch>;

struct Candidate {
    Cause cause = Cause::Uncoalesced;
    std::string kernel;
    double gain = 1;
};

Launches withCure(Launches launches, const Candidate& candidate)
{
    for (ModelledLaunch& launch : launches)
        if (launch.counts.launch.kernel == candidate.kernel)
            cure(candidate.cause, launch);
    return launches;
}

/// A drafted launch is not the user's, so there is nothing to say about it.
std::vector<Candidate> candidatesFor(const Launches& launches, const Report& report)
{
    std::set<std::string> kernels;
    for (const ModelledLaunch& launch : launches)
        kernels.insert(launch.counts.launch.kernel);
    std::vector<Candidate> candidates;
    for (const std::string& kernel : kernels) {
        const bool choosesGroups = !findKernel(report.program->kernels, kernel)->requiredLocalSize.empty();
        const Cause last = !report.isDrafted ? Cause::SmallLaunch : choosesGroups ? Cause::GroupSize : Cause::Reuse;
        for (int cause = 0; cause <= int(last); ++cause)
            candidates.push_back({Cause(cause), kernel});
    }
    return candidates;
}

/// It tells of the launch that gains most.
Advice adviceFor(const Gpu& gpu, const Launches& launches, const Candidate& candidate, const Report& report,
                 const std::string& variant)
{
    const auto gainOf = [&](const ModelledLaunch& launch) {
        return timeOf(gpu, {launch}) - timeOf(gpu, withCure({launch}, candidate));
    };
    const ModelledLaunch& launch = *std::ranges::max_element(launches, {}, gainOf);
    const Culprits culprits = findCulprits(gpu, launch, candidate.cause);
    Advice advice = putIntoWords(candidate.cause, culprits, gpu, launch);
    advice.gain = candidate.gain;
    if (std::optional<Fix> fix = findFix(candidate.cause, culprits, launch.counts, report, variant))
        advice.finding.fixes.push_back(std::move(*fix));
    if (advice.finding.location.line > 0)
        advice.finding = placeInHostFiles({advice.finding}, report.plan->program.source).front();
    return advice;
}

} // namespace

double timeOf(const Gpu& gpu, const Launches& launches)
{
    double total = 0;
    for (const ModelledLaunch& launch : launches)
        total += launch.weight * LaunchTime(gpu, launch).nanoseconds();
    return total;
}

// A lesser cause hides behind a greater one, so each is judged with the greater ones cured.
std::vector<Advice> rankAdvice(const Gpu& gpu, Launches launches, const Report& report, const std::string& variant)
{
    std::vector<Advice> ranked;
    for (std::vector<Candidate> left = candidatesFor(launches, report); !left.empty();) {
        const double time = timeOf(gpu, launches);
        for (Candidate& candidate : left)
            candidate.gain = time / timeOf(gpu, withCure(launches, candidate));
        const auto best = std::ranges::max_element(left, {}, &Candidate::gain);
        if (best->gain < leastGain)
            break;
        best->gain = std::min(best->gain, ranked.empty() ? best->gain : ranked.back().gain);
        ranked.push_back(adviceFor(gpu, launches, *best, report, variant));
        launches = withCure(std::move(launches), *best);
        left.erase(best);
    }
    return ranked;
}

} // namespace clyde
