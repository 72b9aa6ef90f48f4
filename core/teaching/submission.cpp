#include "teaching/submission.h"

#include "base/hash.h"
#include "base/text.h"
#include "plan/apply_check.h"
#include "plan/buffer_use.h"
#include "plan/planning_context.h"
#include "source/c_tokens.h"
#include "teaching/advice.h"
#include "workflows/findings.h"
#include "workflows/run_plan.h"

namespace clyde {
namespace {

constexpr const char* copyName = "clyde-submission.cl";
constexpr const char* keepSignature = "Keep the names and the parameters of the kernels as the exercise gives them.";

/// Renames kernels so that a submission can neither call them nor clash with them.
std::string withKernelsHidden(const std::string& text, const std::set<std::string>& kernels, const std::string& suffix)
{
    std::string hidden;
    std::size_t copied = 0;
    for (const Token& token : tokenize(text)) {
        if (token.kind != Token::Kind::Identifier || !kernels.contains(std::string(token.text)))
            continue;
        const std::size_t end = token.offset + token.text.size();
        if (!trimmed(std::string_view(text).substr(end)).starts_with('('))
            continue;
        hidden.append(text, copied, end - copied).append(suffix);
        copied = end;
    }
    return hidden.append(text, copied);
}

/// `next` counts launching steps as Plan::steps does.
void keepSteps(std::vector<StepSpec>& steps, const std::vector<std::size_t>& kept, std::size_t& next)
{
    std::vector<StepSpec> remaining;
    for (StepSpec& step : steps) {
        const bool isKeptLaunch = step.steps.empty() && std::ranges::binary_search(kept, next++);
        keepSteps(step.steps, kept, next);
        if (isKeptLaunch || !step.steps.empty())
            remaining.push_back(std::move(step));
    }
    steps = std::move(remaining);
}

/// Done here, and not by the runner, so that the expected values never share a process with the submission.
void compareWithModel(TrialOutcome& outcome, const Plan& model)
{
    RunResult& run = *outcome.report.run;
    const std::vector<CheckResult> ofProperties = std::exchange(run.checks, {});
    auto property = ofProperties.begin();
    for (const CheckPlan& check : model.checks) {
        const BufferResult& buffer = run.buffers[check.buffer];
        run.checks.push_back(
            std::holds_alternative<Property>(check.expected)
                ? *property++
                : applyCheck(check, *buffer.after, buffer.changed, std::get_if<Array>(&check.expected)));
    }

    outcome.mismatches = describeFailedChecks(model, run);
    auto diagnostic = outcome.mismatches.begin();
    for (std::size_t index = 0; index < model.checks.size(); ++index) {
        const CheckPlan& check = model.checks[index];
        const CheckResult& result = run.checks[index];
        if (result.passed)
            continue;
        const BufferPlan& buffer = model.buffers[check.buffer];
        const std::string pattern = describePattern(buffer, run.buffers[check.buffer], result);
        if (diagnostic->help.find(pattern) == std::string::npos)
            diagnostic->help = trimmed(pattern + ' ' + diagnostic->help);
        if (!pattern.empty() && outcome.pattern.empty())
            outcome.pattern = pattern;
        ++diagnostic;
        const Mismatch& first = result.comparison.first.front();
        if (!outcome.firstMismatch && result.expected)
            outcome.firstMismatch = ElementQuery{buffer.name, first.index, first.column};
    }
}

} // namespace

Submission::Submission(const Exercise& exercise, std::string path, std::string_view text)
    : m_exercise(exercise), m_path(std::move(path)), m_copyPath(resolvePath(folderOf(exercise.source), copyName)),
      m_confined(confine(text, exercise.headerNames)), m_request(exercise.request)
{
    // No text can hold its own hash.
    const std::string suffix = '_' + hashHex(text);
    for (const SourceFile& file : exercise.otherFiles)
        m_request.unsaved[file.path] = withKernelsHidden(file.text, exercise.referenceKernels, suffix);
    m_request.unsaved[exercise.source] = confiningSource(copyName);
    m_request.unsaved[m_copyPath] = m_confined.text;
    m_request.wantedData = exercise.shownBuffers;
    const Plan& model = exercise.cases.front().front().plan;
    for (const CheckPlan& check : model.checks)
        m_request.wantedData->push_back(model.buffers[check.buffer].name);
}

TrialOutcome Submission::run(Session& session, const ModelRun& model) const
{
    const Request request = model.trial.appliedTo(m_request);
    Preparation preparation(session, request, m_exercise.target());
    preparation.fixComputedIncludes(m_exercise.computedIncludes);
    preparation.adjustExperiment([this](Experiment& experiment) {
        std::size_t next = 0;
        keepSteps(experiment.steps, m_exercise.judgedSteps, next);
        // A property has no expected values to give away.
        std::erase_if(experiment.checks, [](const CheckSpec& check) { return check.kind != CheckSpec::Kind::Holds; });
    });
    Report& report = preparation.report();
    if (preparation.plan()) {
        Result<Plan> fitted = fitToModel(*report.plan, model.plan);
        report.plan = fitted ? std::make_shared<const Plan>(std::move(*fitted)) : nullptr;
        if (!fitted)
            preparation.refuse(Status::Invalid, fitted.error(), Origin::Experiment);
        else if (m_exercise.experiment.goals.isClean)
            checkPlan(session, request, preparation);
        else
            (void)runPlan(session, request, preparation);
    }

    TrialOutcome outcome{std::move(report)};
    outcome.faults = errorsAmong(outcome.report.diagnostics);
    if (outcome.report.status == Status::Invalid)
        for (Diagnostic& misfit : outcome.faults)
            misfit.help = keepSignature;
    if (outcome.report.run)
        compareWithModel(outcome, model.plan);
    return outcome;
}

Diagnostic Submission::relocated(Diagnostic diagnostic) const
{
    const auto relocate = [this](SourceLocation& place) {
        if (place.file == m_copyPath)
            place.file = m_path;
        else if (place.file == m_exercise.source)
            place = {m_path};
    };
    std::erase_if(diagnostic.children, [this](const Diagnostic& child) {
        return child.location.file == m_exercise.source || child.role == Role::Excerpt;
    });
    relocate(diagnostic.location);
    for (std::string* words : {&diagnostic.message, &diagnostic.help})
        *words = replaceAll(replaceAll(*words, m_copyPath, m_path), copyName, fileNameOf(m_path));
    for (Fix& fix : diagnostic.fixes)
        for (Replacement& replacement : fix.replacements)
            relocate(replacement.range);
    for (Diagnostic& child : diagnostic.children)
        child = relocated(std::move(child));
    return diagnostic;
}

Diagnostics Submission::errorsAmong(const Diagnostics& diagnostics) const
{
    Diagnostics errors;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity != Severity::Error || diagnostic.origin == Origin::Check)
            continue;
        const SourceLocation& place = diagnostic.location;
        if (place.file == m_copyPath && diagnostic.origin != Origin::Run &&
            m_confined.forbiddenLines.contains(place.line))
            errors.push_back(toDiagnostic({"an answer may include only the headers that the exercise includes, and may "
                                           "not use assembly",
                                           {m_path, place.line, place.column}},
                                          Origin::Preflight));
        else
            errors.push_back(relocated(diagnostic));
    }
    return errors;
}

/// A parameter binds to the buffer of its name, and a buffer may have a type that the source defines. A submission
/// could use either to change the question.
Result<Plan> Submission::fitToModel(Plan plan, const Plan& model) const
{
    // A model with no steps has no reference, and so no buffer to keep from the submission.
    for (std::size_t index = 0; !model.steps.empty() && index < plan.steps.size(); ++index) {
        const KernelStep& step = plan.steps[index];
        const std::set<std::size_t> given = buffersOf(model.steps[m_exercise.judgedSteps[index]]);
        for (const std::size_t buffer : buffersOf(step))
            if (!given.contains(buffer))
                return failAt({m_path}, "kernel '{}' takes '{}', which the exercise does not give it", step.kernel,
                              plan.buffers[buffer].name);
    }
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        const BufferPlan& buffer = plan.buffers[index];
        if (!haveSameLayout(buffer.contents.type, model.buffers[index].contents.type))
            return failAt({m_path}, "'{}', the type of '{}', is not as the exercise defines it",
                          buffer.contents.type.name, buffer.name);
    }
    plan.buffers = model.buffers;
    return plan;
}

} // namespace clyde
