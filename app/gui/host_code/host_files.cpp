#include "gui/host_code/host_files.h"

namespace clyde {

Result<std::vector<HostFile>> hostFilesFor(Session& session, const Request& request, HostLanguage language)
{
    const Report report = prepareExperiment(session, request);
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != report.diagnostics.end())
        return failAt(error->location, "{}", error->message);
    return generateHostProgram(report, request.overrides, language);
}

} // namespace clyde
