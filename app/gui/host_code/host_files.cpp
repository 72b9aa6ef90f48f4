#include "gui/host_code/host_files.h"

namespace clyde {

Result<std::vector<HostFile>> hostFilesFor(Session& session, const Request& request, HostLanguage language)
{
    const Report report = prepareExperiment(session, request);
    const auto gravest = std::ranges::min_element(report.diagnostics, {}, &Diagnostic::severity);
    if (report.status != Status::Ok && gravest != report.diagnostics.end())
        return tl::unexpected(toError(*gravest));
    return generateHostProgram(report, language);
}

} // namespace clyde
