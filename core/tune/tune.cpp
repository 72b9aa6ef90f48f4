#include "tune/tune.h"

#include "base/units.h"
#include "device/device_choice.h"
#include "tune/journal.h"
#include "tune/merge.h"
#include "tune/tournament.h"

#include <QScopedValueRollback>
#include <fmt/ranges.h>

namespace clyde {
namespace {

constexpr std::uint64_t budgetForLocalSizes = 128;

Result<std::optional<std::uint64_t>> chooseBudget(const TunedExperiment& tuned, const Candidates& candidates,
                                                  const TuneOptions& options)
{
    if (!options.merged.empty())
        return 0;
    if (options.budget)
        return options.budget;
    if (options.localSizes || tuned.experiment.tune.values.empty())
        return budgetForLocalSizes;
    if (candidates.isListed() && candidates.list().size() <= mostTuneTrials)
        return std::nullopt;
    const std::uint64_t count = candidates.isListed() ? candidates.list().size() : candidates.grid().size();
    return tl::unexpected(Error{fmt::format("{} are too many to try one by one", formatCount(count, "configuration")),
                                tuned.space.axes.front().name.location,
                                fmt::format("Give a budget, such as 500, with --budget or under Options. Without one, "
                                            "the limit is {} before constraints and {} after.",
                                            formatCount(Candidates::mostListed), formatCount(mostTuneTrials))});
}

void addRefusal(Report& report, const Refusal& refusal)
{
    report.status = refusal.status;
    report.diagnostics.push_back(toDiagnostic(refusal.error, Origin::Run));
}

/// One example of each way in which configurations failed.
void addFailures(Report& report, const TuneRecord& record)
{
    std::map<TuneVerdict, std::vector<const TuneTrial*>> failures;
    for (const TuneTrial* trial : record.ranked())
        if (!trial->isOk())
            failures[trial->verdict].push_back(trial);
    // Another shard may hold the winner.
    const bool isFatal = !failures.empty() && !record.best() && record.isComplete && !record.shard;
    for (const auto& [verdict, trials] : failures) {
        const TuneTrial& example = *trials.front();
        Diagnostic& diagnostic = report.diagnostics.emplace_back(toDiagnostic(example.problem, Origin::Run));
        diagnostic.severity = isFatal ? Severity::Error : Severity::Warning;
        diagnostic.message = fmt::format(
            "{} {}{}: {}", nameOf(verdict),
            trials.size() == 1 ? "for " : fmt::format("for {} configurations, such as ", formatCount(trials.size())),
            record.space.describe(example.index), example.problem.message);
        // Its line is in the text with that configuration's edits.
        const std::string edited = record.space.apply(example.index, report.experimentText).value_or("");
        if (diagnostic.location.file == report.experimentPath &&
            std::ranges::count(edited, '\n') != std::ranges::count(report.experimentText, '\n'))
            diagnostic.location = {report.experimentPath};
    }
    if (isFatal)
        report.status = statusOf(
            std::ranges::max_element(failures, {}, [](const auto& kind) { return kind.second.size(); })->first);
}

Outcome<void> runSearch(Session& session, TunedExperiment& tuned, const TuneOptions& options, TuneRecord& record)
{
    const auto asInvalid = [](const Error& error) { return Refusal{Status::Invalid, error}; };
    JobControl& control = session.control();
    const TuneJournal::Progressed progressed = control.progressed;
    const QScopedValueRollback<TuneJournal::Progressed> quiet(control.progressed, [](const std::string&, double) {});

    const auto allows = [&](ConfigIndex index) { return !control.stopRequested && tuned.screen->allows(index); };
    const Candidates candidates(tuned.space.grid, allows, options.shard.value_or(Shard()));
    if (control.stopRequested)
        return {};
    const std::optional<Error>& mistake = tuned.screen->mistake();
    if (mistake)
        return tl::unexpected(asInvalid(*mistake));
    Search search(candidates, CLYDE_TRY(chooseBudget(tuned, candidates, options).map_error(asInvalid)), options.seed);
    record.total = search.total();
    record.excluded = candidates.isListed() ? candidates.grid().size() - candidates.allowedCount() : 0;
    if (!options.merged.empty())
        CLYDE_TRY(mergeShards(record, options.merged).map_error(asInvalid));
    TuneJournal journal(record, options, progressed);
    CLYDE_TRY(journal.open().map_error(asInvalid));
    for (const TuneTrial& trial : record.trials)
        search.tell(trial.index, trial.isOk() ? std::optional(trial.timeNs) : std::nullopt);
    if (record.original)
        search.prefer(*record.original);
    journal.noteProgress(0);

    const std::uint64_t left = std::max<std::uint64_t>(search.total(), record.trials.size()) - record.trials.size();
    const std::size_t jobs = options.jobs.value_or(
        usualJobCount(*tuned.basis.device, *tuned.basis.plan, session.processorsOf(*tuned.basis.device), left));
    Tournament tournament(session, tuned, std::min<std::uint64_t>(jobs, left + 1), record,
                          [&journal](std::size_t pending) { journal.noteProgress(pending); });
    Outcome<void> heats = tournament.runHeats(search);
    if (const std::vector<std::string> names = tournament.unverifiedOutputs(); !names.empty() && !control.stopRequested)
        tuned.basis.diagnostics.push_back(
            {Severity::Warning,
             Origin::Check,
             {tuned.basis.experimentPath},
             fmt::format("nothing verifies '{}': it has no check, and the default configuration is wrong",
                         fmt::join(names, "', '")),
             "Add a check, or make a configuration that is right the default and tune again."});
    if (heats && !mistake && !control.stopRequested && !tournament.hasLostLink()) {
        record.total = record.trials.size();
        progressed("Timing the leaders again", 1);
        tournament.runFinals();
        if (const std::optional<Error>& reason = tournament.whyUnchecked(); reason && record.best())
            tuned.basis.diagnostics.push_back(
                {Severity::Note,
                 Origin::Run,
                 {},
                 "the best configuration was not checked for faults: " + reason->message});
        record.isComplete = !control.stopRequested && !tournament.hasLostLink();
    }
    CLYDE_TRY(journal.close().map_error(asInvalid));
    if (mistake) // a space that is sampled shows its mistakes late
        return tl::unexpected(asInvalid(*mistake));
    if (tournament.hasLostLink())
        return tl::unexpected(
            Refusal{Status::DriverError,
                    {fmt::format("the link to {} was lost", hostOf(tuned.basis.device->id)),
                     {},
                     "The results so far are kept. Resume the search once the machine answers again."}});
    if (!heats)
        heats.error().error.message.insert(0, "in the run that configurations are verified against: ");
    return heats;
}

} // namespace

TuneReport tuneExperiment(Session& session, const Request& request, const TuneOptions& options)
{
    auto found = prepareTuning(session, request, options.localSizes);
    if (!found)
        return {std::move(found.error())};
    TunedExperiment& tuned = **found;
    const auto record = std::make_shared<TuneRecord>(TuneRecord{.space = tuned.space,
                                                                .key = tuned.key(),
                                                                .device = tuned.basis.device->name,
                                                                .driver = tuned.basis.device->driverVersion,
                                                                .shard = options.shard});
    if (tuned.basisIsAsWritten)
        record->original = tuned.space.findAsWritten(tuned.experiment);
    const Outcome<void> outcome = runSearch(session, tuned, options, *record);

    Report report = tuned.basis;
    if (session.control().stopRequested && !record->isComplete &&
        (outcome || outcome.error().status != Status::Invalid)) {
        report.status = Status::Stopped;
    } else if (!outcome) {
        addRefusal(report, outcome.error());
        if (!record->isComplete)
            return {std::move(report)};
    }
    addFailures(report, *record);
    return {std::move(report), record};
}

} // namespace clyde
