#include "workflows/quick_check.h"

#include "base/checked.h"
#include "base/units.h"
#include "plan/buffer_use.h"
#include "plan/launches.h"
#include "workflows/drafting.h"
#include "workflows/findings.h"

#include <QDeadlineTimer>
#include <cmath>
#include <numeric>

namespace clyde {
namespace {

using std::chrono::milliseconds;

constexpr std::chrono::seconds longestBuild{20};
/// Beyond the budget, for making machine code and for a work-group that has begun.
constexpr std::chrono::seconds grace{2};
constexpr milliseconds leastShare{20};

/// Each launch of a step counts as much as the first. Only launches before `end` count.
double workItemsBefore(const Plan& plan, std::uint64_t end)
{
    double items = 0;
    for (const auto& [step, extent] : findLaunchExtents(plan)) {
        if (extent.first >= end)
            continue;
        const LoopNest loops = *LoopNest::ofStep(plan.sequence, step);
        std::uint64_t launches = extent.last < end ? loops.passes() : 0;
        for (std::uint64_t most = loops.passes(); launches < most;)
            if (const std::uint64_t middle = std::midpoint(launches, most); loops.launchAt(middle) < end)
                launches = middle + 1;
            else
                most = middle;
        items += double(launches) *
                 double(checkedProduct(evaluateFirstLaunch(plan, step).value_or(Launch()).global).value_or(1));
    }
    return items;
}

class QuickChecker {
public:
    QuickChecker(const Plan& plan, CheckObservation wanted, QuickCheckListener listener)
        : m_plan(plan), m_wanted(std::move(wanted)), m_listener(std::move(listener))
    {
    }

    QuickCheck check(Outcome<Imitation> imitation, std::uint64_t end, milliseconds budget)
    {
        m_end = end;
        if (const Outcome<void> done = imitation ? checkSteps(*imitation, budget) : tl::unexpected(imitation.error());
            !done)
            m_check.failure = done.error();
        m_check.findings = describeFound(m_check.found, m_plan, m_check.isComplete());
        return m_check;
    }

private:
    /// What follows a launch that ran in part would see wrong data, so the next step starts from the device's.
    Outcome<void> checkSteps(Imitation& imitation, milliseconds budget)
    {
        std::set<std::uint64_t> starts;
        for (const auto& [step, extent] : findLaunchExtents(m_plan))
            if (extent.first < m_end && (extent.first == 0 || !hasOpenLoops(m_plan.sequence)))
                starts.insert(extent.first);
        m_check.coverage = starts.empty() ? 1 : 0;
        const QDeadlineTimer deadline(2 * budget);
        for (auto start = starts.begin(); start != starts.end() && !deadline.hasExpired();) {
            ExecuteRequest request = CLYDE_TRY(imitation.requestFor(*start, m_end, budget + grace));
            const auto left = std::distance(start, starts.end());
            const milliseconds share = std::max(start == starts.begin() ? budget / std::min<long>(left, 2)
                                                                        : budget / 2 / long(starts.size() - 1),
                                                leastShare);
            start = starts.lower_bound(CLYDE_TRY(checkFrom(imitation, std::move(request), share)));
        }
        return {};
    }

    /// Gives the first launch that it did not begin.
    Outcome<std::uint64_t> checkFrom(Imitation& imitation, ExecuteRequest request, milliseconds share)
    {
        const std::uint64_t first = request.firstLaunch;
        const std::vector<Fault> earlier = m_check.found.faults;
        const double coveredEarlier = m_check.coverage;
        Coverage reached{first};
        const auto listen = [&](const RunnerMessage& notice) {
            if (const auto* found = std::get_if<FoundFaults>(&notice))
                addFaults(earlier, *found);
            else if (const auto* coverage = std::get_if<Coverage>(&notice))
                reached = *coverage;
        };
        m_wanted.budgetNs = std::chrono::nanoseconds(share).count();
        CLYDE_TRY(imitation.run(std::move(request), m_wanted, share + grace, listen));

        const auto before = [this](std::uint64_t launch) { return workItemsBefore(m_plan, launch); };
        const double items =
            std::lerp(before(reached.endLaunch), before(reached.endLaunch + 1), reached.partOfNext) - before(first);
        m_check.coverage =
            first == 0 && reached.endLaunch == m_end ? 1 : std::min(coveredEarlier + items / before(m_end), 0.999);
        return reached.endLaunch + (reached.partOfNext > 0 ? 1 : 0);
    }

    void addFaults(const std::vector<Fault>& earlier, const FoundFaults& found)
    {
        m_check.found = {earlier, found.hasMore};
        std::ranges::copy_if(found.faults, std::back_inserter(m_check.found.faults), [&earlier](const Fault& fault) {
            return std::ranges::none_of(earlier, [&fault](const Fault& known) {
                return known.kind == fault.kind && known.place == fault.place;
            });
        });
        if (!m_listener)
            return;
        m_check.findings = describeFound(m_check.found, m_plan, false);
        m_listener(m_check);
    }

    const Plan& m_plan;
    CheckObservation m_wanted;
    QuickCheckListener m_listener;
    std::uint64_t m_end = 0;
    QuickCheck m_check;
};

CheckObservation observationAfter(const Report& report)
{
    CheckObservation wanted;
    for (std::size_t index = 0; report.run && index < report.run->buffers.size(); ++index)
        if (const std::optional<std::uint64_t> element = report.run->buffers[index].firstNotFinite)
            wanted.suspects.push_back({index, *element});
    wanted.watchesNumbers = !wanted.suspects.empty();
    for (std::size_t index = 0; report.run && index < report.run->checks.size(); ++index)
        if (const std::vector<Mismatch>& wrong = report.run->checks[index].comparison.first; !wrong.empty())
            wanted.suspects.push_back({report.plan->checks[index].buffer, wrong.front().index});
    return wanted;
}

} // namespace

std::string QuickCheck::verdict() const
{
    const auto countOf = [this](Severity severity) {
        return std::ranges::count(findings, severity, &Diagnostic::severity);
    };
    const std::string outcome = countOf(Severity::Error) > 0     ? formatCount(countOf(Severity::Error), "fault")
                                : countOf(Severity::Warning) > 0 ? formatCount(countOf(Severity::Warning), "hazard")
                                : isComplete()                   ? "no faults"
                                                                 : "nothing seen";
    if (isComplete())
        return "Checked: " + outcome;
    if (coverage == 0 && findings.empty())
        return failure && failure->status == Status::TimedOut ? "Too slow to check in the background"
                                                              : "Could not be checked";
    return fmt::format("Checked {} of the work: {}",
                       coverage < 0.01 ? "under 1%" : fmt::format("{}%", int(100 * coverage)), outcome);
}

QuickCheck checkQuickly(Session& session, const DeviceInfo& device, const Plan& plan, milliseconds budget)
{
    return QuickChecker(plan, {}, {})
        .check(Imitation::of(session, device, plan, longestBuild), launchCount(plan.sequence), budget);
}

QuickCheck checkRun(Session& session, const Report& report, milliseconds budget, const QuickCheckListener& listener)
{
    const auto withDoubts = [&report](QuickCheck check) {
        addDraftDoubts(check.findings, report);
        return check;
    };
    const QuickCheckListener relay = [&](const QuickCheck& check) { listener(withDoubts(check)); };
    const std::uint64_t end = report.run ? report.run->launchesDone : launchCount(report.plan->sequence);
    return withDoubts(QuickChecker(*report.plan, observationAfter(report), listener ? relay : nullptr)
                          .check(Imitation::of(session, report, longestBuild), end, budget));
}

void addFindingsOfCheck(Diagnostics& ofRun, Diagnostics findings)
{
    // A run on the simulator has named its own first fault.
    std::erase_if(findings, [&ofRun](const Diagnostic& finding) {
        return std::ranges::any_of(ofRun, [&finding](const Diagnostic& known) {
            return known.location == finding.location && finding.message.starts_with(known.message);
        });
    });
    const auto failure = std::ranges::find_if(ofRun, [](const Diagnostic& known) {
        return known.severity == Severity::Error && (known.origin == Origin::Run || known.origin == Origin::Check);
    });
    if (hasErrors(findings) && failure != ofRun.end() && failure->help.starts_with("Likely cause"))
        failure->help.clear();
    ofRun.insert(failure, findings.begin(), findings.end());
}

void explainBadRun(Session& session, Report& report)
{
    const bool hasFailed = report.status == Status::Crashed || report.status == Status::TimedOut ||
                           report.status == Status::FaultsFound || report.status == Status::CheckFailed;
    if (!report.plan || (!hasFailed && (report.status != Status::Ok || !observationAfter(report).watchesNumbers)))
        return;
    const Diagnostics findings = checkRun(session, report, budgetAfterRun).findings;
    addFindingsOfCheck(report.diagnostics, findings);
    if (hasErrors(findings) && report.status == Status::Ok)
        report.status = Status::FaultsFound;
}

} // namespace clyde
