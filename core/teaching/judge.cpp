#include "teaching/judge.h"

#include "base/text.h"
#include "base/units.h"
#include "teaching/budgets.h"
#include "teaching/submission.h"

namespace clyde {
namespace {

constexpr std::uint64_t largestSubmission = 8 << 20;

void failGoal(Goal& goal, Evidence evidence, const std::string& pattern = {})
{
    if (goal.state == Goal::State::Fails)
        return;
    const Diagnostic& first = evidence.diagnostics.front();
    goal.state = Goal::State::Fails;
    goal.note = first.message + (pattern.empty() ? "" : ". " + pattern);
    if (const std::string trial = evidence.trial.describe(); !trial.empty())
        goal.note = fmt::format("with {}: {}", trial, goal.note);
    goal.evidence = std::move(evidence);
}

/// Settles the goals of one verdict, which stand in the order of listGoals().
class Judge {
public:
    Judge(Session& session, const Exercise& exercise, Verdict& verdict)
        : m_session(session), m_exercise(exercise), m_spec(exercise.experiment.goals), m_verdict(verdict),
          m_submission(exercise, verdict.path, verdict.text)
    {
    }

    void judge()
    {
        for (std::size_t index = 0; index < m_exercise.cases.size(); ++index)
            if (!judgeCase(index))
                return;
        if (m_spec.isClean && goal(Goal::Kind::Clean).state == Goal::State::Untried)
            goal(Goal::Kind::Clean).state = Goal::State::Holds;
        if (m_verdict.status == Status::Ok && !m_spec.budgets.empty())
            judgeBudgets();
    }

private:
    Goal& goal(Goal::Kind kind, std::size_t index = 0)
    {
        return std::ranges::find(m_verdict.goals, kind, &Goal::kind)[std::ptrdiff_t(index)];
    }

    /// A fault explains wrong values, so it takes their place.
    void worsen(Status status)
    {
        if (m_verdict.status == Status::Ok || status != Status::CheckFailed)
            m_verdict.status = status;
    }

    /// Whether judging can go on.
    bool judgeCase(std::size_t index)
    {
        Goal& values = goal(Goal::Kind::Values, index);
        for (const ModelRun& model : m_exercise.cases[index]) {
            const TrialOutcome outcome = m_submission.run(m_session, model);
            if (!outcome.report.run) {
                giveUp(outcome, model.trial, values);
                return false;
            }
            goal(Goal::Kind::Builds).state = Goal::State::Holds;
            if (!m_verdict.firstRun && !m_exercise.shownBuffers.empty())
                m_verdict.firstRun =
                    std::make_shared<Report>(Report{.plan = outcome.report.plan, .run = outcome.report.run});
            if (&model == &m_exercise.cases[index].front())
                m_simulated.push_back({.device = outcome.report.device, .plan = outcome.report.plan});
            if (!outcome.faults.empty()) {
                worsen(Status::FaultsFound);
                failGoal(m_spec.isClean ? goal(Goal::Kind::Clean) : values, {model.trial, outcome.faults});
            }
            if (!outcome.mismatches.empty()) {
                worsen(Status::CheckFailed);
                failGoal(values, {model.trial, outcome.mismatches, outcome.firstMismatch}, outcome.pattern);
            }
            if (values.state == Goal::State::Fails)
                return true;
            if (!outcome.faults.empty()) {
                values.note = "a run with faults can be right by luck";
                return true;
            }
        }
        values.state = Goal::State::Holds;
        return true;
    }

    void giveUp(const TrialOutcome& outcome, const Trial& trial, Goal& values)
    {
        const Status status = outcome.report.status;
        worsen(status == Status::Invalid ? Status::BuildFailed : status);
        if (status == Status::Stopped)
            return;
        if (!outcome.report.device || m_session.hasLostLink()) {
            m_verdict.status = Status::Invalid;
            m_verdict.problems = outcome.report.diagnostics;
            return;
        }
        if (outcome.report.plan)
            goal(Goal::Kind::Builds).state = Goal::State::Holds;
        // What ended the run comes first.
        Diagnostics reasons = outcome.faults;
        if (outcome.report.plan)
            std::rotate(reasons.begin(), reasons.end() - 1, reasons.end());
        failGoal(outcome.report.plan ? values : goal(Goal::Kind::Builds), {trial, reasons});
    }

    void judgeBudgets()
    {
        std::vector<std::uint64_t> greatest(m_spec.budgets.size());
        for (std::size_t index = 0; index < m_simulated.size(); ++index) {
            const ModelRun& model = m_exercise.cases[index].front();
            const auto spenders =
                findSpenders(m_session, m_simulated[index], m_spec.budgets, m_exercise.request.timeout);
            if (!spenders)
                return giveUpCounting(spenders.error(), model.trial);
            for (std::size_t budget = 0; budget < greatest.size(); ++budget) {
                const Spender& spender = (*spenders)[budget];
                greatest[budget] = std::max(greatest[budget], spender.count);
                if (spender.count > model.limits[budget])
                    failBudget(budget, spender, model);
            }
        }
        for (std::size_t budget = 0; budget < greatest.size(); ++budget) {
            if (Goal& counted = goal(Goal::Kind::Budget, budget); counted.state == Goal::State::Untried) {
                counted.state = Goal::State::Holds;
                counted.note = "the most was " + formatCount(greatest[budget]);
            }
        }
    }

    void failBudget(std::size_t budget, const Spender& spender, const ModelRun& model)
    {
        worsen(Status::CheckFailed);
        const Diagnostic over = describeOverspending(m_spec.budgets[budget], spender, model.limits[budget]);
        const ItemQuery item{.item = spender.item,
                             .step = std::to_string(m_exercise.judgedSteps[spender.launch.step] + 1),
                             .iteration = spender.launch.iteration};
        failGoal(goal(Goal::Kind::Budget, budget), {model.trial, {m_submission.relocated(over)}, {}, item});
    }

    void giveUpCounting(const Refusal& refusal, const Trial& trial)
    {
        worsen(refusal.status == Status::Invalid ? Status::DriverError : refusal.status);
        if (refusal.status != Status::Stopped)
            failGoal(goal(Goal::Kind::Budget),
                     {trial, {m_submission.relocated(toDiagnostic(refusal.error, Origin::Run))}});
    }

    Session& m_session;
    const Exercise& m_exercise;
    const GoalsSpec& m_spec;
    Verdict& m_verdict;
    Submission m_submission;
    std::vector<Report> m_simulated; ///< the plan of each case's first seed, for counting
};

Result<std::string> readSubmission(const std::string& path, const TextOverlay& unsaved)
{
    const auto found = unsaved.find(path);
    const std::string bytes = found != unsaved.end() ? found->second : CLYDE_TRY(readFile(path, largestSubmission));
    if (bytes.find('\0') != std::string::npos)
        return failAt({path}, "this is not UTF-8 text: save it as that");
    return std::string(withoutBom(bytes));
}

} // namespace

Verdict judgeSubmission(Session& session, const Exercise& exercise, const std::string& path)
{
    Result<std::string> text = readSubmission(path, exercise.request.unsaved);
    if (!text)
        return rejectSubmission(exercise.experiment, {path}, {toDiagnostic(text.error())});
    Verdict verdict{.path = path, .text = std::move(*text), .goals = listGoals(exercise.experiment)};
    Judge(session, exercise, verdict).judge();
    for (Goal& goal : verdict.goals)
        if (goal.state == Goal::State::Untried && goal.kind == Goal::Kind::Budget)
            goal.note = "counted once the goals above hold";
    return verdict;
}

Verdict rejectSubmission(const Experiment& experiment, SourceFile file, Diagnostics errors)
{
    Verdict verdict{std::move(file.path), std::move(file.text), Status::BuildFailed, listGoals(experiment)};
    failGoal(verdict.goals.front(), {.diagnostics = std::move(errors)});
    return verdict;
}

Diagnostics problemsOfExercise(const Report& model)
{
    Diagnostics problems = model.diagnostics;
    if (model.status != Status::Invalid && model.status != Status::Stopped)
        problems.push_back(
            {.severity = Severity::Note,
             .location = {model.experimentPath},
             .message = "the exercise's own program must build and run, since it gives the expected values",
             .help = "If the starter cannot, name a file that can: solution = \"solution.cl\" in [goals]."});
    return problems;
}

} // namespace clyde
