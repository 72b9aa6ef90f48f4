#include "workflows/preparation.h"

#include "device/device_choice.h"
#include "device/language_options.h"
#include "device/quirks.h"
#include "device/vendor_options.h"
#include "diagnostics/diagnose_build.h"
#include "diagnostics/host_places.h"
#include "diagnostics/preflight.h"
#include "diagnostics/program_variables.h"
#include "draft/draft.h"
#include "script/python_script.h"
#include "workflows/analysis.h"
#include "workflows/compilers.h"
#include "workflows/computed_includes.h"
#include "workflows/device_macros.h"
#include "workflows/drafting.h"
#include "workflows/layouts.h"
#include "workflows/missing_defines.h"
#include "workflows/opening.h"
#include "workflows/source_constants.h"

namespace clyde {
namespace {

void append(Diagnostics& to, Diagnostics more)
{
    to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

Diagnostics diagnoseLog(const BuildLog& log, const ProgramPlan& program, const Compiler& compiler)
{
    if (log.source) {
        ProgramSource unit = program.source;
        unit.sources = {program.source.sources[*log.source]};
        return diagnoseBuild(log.text, unit, log.failed, compiler);
    }
    Diagnostics diagnostics = diagnoseBuild(log.text, program.source, log.failed, compiler);
    for (Diagnostic& diagnostic : diagnostics)
        if (diagnostic.location.file.empty())
            diagnostic.location.file = program.module.path;
    return diagnostics;
}

} // namespace

tl::unexpected<Status> Preparation::refuse(Status status, Error error, Origin origin)
{
    Diagnostic diagnostic = toDiagnostic(std::move(error), origin);
    if (status == Status::Stopped)
        diagnostic.severity = Severity::Warning;
    m_report.diagnostics.push_back(std::move(diagnostic));
    return tl::unexpected(m_report.status = status);
}

template <typename T>
Preparation::Step<T> Preparation::orInvalid(Result<T> result)
{
    if (!result)
        return refuse(Status::Invalid, result.error(), Origin::Experiment);
    if constexpr (std::is_void_v<T>)
        return {};
    else
        return std::move(*result);
}

Preparation::Step<ProgramPlan> Preparation::readProgram(const DeviceInfo& device)
{
    CLYDE_TRY(readExperiment());
    return readSources(device);
}

Preparation::Step<ProgramPlan> Preparation::readSources(const DeviceInfo& device)
{
    const SourceHints hints{m_request.kernel, m_computedIncludes.value_or(std::vector<std::string>())};
    ProgramPlan program = CLYDE_TRY(orInvalid(planProgram(m_experiment, device, m_request.unsaved, hints)));
    if (!m_computedIncludes)
        CLYDE_TRY(orInvalid(resolveComputedIncludes(m_session, program, device, m_request.unsaved)));
    m_computedIncludes = program.source.computedIncludes;
    return program;
}

Preparation::Step<> Preparation::build()
{
    CLYDE_TRY(readExperiment());
    if (m_request.device == simulatorId && m_request.host.empty()) // no driver needs to be asked
        m_report.device = simulatorDevice();
    else
        CLYDE_TRY(m_target == Target::Simulator ? chooseSimulator() : chooseRequestedDevice());
    m_report.device->subGroupSize = m_request.subGroupSize.value_or(m_report.device->subGroupSize);
    return buildExperiment();
}

Preparation::Step<> Preparation::draft()
{
    CLYDE_TRY(build());
    addParameterTypes();
    const DraftingSimulator simulator(m_session, m_request);
    simulator.addBodies(*m_program);
    // In an editor, the kernel that was chosen may have been renamed since.
    const bool isGone = m_request.editing && !findKernel(m_program->kernels, m_request.kernel);
    Draft draft =
        CLYDE_TRY(orInvalid(draftExperiment(m_report.experimentPath, *m_program, isGone ? "" : m_request.kernel,
                                            simulator.trialFor(m_report.experimentPath, *m_program))));
    if (m_session.control().stopRequested)
        return refuse(Status::Stopped, {"the drafting of a launch was stopped"}, Origin::Run);
    m_report.experimentText = std::move(draft.text);
    m_report.isDrafted = true;
    m_report.draftDoubts = std::move(draft.doubts);
    append(m_report.diagnostics, std::move(draft.assumptions));
    return {};
}

Preparation::Step<> Preparation::plan()
{
    const bool adopts = m_request.editing && m_request.editing->adoptsSignatures;
    CLYDE_TRY(m_request.files.empty() || hasExperiment() ? build() : draft());
    if (!hasExperiment()) {
        CLYDE_TRY(useExperimentText(m_report.experimentText));
        CLYDE_TRY(buildExperiment());
    } else if (adopts || !m_request.wantedData) {
        // A caller that shows everything also offers the kernels that no step launches yet.
        addParameterTypes();
        if (m_request.editing)
            DraftingSimulator(m_session, m_request).addBodies(*m_program);
    }
    if (hasExperiment() && adopts) {
        std::string text = adoptSignatures(m_report.experimentPath, m_report.experimentText, *m_program,
                                           m_request.editing->earlierKernels);
        if (text != m_report.experimentText) {
            CLYDE_TRY(useExperimentText(std::move(text)));
            CLYDE_TRY(buildExperiment());
        }
    }
    CLYDE_TRY(addTypes(typesNeeded(m_experiment, m_program->kernels)));
    CLYDE_TRY(addConstants());

    Planning planning = m_experiment.script ? CLYDE_TRY(planWithScript()) : makePlan(m_experiment, *m_program);
    if (hasErrors(planning.diagnostics))
        m_report.status = planning.plan ? Status::FaultsFound : Status::Invalid;
    append(m_report.diagnostics, std::move(planning.diagnostics));
    if (!planning.plan)
        return tl::unexpected(m_report.status);
    for (const auto& [name, value] : planning.plan->scope)
        if (BufferSize::named(name))
            m_program->constants[name] = value;
    m_report.experiment = std::make_shared<const Experiment>(std::move(m_experiment));
    m_report.plan = std::make_shared<const Plan>(std::move(*planning.plan));
    return {};
}

Preparation::Step<Planning> Preparation::planWithScript()
{
    const Word& path = *m_experiment.script;
    m_report.script = {path.text};
    m_report.script->text = CLYDE_TRY(orInvalid(locatedAt(path.location, readText(path.text, m_request.unsaved))));
    PythonScript script(m_session, {m_experiment, m_program->device, *m_report.script, m_request.timeout,
                                    !m_request.editing || m_request.editing->mayRunScript});
    Planning planning = makePlan(m_experiment, *m_program, &script);
    m_report.output = m_report.scriptOutput = script.printed();
    m_report.scriptFiles = script.filesRead();
    if (!script.failure())
        return planning;
    const tl::unexpected<Status> refused =
        refuse(script.failure()->status, script.failure()->error, Origin::Experiment);
    if (script.wasHeldBack())
        m_report.diagnostics.back().severity = Severity::Note;
    return refused;
}

Preparation::Step<> Preparation::chooseRequestedDevice()
{
    const DeviceList& list = devicesFor(m_session, m_request);
    if (m_session.control().stopRequested)
        return refuse(Status::Stopped, {"the search for devices was stopped"}, Origin::Run);
    const Result<DeviceInfo> device = chooseDevice(list, m_request.device);
    if (device) {
        m_report.device = *device;
        return {};
    }
    const tl::unexpected<Status> refused = refuse(Status::Invalid, device.error(), Origin::Run);
    for (const Error& problem : list.problems) {
        if (problem.message == device.error().message)
            continue;
        m_report.diagnostics.push_back(toDiagnostic(problem, Origin::Run));
        m_report.diagnostics.back().severity = Severity::Warning;
    }
    return refused;
}

Preparation::Step<> Preparation::chooseSimulator()
{
    m_session.startSimulator();
    m_report.device = simulatorDevice();
    if (m_request.device.empty() && m_request.host.empty() && realDevicesIn(m_session.devices()).empty())
        return {};
    CLYDE_TRY(chooseRequestedDevice());
    if (!isSimulator(*m_report.device))
        m_imitated = std::exchange(m_report.device, simulatorLike(*m_report.device));
    return {};
}

Preparation::Step<> Preparation::readExperiment()
{
    std::vector<std::string> paths;
    std::ranges::transform(m_request.files, std::back_inserter(paths), absolutePath);
    if (paths.empty() || (paths.size() > 1 && std::ranges::any_of(paths, isExperimentFile)))
        return refuse(Status::Invalid, {"give either one experiment or some source files"}, Origin::Experiment);
    if (hasExperiment()) {
        m_report.experimentPath = paths.front();
        // Not readText(): the text may go back to an editor, so it keeps any byte-order mark.
        const auto unsaved = m_request.unsaved.find(paths.front());
        return useExperimentText(unsaved != m_request.unsaved.end() ? unsaved->second
                                                                    : CLYDE_TRY(orInvalid(readFile(paths.front()))));
    }
    m_report.experimentPath = experimentPathFor(paths.front());
    Overrides forSources = m_request.overrides;
    forSources.settings.clear(); // they name the params of an experiment that is not drafted yet
    m_experiment = CLYDE_TRY(orInvalid(applyOverrides(experimentOfSources(paths), forSources)));
    return {};
}

Preparation::Step<> Preparation::useExperimentText(std::string text)
{
    m_report.experimentText = std::move(text);
    auto parsed = parseExperiment(m_report.experimentPath, m_report.experimentText);
    if (!parsed) {
        append(m_report.diagnostics, std::move(parsed.error()));
        return tl::unexpected(m_report.status = Status::Invalid);
    }
    m_experiment = CLYDE_TRY(orInvalid(applyOverrides(std::move(*parsed), m_request.overrides)));
    m_adjust(m_experiment);
    return {};
}

Preparation::Step<> Preparation::buildExperiment()
{
    const DeviceInfo& device = *m_report.device;
    ProgramPlan program = CLYDE_TRY(readSources(device));
    if (Result<> safe =
            !m_request.editing || m_request.editing->isTrusted ? Result<>() : checkSafeToOpen(program, device);
        !safe) {
        if (m_experiment.binary)
            safe.error().location = m_experiment.binary->location;
        const tl::unexpected<Status> refused = refuse(Status::Invalid, safe.error(), Origin::Experiment);
        m_report.diagnostics.back().severity = Severity::Note;
        return refused;
    }
    if (m_imitated) {
        const auto macros = findDeviceMacros(m_session, *m_imitated, program.source, m_request.timeout);
        if (!macros)
            return refuse(macros.error().status, macros.error().error, Origin::Driver);
        program.simulatorOptions.insert(program.simulatorOptions.end(), macros->begin(), macros->end());
    }
    if (m_program && m_program->plan == program)
        return {};

    const Step<> built = compile(std::move(program));
    if (!built && built.error() == Status::BuildFailed)
        m_report.missingDefines = gatherMissingDefines(m_session, m_report.diagnostics, *m_report.source, device);
    m_report.diagnostics = placeInHostFiles(std::move(m_report.diagnostics), m_report.source->source);
    return built;
}

Preparation::Step<> Preparation::compile(ProgramPlan program)
{
    const DeviceInfo& device = *m_report.device;
    m_report.source = program;
    m_report.program = m_program = nullptr;
    const Compiler compiler = compilerFor(m_session, program, device);
    m_report.diagnostics = preflight(program.source, compiler);
    if (hasErrors(m_report.diagnostics) && !isRunawayMacro(m_report.diagnostics.front()))
        m_report.diagnostics =
            preflight(program.source, exactCompilerFor(m_session, program, requestedDevice(), m_request.timeout));
    if (hasErrors(m_report.diagnostics))
        return tl::unexpected(m_report.status = Status::BuildFailed);

    const Outcome<BuildAnswer> answer = m_session.build(device, program, m_request.timeout);
    if (!answer)
        return refuse(answer.error().status, answer.error().error, Origin::Driver);
    m_report.build = {.timeNs = answer->timeNs, .cached = answer->cached};
    for (const BuildLog& log : answer->logs)
        m_report.build->log += log.text;
    Diagnostics diagnostics = addClangFindings(m_session, diagnoseAnswer(*answer, program), program, device);
    append(diagnostics, std::move(m_report.diagnostics));
    m_report.diagnostics = std::move(diagnostics);
    const auto refusal = std::ranges::find_if(m_report.diagnostics, refusesOption);
    if (refusal != m_report.diagnostics.end() && m_target == Target::Device) {
        if (!m_experiment.options.empty())
            refusal->location = m_experiment.options.front().location;
        refusal->help = fmt::format("The driver of {} does not take this option. Check its spelling, or leave it out.",
                                    device.name);
        return tl::unexpected(m_report.status = Status::Invalid);
    }
    if (answer->failed() || hasErrors(m_report.diagnostics))
        return tl::unexpected(m_report.status = Status::BuildFailed);
    const bool hasVariables = answer->hasVariables || mayDeclareVariables(program.source, compiler);
    m_report.program = m_program =
        std::make_shared<BuiltProgram>(BuiltProgram{std::move(program), device, answer->kernels, {}, hasVariables});
    for (KernelInfo& kernel : m_program->kernels)
        kernel.allowsUnevenGroups = allowsUnevenGroups(m_program->plan.source.options, device);
    return {};
}

Diagnostics Preparation::diagnoseAnswer(const BuildAnswer& answer, const ProgramPlan& program)
{
    const Compiler compiler = compilerFor(m_session, program, *m_report.device);
    Diagnostics diagnostics;
    for (const BuildLog& log : answer.logs)
        append(diagnostics, diagnoseLog(log, program, compiler));
    for (const KernelInfo& kernel : answer.kernels)
        if (auto excess = checkLocalMemory(program.source, kernel.name, kernel.localMemSize,
                                           m_report.device->localMemSize, compiler))
            diagnostics.push_back(std::move(*excess));
    if (!answer.failed() && quirks::keepsVariablesInKernelCode(*m_report.device))
        append(diagnostics, checkUnsharedVariables(program.source, compiler, answer.kernels.size()));
    for (const std::string& option : program.source.options)
        if (m_target == Target::Device && isForAnotherVendor(option, *m_report.device))
            diagnostics.push_back({Severity::Note, Origin::Experiment, m_experiment.options.front().location,
                                   fmt::format("'{}' tunes another vendor's compiler, so it is left out on {}", option,
                                               m_report.device->name)});
    return diagnostics;
}

Preparation::Step<> Preparation::addTypes(const std::vector<std::string>& names)
{
    Result<TypeTable> types = findLayouts(m_session, *m_program, names, m_request.timeout);
    if (!types && m_session.control().stopRequested)
        return refuse(Status::Stopped, {"the search for layouts was stopped"}, Origin::Run);
    m_program->types.merge(CLYDE_TRY(orInvalid(std::move(types))));
    return {};
}

Preparation::Step<> Preparation::addConstants()
{
    Outcome<Scope> constants = findSourceConstants(m_session, m_experiment, *m_program, m_request.timeout);
    if (!constants)
        return refuse(constants.error().status, constants.error().error, Origin::Experiment);
    m_program->constants = std::move(*constants);
    return {};
}

/// A type that has no layout matters only if a step uses it, and planning then says so.
void Preparation::addParameterTypes()
{
    const Experiment withoutSteps{.sources = m_experiment.sources};
    m_program->types =
        findUsableLayouts(m_session, *m_program, typesNeeded(withoutSteps, m_program->kernels), m_request.timeout);
}

} // namespace clyde
