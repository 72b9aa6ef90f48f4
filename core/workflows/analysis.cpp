#include "workflows/analysis.h"

#include "diagnostics/explain.h"
#include "diagnostics/host_places.h"
#include "diagnostics/preflight.h"
#include "workflows/compilers.h"
#include "workflows/language_client.h"
#include "workflows/missing_defines.h"
#include "workflows/preparation.h"

namespace clyde {
namespace {

Result<ProgramPlan> planOfRequest(Session& session, const Request& request, const DeviceInfo& device)
{
    Preparation preparation(session, request);
    Preparation::Step<ProgramPlan> program = preparation.readProgram(device);
    if (!program)
        return fail("{}", preparation.report().diagnostics.front().message);
    return std::move(*program);
}

Result<ProgramPlan> planAround(Session& session, const std::string& file, const Request& request,
                               const DeviceInfo& device)
{
    Result<ProgramPlan> program = request.files.empty() ? fail("no program") : planOfRequest(session, request, device);
    if (program && program->source.findFile(file))
        return program;
    return planOfRequest(session, {.files = {file}, .unsaved = request.unsaved}, device);
}

Result<Analysis> analysePlan(Session& session, const ProgramPlan& program, const DeviceInfo& device)
{
    Diagnostics found = preflight(program.source, compilerFor(session, program, device));
    if (std::ranges::any_of(found, isRunawayMacro))
        return Analysis{.diagnostics = placeInHostFiles(std::move(found), program.source)};
    Analysis analysis = CLYDE_TRY(explainedAnalysis(session, program, device));
    if (!hasErrors(analysis.diagnostics))
        std::ranges::move(found, std::back_inserter(analysis.diagnostics));
    gatherMissingDefines(session, analysis.diagnostics, program, device);
    analysis.diagnostics = placeInHostFiles(std::move(analysis.diagnostics), program.source);
    return analysis;
}

} // namespace

Result<Analysis> explainedAnalysis(Session& session, const ProgramPlan& program, const DeviceInfo& device)
{
    ClangProgram text = CLYDE_TRY(toClangProgram(program, device));
    Analysis analysis = CLYDE_TRY(askClang(session, AnalysisRequest{std::move(text)}));
    analysis.diagnostics =
        explainDiagnostics(std::move(analysis.diagnostics), program.source, compilerFor(session, program, device));
    return analysis;
}

Result<Analysis> analyseProgram(Session& session, const Request& request, const DeviceInfo& device)
{
    const ProgramPlan program = CLYDE_TRY(planOfRequest(session, request, device));
    return analysePlan(session, program, device);
}

Result<ClangProgram> programAround(Session& session, const std::string& file, const Request& request,
                                   const DeviceInfo& device)
{
    return toClangProgram(CLYDE_TRY(planAround(session, file, request, device)), device);
}

Result<Analysis> analyseAround(Session& session, const std::string& file, const Request& request,
                               const DeviceInfo& device)
{
    return analysePlan(session, CLYDE_TRY(planAround(session, file, request, device)), device);
}

Diagnostics addClangFindings(Session& session, Diagnostics diagnostics, const ProgramPlan& program,
                             const DeviceInfo& device)
{
    const auto isAboutText = [](const Diagnostic& found) {
        return found.origin == Origin::Driver && found.severity != Severity::Note && !found.isNoise &&
               (found.location.line > 0 || found.severity == Severity::Error);
    };
    if (std::ranges::none_of(diagnostics, isAboutText))
        return diagnostics;
    Result<Analysis> analysis = explainedAnalysis(session, program, device);
    return analysis ? mergeDiagnostics(std::move(diagnostics), std::move(analysis->diagnostics)) : diagnostics;
}

} // namespace clyde
