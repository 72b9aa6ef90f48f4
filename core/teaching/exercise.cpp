#include "teaching/exercise.h"

#include "device/simulator_device.h"
#include "diagnostics/functions.h"
#include "experiment/suggestion.h"
#include "plan/buffer_use.h"
#include "plan/check_sources.h"
#include "plan/formula_source.h"
#include "source/embedded_source.h"
#include "source/headers.h"
#include "teaching/budgets.h"
#include "workflows/computed_includes.h"
#include "workflows/findings.h"
#include "workflows/run_plan.h"

#include <filesystem>
#include <numeric>

namespace clyde {
namespace {

std::set<std::size_t> comparedBuffers(const Plan& plan)
{
    std::set<std::size_t> compared;
    for (const CheckPlan& check : plan.checks)
        if (const auto* other = std::get_if<EqualsBuffer>(&check.expected))
            compared.insert(other->buffer);
    return compared;
}

std::set<std::size_t> buffersOfTimedSteps(const Plan& plan)
{
    std::set<std::size_t> buffers;
    for (const KernelStep& step : plan.steps)
        if (step.timed)
            buffers.merge(buffersOf(step));
    return buffers;
}

/// `equals` reads the same both ways, but only a check's own buffer is taken from the submission. So that becomes the
/// one that timed steps are given, and where both are, each gets a check.
Plan withChecksOnTimedWork(Plan plan)
{
    const std::set<std::size_t> timed = buffersOfTimedSteps(plan);
    std::vector<CheckPlan> twins;
    for (CheckPlan& check : plan.checks) {
        auto* other = std::get_if<EqualsBuffer>(&check.expected);
        if (other == nullptr || !timed.contains(other->buffer))
            continue;
        if (timed.contains(check.buffer))
            twins.emplace_back(check).buffer = other->buffer;
        else
            std::swap(check.buffer, other->buffer);
    }
    plan.checks.insert(plan.checks.end(), twins.begin(), twins.end());
    for (CheckPlan& check : plan.checks)
        classifyCheck(check, plan);
    return plan;
}

bool definesTimedKernel(const std::vector<Function>& functions, const std::vector<StepSpec>& steps)
{
    return std::ranges::any_of(steps, [&](const StepSpec& step) {
        const auto isItsKernel = [&](const Function& function) {
            return function.name->text == step.kernel.text && !function.body.empty();
        };
        return step.timed && (std::ranges::any_of(functions, isItsKernel) || definesTimedKernel(functions, step.steps));
    });
}

const Word& sourceOfTimedWork(const Experiment& experiment)
{
    for (const Word& source : experiment.sources) {
        const std::string text = readText(source.text, {}).value_or("");
        const std::vector<Token> tokens = tokenize(text);
        if (definesTimedKernel(findFunctions(tokens), experiment.steps))
            return source;
    }
    return experiment.sources.front();
}

/// Those that checks compare with, and that no timed step is given.
std::set<std::size_t> answerBuffers(const Plan& plan)
{
    std::set<std::size_t> answers = comparedBuffers(plan);
    for (const CheckPlan& check : plan.checks)
        answers.erase(check.buffer);
    for (const std::size_t buffer : buffersOfTimedSteps(plan))
        answers.erase(buffer);
    return answers;
}

std::size_t launchingSteps(const std::vector<StepSpec>& steps)
{
    std::size_t count = 0;
    for (const StepSpec& step : steps)
        count += step.steps.empty() ? 1 : launchingSteps(step.steps);
    return count;
}

void findJudgedSteps(Exercise& exercise, const Plan& plan)
{
    if (exercise.standIn && !exercise.standIn->hasKernels) {
        exercise.judgedSteps.resize(launchingSteps(exercise.experiment.steps));
        std::iota(exercise.judgedSteps.begin(), exercise.judgedSteps.end(), 0);
        return;
    }
    const std::set<std::size_t> answers = answerBuffers(plan);
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        if (std::ranges::any_of(buffersOf(plan.steps[index]), [&](std::size_t used) { return answers.contains(used); }))
            exercise.referenceKernels.insert(plan.steps[index].kernel);
        else
            exercise.judgedSteps.push_back(index);
    }
    for (const std::size_t index : exercise.judgedSteps)
        exercise.referenceKernels.erase(plan.steps[index].kernel);
}

/// The headers are those that the starter reaches, not the solution.
Result<> takeOtherFiles(Session& session, Exercise& exercise, BuiltProgram model)
{
    ProgramSource& program = model.plan.source;
    const std::string solution = exercise.experiment.goals.solution.value_or(Word()).text;
    const std::string starter = CLYDE_TRY(readText(exercise.source, exercise.request.unsaved));
    for (SourceFile& file : program.sources)
        if (file.path == solution || file.path == exercise.source)
            file = {exercise.source, starter};
    program.computedIncludes.clear();
    CLYDE_TRY(collectHeaders(program, exercise.request.unsaved));
    CLYDE_TRY(resolveComputedIncludes(session, model.plan, model.device, exercise.request.unsaved));
    exercise.computedIncludes = program.computedIncludes;
    std::ranges::copy_if(program.sources, std::back_inserter(exercise.otherFiles),
                         [&](const SourceFile& file) { return file.path != exercise.source; });
    for (const SourceFile& header : program.headers) {
        if (header.path == exercise.source || header.path == solution)
            continue;
        exercise.otherFiles.push_back(header);
        for (const std::string& folder : program.includeFolders)
            exercise.headerNames.push_back(std::filesystem::path(header.path).lexically_relative(folder).string());
    }
    return {};
}

/// The plan with what its formulas and its reference steps gave in place of them.
Plan withPlainData(Plan plan, const RunResult& run)
{
    for (std::size_t index = 0; index < plan.buffers.size(); ++index)
        if (!std::exchange(plan.buffers[index].formulas, {}).empty())
            plan.buffers[index].contents = *run.buffers[index].before;
    for (const std::size_t answer : answerBuffers(plan)) {
        Array& contents = plan.buffers[answer].contents;
        contents = {contents.type, contents.shape};
    }
    for (std::size_t index = 0; index < plan.checks.size(); ++index)
        if (run.checks[index].expected)
            plan.checks[index].expected = *run.checks[index].expected;
    return plan;
}

/// They are judged beside the submission, where the reference has not run.
Result<> checkProperties(const Plan& plan, const DeviceInfo& device)
{
    const std::set<std::size_t> answers = answerBuffers(plan);
    for (const CheckPlan& check : plan.checks)
        if (const auto* property = std::get_if<Property>(&check.expected))
            for (const FormulaKernel kernel = generateConditionKernel(property->formula, 1, plan, device);
                 const std::size_t input : kernel.inputs)
                if (answers.contains(input))
                    return failAt(check.location, "in an exercise, 'holds' cannot read '{}', which is an answer",
                                  plan.buffers[input].name);
    return {};
}

tl::unexpected<Report> refusal(Preparation& preparation, Error error)
{
    preparation.refuse(Status::Invalid, std::move(error), Origin::Experiment);
    return tl::unexpected(std::move(preparation.report()));
}

tl::expected<ModelRun, Report> runModel(Session& session, Exercise& exercise, const Trial& trial)
{
    const GoalsSpec& goals = exercise.experiment.goals;
    Request request = trial.appliedTo(exercise.request);
    if (exercise.standIn)
        request.unsaved[exercise.source] = exercise.standIn->text;
    Preparation preparation(session, request, exercise.target());
    preparation.adjustExperiment([&](Experiment& experiment) {
        for (Word& source : experiment.sources)
            if (goals.solution && source.text == exercise.source)
                source = *goals.solution;
        experiment.include.push_back({folderOf(exercise.source)});
        if (exercise.standIn && !exercise.standIn->hasKernels)
            experiment.steps.clear();
    });
    Report& report = preparation.report();
    if (!preparation.plan())
        return tl::unexpected(std::move(report));
    const Plan plan = withChecksOnTimedWork(*report.plan);
    report.plan = std::make_shared<const Plan>(plan);
    const std::set<std::size_t> timed = buffersOfTimedSteps(plan);
    if (exercise.standIn &&
        std::ranges::any_of(comparedBuffers(plan), [&timed](std::size_t buffer) { return timed.contains(buffer); }))
        return refusal(preparation, {"what 'equals' compares with depends on the starter"});
    if (const Result<> judgeable = checkProperties(plan, *report.device); !judgeable)
        return refusal(preparation, judgeable.error());
    if (exercise.cases.front().empty()) {
        findJudgedSteps(exercise, plan);
        if (const Result<> taken = takeOtherFiles(session, exercise, *report.program); !taken)
            return refusal(preparation, taken.error());
    }
    Result<std::vector<std::uint64_t>> limits = evaluateBudgets(goals.budgets, plan);
    if (!limits)
        return refusal(preparation, limits.error());

    if (comparedBuffers(plan).empty()) {
        // Then nothing that is expected depends on a kernel, and an unfinished one cannot get in the way.
        auto idle = std::make_shared<Plan>(plan);
        idle->steps.clear();
        idle->sequence = {};
        report.plan = std::move(idle);
    }
    const auto observation = goals.isClean ? std::optional<Observation>(CheckObservation{}) : std::nullopt;
    if (!runPlan(session, request, preparation, observation))
        return tl::unexpected(std::move(report));
    for (std::size_t index = 0; index < plan.checks.size(); ++index) {
        if (const CheckResult& result = report.run->checks[index]; result.provesNothing()) {
            Diagnostic flaw = describeFailedCheck(plan, plan.checks[index], result);
            if (result.spoiled && !goals.solution)
                flaw.help += " An exercise can also name a 'solution' to run in place of its starter.";
            report.diagnostics.clear();
            return refusal(preparation, {flaw.message, flaw.location, flaw.help});
        }
    }
    return ModelRun{trial, withPlainData(plan, *report.run), std::move(*limits)};
}

/// The first model settles what stands in for the starter. If nothing can, the starter's own trouble is the one to
/// tell.
tl::expected<ModelRun, Report> runFirstModel(Session& session, Exercise& exercise, const Trial& trial)
{
    const Exercise untouched = exercise;
    tl::expected<ModelRun, Report> own = runModel(session, exercise, trial);
    if (own || exercise.experiment.goals.solution)
        return own;
    const Report& report = own.error();
    const bool lacksKernels = report.program && report.program->kernels.empty();
    if (report.status != Status::BuildFailed && !lacksKernels)
        return own;
    const std::string starter = readText(exercise.source, exercise.request.unsaved).value_or("");
    for (StandIn& standIn : standInsFor(starter, untouched.experiment)) {
        exercise = untouched;
        exercise.standIn = std::move(standIn);
        tl::expected<ModelRun, Report> model = runModel(session, exercise, trial);
        if (model || model.error().status == Status::Stopped)
            return model;
        // Then the signatures are there, and it is the experiment that is wrong.
        if (model.error().program && !model.error().program->kernels.empty())
            break;
    }
    return own;
}

tl::expected<Exercise, Diagnostics> readExercise(const Request& request)
{
    const auto asList = [](Error error) { return Diagnostics{toDiagnostic(std::move(error))}; };
    if (request.files.size() != 1 || !isExperimentFile(request.files.front()))
        return tl::unexpected(asList({.message = "goals need an experiment, a .toml file, to say what is right",
                                      .help = "'clyde new' writes a first one. Give it [[checks]] and [goals]."}));
    const std::string path = absolutePath(request.files.front());
    const std::string text = CLYDE_TRY(readText(path, request.unsaved).map_error(asList));
    Experiment written = CLYDE_TRY(parseExperiment(path, text));
    Exercise exercise{request};
    exercise.experiment = CLYDE_TRY(applyOverrides(std::move(written), request.overrides).map_error(asList));
    for (const Word& source : exercise.experiment.sources)
        if (hasKernelStrings(source.text, readText(source.text, request.unsaved).value_or("")))
            return tl::unexpected(
                asList({"an exercise's sources must be plain OpenCL C, and this has its kernels in strings",
                        source.location, "Move them to a .cl file."}));
    exercise.source = CLYDE_TRY(exerciseSourceOf(exercise.experiment).map_error(asList));
    return exercise;
}

} // namespace

Preparation::Target Exercise::target() const
{
    return experiment.goals.isClean || request.device == simulatorId ? Preparation::Target::Simulator
                                                                     : Preparation::Target::Device;
}

Result<std::string> exerciseSourceOf(const Experiment& experiment)
{
    if (experiment.sources.empty())
        return failAt({experiment.path}, "an exercise needs 'sources', one of which the student writes");
    const std::string source = experiment.goals.source.value_or(sourceOfTimedWork(experiment)).text;
    if (std::ranges::find(experiment.sources, source, &Word::text) == experiment.sources.end())
        return failAt(experiment.goals.source->location, "'source' must be one of the experiment's 'sources'");
    return source;
}

tl::expected<Exercise, Report> prepareExercise(Session& session, Request request)
{
    request.editing.reset();
    const std::vector<std::string> shown = request.wantedData.value_or(std::vector<std::string>());
    request.wantedData.reset();
    request.stopAfter.reset();
    request.resumeFrom.reset();
    Exercise exercise = CLYDE_TRY(readExercise(request).map_error([](Diagnostics mistakes) {
        return Report{Status::Invalid, std::move(mistakes)};
    }));
    exercise.shownBuffers = shown;
    const std::vector<std::string> names =
        namesOf(exercise.experiment.buffers, [](const BufferSpec& spec) { return spec.name.text; });
    for (const std::string& name : shown)
        if (std::ranges::count(names, name) == 0)
            return tl::unexpected(Report{Status::Invalid, {toDiagnostic(unknownName("buffer", name, names).value())}});
    const GoalsSpec goals = exercise.experiment.goals;
    for (std::size_t index = 0; index <= goals.cases.size(); ++index) {
        exercise.cases.emplace_back();
        for (std::uint64_t seed = 0; seed < goals.seeds; ++seed) {
            const Trial trial{index == 0 ? std::vector<Define>() : goals.cases[index - 1],
                              request.overrides.seed + seed};
            ModelRun run = CLYDE_TRY((index == 0 && seed == 0 ? runFirstModel : runModel)(session, exercise, trial));
            exercise.cases.back().push_back(std::move(run));
        }
    }
    return exercise;
}

} // namespace clyde
