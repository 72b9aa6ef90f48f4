#include "workflows/explain_log.h"

#include "diagnostics/diagnose_build.h"
#include "diagnostics/host_places.h"
#include "diagnostics/pasted_log.h"
#include "source/embedded_source.h"
#include "workflows/compilers.h"

namespace clyde {
namespace {

Result<Experiment> experimentOf(const Request& request)
{
    std::vector<std::string> paths;
    std::ranges::transform(request.files, std::back_inserter(paths), absolutePath);
    if (paths.size() > 1 || !isExperimentFile(paths.front()))
        return experimentOfSources(paths);
    return loadExperiment(paths.front(), request.unsaved);
}

Result<ProgramPlan> programOf(const Request& request)
{
    if (request.files.empty())
        return ProgramPlan();
    Experiment experiment = CLYDE_TRY(experimentOf(request));
    return planProgram(CLYDE_TRY(applyOverrides(std::move(experiment), request.overrides)), DeviceInfo(),
                       request.unsaved);
}

} // namespace

Report explainLog(std::string_view log, const Request& request)
{
    Result<ProgramPlan> program = programOf(request);
    if (!program)
        return {.status = Status::Invalid, .diagnostics = {toDiagnostic(program.error())}};
    for (SourceFile& file : program->source.sources)
        file = asPassedByHost(std::move(file));
    ProgramSource source = program->source;
    for (const Define& define : source.sources.empty() ? std::vector<Define>() : definesInLog(log))
        if (std::ranges::count(source.defines, define.name, &Define::name) == 0)
            source.defines.push_back(define);
    Session session;
    Diagnostics diagnostics =
        placeInHostFiles(diagnoseForeignLog(log, source, foreignCompilerFor(session, *program)), source);
    return {.status = hasErrors(diagnostics) ? Status::BuildFailed : Status::Ok,
            .diagnostics = std::move(diagnostics),
            .source = std::move(*program)};
}

} // namespace clyde
