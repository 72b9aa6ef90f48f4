#include "tune/tuned_experiment.h"

#include "base/hash.h"
#include "experiment/suggestion.h"
#include "system/parallel.h"
#include "tune/local_sizes.h"
#include "tune/proposals.h"
#include "tune/source_use.h"
#include "workflows/compilers.h"

namespace clyde {
namespace {

constexpr std::size_t mostTriesForBasis = 8;
/// A limit that is short enough to catch endless kernels is too short for compilers that share the cores.
constexpr std::chrono::milliseconds leastBuildTimeout{30'000};

Result<Experiment> readWithOverrides(const std::string& path, const std::string& text, const Overrides& overrides)
{
    return applyOverrides(CLYDE_TRY(loadExperiment(path, {{path, text}})), overrides);
}

std::vector<std::string> declaredNames(const Experiment& experiment)
{
    std::vector<std::string> names = namesOf(experiment.params, [](const ParamSpec& spec) { return spec.name.text; });
    for (const DefineSpec& define : experiment.defines)
        names.push_back(define.name.text);
    return names;
}

bool isUndeclared(const Experiment& experiment, const Axis& axis)
{
    return axis.kind == Axis::Kind::Define && std::ranges::count(declaredNames(experiment), axis.name.text) == 0;
}

/// Refuses an axis whose values would never reach the kernel.
Result<> requireEffect(Session& session, const TunedExperiment& tuned, const Axis& axis, const ProgramPlan& program)
{
    const std::string& name = axis.name.text;
    const DeviceInfo& device = *tuned.basis.device;
    auto directive = findOverridingDirective(program.source, name, compilerFor(session, program, device));
    if (directive)
        directive = findOverridingDirective(program.source, name,
                                            exactCompilerFor(session, program, device, tuned.request.timeout));
    if (directive)
        return tl::unexpected(
            Error{fmt::format("this line overrides '{}', so tuning it would build the same kernel every time", name),
                  *directive,
                  axis.kind == Axis::Kind::Param
                      ? fmt::format("Remove the line, and move '{}' from [params] to [defines].", name)
                      : fmt::format("Remove the line, or put it between '#ifndef {}' and '#endif'.", name)});
    const std::string& text = tuned.basis.experimentText;
    if (isUndeclared(tuned.experiment, axis) && !mentions(program.source, name) && text.find(name) == text.rfind(name))
        return unknownName("param or define", name, declaredNames(tuned.experiment), axis.name.location);
    return {};
}

Result<> requireEffects(Session& session, const TunedExperiment& tuned, ConfigIndex example)
{
    const Report& basis = tuned.basis;
    const std::string text = CLYDE_TRY(tuned.space.apply(example, basis.experimentText));
    const Experiment experiment = CLYDE_TRY(readWithOverrides(basis.experimentPath, text, tuned.request.overrides));
    const ProgramPlan program =
        CLYDE_TRY(planProgram(experiment, *basis.device, tuned.request.unsaved,
                              {.computedIncludes = basis.source.value_or(ProgramPlan()).source.computedIncludes}));
    for (const Axis& axis : tuned.space.axes) {
        if (axis.kind == Axis::Kind::Define && program.source.sources.empty())
            return failAt(axis.name.location, "the define '{}' cannot affect a program that is already compiled",
                          axis.name.text);
        if (axis.kind != Axis::Kind::LocalSize)
            CLYDE_TRY(requireEffect(session, tuned, axis, program));
    }
    return {};
}

/// A few allowed configurations: the first if it is one, then others from all over the grid.
Result<std::vector<ConfigIndex>> findExamples(TunedExperiment& tuned)
{
    constexpr std::uint64_t primeStride = 2'305'843'009'213'693'951;
    const std::uint64_t size = tuned.space.grid.size();
    std::vector<ConfigIndex> examples;
    for (std::uint64_t i = 0; i < std::min(size, Candidates::mostListed) && examples.size() < mostTriesForBasis; ++i)
        if (const auto index = ConfigIndex(Int128(i) * primeStride % size); tuned.screen->allows(index))
            examples.push_back(index);
    if (tuned.screen->mistake())
        return tl::unexpected(*tuned.screen->mistake());
    if (!examples.empty())
        return examples;
    Error objection = tuned.screen->objection(0);
    objection.message = fmt::format("no configuration {} the constraints and the device's limits; for {}: {}",
                                    size > Candidates::mostListed ? "of millions sampled meets" : "meets",
                                    tuned.space.describe(0), objection.message);
    return tl::unexpected(std::move(objection));
}

/// The experiment as written may not suit this device, or may leave tuned defines without a value.
void replaceBasis(Session& session, TunedExperiment& tuned, const std::vector<ConfigIndex>& examples)
{
    const auto lacksDefault = [&tuned](const Axis& axis) { return isUndeclared(tuned.experiment, axis); };
    if (tuned.experiment.checks.empty() && std::ranges::none_of(tuned.space.axes, lacksDefault))
        return;
    for (const ConfigIndex index : examples) {
        Report report = tuned.prepare(session, index);
        if (report.status != Status::Ok && report.status != Status::Stopped)
            continue;
        report.experimentText = tuned.basis.experimentText;
        tuned.basis = std::move(report);
        tuned.basisIsAsWritten = false;
        return;
    }
}

/// The constraints were applied before this configuration was built.
Result<> requireSteadyConstants(const TunedExperiment& tuned, const Scope& constants)
{
    for (const auto& [name, value] : tuned.screenedConstants) {
        if (!constants.contains(name) || constants.at(name) == value)
            continue;
        const NameSet changed = withDependents({name}, tuned.experiment);
        for (const Quantity& constraint : tuned.experiment.tune.constraints)
            if (usesAnyOf(constraint.expression, changed))
                return failAt(constraint.location,
                              "the source's '{}' changes with the tuned values, so 'where' cannot use it", name);
    }
    return {};
}

void fixInputs(TunedExperiment& tuned)
{
    const Report& basis = tuned.basis;
    Request& request = tuned.request;
    request.files = {basis.experimentPath};
    request.device = basis.device->id;
    request.unsaved[basis.experimentPath] = basis.experimentText;
    if (basis.script)
        request.unsaved[basis.script->path] = basis.script->text;
    if (!basis.source)
        return;
    for (const auto* files : {&basis.source->source.sources, &basis.source->source.headers})
        for (const SourceFile& file : *files)
            request.unsaved[file.path] = file.written();
}

Result<> completeSubject(Session& session, TunedExperiment& tuned, bool tunesLocalSizes)
{
    const Report& basis = tuned.basis;
    const Overrides& overrides = tuned.request.overrides;
    fixInputs(tuned);
    tuned.space = CLYDE_TRY(tunesLocalSizes ? spaceOfLocalSizes(tuned.experiment, overrides, basis)
                                            : spaceOfValues(tuned.experiment, overrides));
    if (basis.program)
        tuned.screenedConstants = basis.program->constants;
    tuned.screen = CLYDE_TRY(Screen::create(tuned.experiment, tuned.space, *basis.device,
                                            basis.program ? basis.program->kernels : std::vector<KernelInfo>(),
                                            tuned.screenedConstants));
    if (basis.plan)
        tuned.screen->keepWithinArrays(session, basis, tuned.request.timeout);
    if (basis.plan && tuned.experiment.tune.values.empty())
        std::ranges::move(proposeTileDefines(basis.plan->program.source, tuned.space),
                          std::back_inserter(tuned.basis.diagnostics));
    const std::vector<ConfigIndex> examples = CLYDE_TRY(findExamples(tuned));
    CLYDE_TRY(requireEffects(session, tuned, examples.front()));
    if (basis.status != Status::Ok)
        replaceBasis(session, tuned, examples);
    if (basis.plan && std::ranges::none_of(basis.plan->steps, &KernelStep::timed))
        return failAt({basis.experimentPath}, "the experiment has no timed step, so there is nothing to make faster");
    return {};
}

} // namespace

Report TunedExperiment::prepare(Session& session, ConfigIndex index) const
{
    Result<std::string> text = space.apply(index, basis.experimentText);
    if (!text)
        return {.status = Status::Invalid, .diagnostics = {toDiagnostic(std::move(text.error()))}};
    Request configured = request;
    configured.unsaved[basis.experimentPath] = std::move(*text);
    Report report = prepareExperiment(session, configured);
    if (const Result<> steady = report.plan ? requireSteadyConstants(*this, report.program->constants) : Result<>();
        !steady)
        return {.status = Status::Invalid, .diagnostics = {toDiagnostic(steady.error())}};
    return report;
}

std::string TunedExperiment::key() const
{
    const Overrides& overrides = request.overrides;
    const ProgramPlan& program = basis.plan->program;
    std::string fingerprint = hashHex(basis.experimentText) + hashHex(program.module.text) +
                              hashHex(overrides.variant) + hashHex(overrides.options) + std::to_string(overrides.seed);
    for (const auto* defines : {&overrides.settings, &overrides.defines})
        for (const Define& define : *defines)
            fingerprint += hashHex(define.name + '=' + define.value);
    for (const auto* files : {&program.source.sources, &program.source.headers})
        for (const SourceFile& file : *files)
            fingerprint += hashHex(file.text);
    for (const BufferPlan& buffer : basis.plan->buffers)
        fingerprint += std::to_string(checksum(buffer.contents.stored.span()));
    for (const CheckPlan& check : basis.plan->checks)
        if (const auto* expected = std::get_if<Array>(&check.expected))
            fingerprint += std::to_string(checksum(expected->stored.span()));
    for (const Axis& axis : space.axes)
        fingerprint += fmt::format(" {} {}", axis.name.text, axis.choices.size());
    return hashHex(fingerprint);
}

tl::expected<std::unique_ptr<TunedExperiment>, Report> prepareTuning(Session& session, const Request& request,
                                                                     bool tunesLocalSizes)
{
    auto tuned = std::make_unique<TunedExperiment>();
    tuned->request = request;
    tuned->request.wantedData.emplace();
    tuned->runTimeout = request.timeout;
    if (request.timeout)
        tuned->request.timeout = std::max(*request.timeout, leastBuildTimeout);
    Report& basis = tuned->basis = prepareExperiment(session, tuned->request);
    Result<Experiment> experiment = readWithOverrides(basis.experimentPath, basis.experimentText, request.overrides);
    tunesLocalSizes |= experiment && experiment->tune.values.empty();
    if (!basis.device || !experiment || basis.status == Status::Stopped ||
        (tunesLocalSizes && basis.status != Status::Ok))
        return tl::unexpected(std::move(basis));

    tuned->experiment = std::move(*experiment);
    if (const Result<> complete = completeSubject(session, *tuned, tunesLocalSizes); !complete) {
        basis.status = Status::Invalid;
        basis.diagnostics = {toDiagnostic(complete.error())};
    }
    if (basis.status != Status::Ok)
        return tl::unexpected(std::move(basis));
    return tuned;
}

} // namespace clyde
