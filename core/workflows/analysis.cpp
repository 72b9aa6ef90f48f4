#include "workflows/analysis.h"

#include "diagnostics/explain.h"
#include "diagnostics/preflight.h"
#include "workflows/language_client.h"
#include "workflows/preparation.h"

namespace clyde {
namespace {

Result<ClangProgram> programOfRequest(Session& session, const Request& request, const DeviceInfo& device)
{
    Preparation preparation(session, request);
    const Preparation::Step<ProgramPlan> program = preparation.readProgram(device);
    if (!program)
        return fail("{}", preparation.report().diagnostics.front().message);
    return toClangProgram(*program, device);
}

Result<Analysis> explainedAnalysis(Session& session, const ClangProgram& program)
{
    Analysis analysis = CLYDE_TRY(askClang(session, AnalysisRequest{program}));
    analysis.diagnostics = explainDiagnostics(std::move(analysis.diagnostics), program.source);
    return analysis;
}

} // namespace

Result<Analysis> analyseProgram(Session& session, const Request& request, const DeviceInfo& device)
{
    const ClangProgram program = CLYDE_TRY(programOfRequest(session, request, device));
    Diagnostics found = preflight(program.source, program.linked);
    if (std::ranges::any_of(found, isRunawayMacro))
        return Analysis{.diagnostics = std::move(found)};
    Analysis analysis = CLYDE_TRY(explainedAnalysis(session, program));
    if (!hasErrors(analysis.diagnostics))
        std::ranges::move(found, std::back_inserter(analysis.diagnostics));
    return analysis;
}

Result<ClangProgram> programAround(Session& session, const std::string& file, const Request& request,
                                   const DeviceInfo& device)
{
    Result<ClangProgram> program = programOfRequest(session, request, device);
    if (program && program->source.findFile(file))
        return program;
    return programOfRequest(session, {.files = {file}, .unsaved = request.unsaved}, device);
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
    Result<Analysis> analysis = toClangProgram(program, device).and_then([&session](const ClangProgram& text) {
        return explainedAnalysis(session, text);
    });
    return analysis ? mergeDiagnostics(std::move(diagnostics), std::move(analysis->diagnostics)) : diagnostics;
}

} // namespace clyde
