#include "workflows/missing_defines.h"

#include "source/embedded_source.h"
#include "workflows/analysis.h"

#include <algorithm>

namespace clyde {

std::vector<MissingDefine> gatherMissingDefines(Session& session, Diagnostics& diagnostics, ProgramPlan program,
                                                const DeviceInfo& device)
{
    constexpr int mostReadings = 4;
    std::vector<MissingDefine> missing = findMissingDefines(diagnostics, program.source, false);
    if (missing.empty())
        return {};

    Diagnostics remaining = diagnostics;
    std::size_t stoodIn = 0;
    for (int reading = 0; reading < mostReadings && stoodIn < missing.size(); ++reading) {
        for (; stoodIn < missing.size(); ++stoodIn)
            program.source.defines.push_back(missing[stoodIn].standIn);
        Result<Analysis> analysis = explainedAnalysis(session, program, device);
        if (!analysis)
            break;
        remaining = std::move(analysis->diagnostics);
        for (MissingDefine& more : findMissingDefines(remaining, program.source, true))
            if (std::ranges::count(missing, more.name, &MissingDefine::name) == 0)
                missing.push_back(std::move(more));
    }
    diagnostics = listMissingDefines(std::move(diagnostics), missing, remaining);
    for (MissingDefine& one : missing)
        if (const SourceFile* file = program.source.findFile(one.location.file))
            one.location = locateAsWritten(*file, one.location);
    return missing;
}

} // namespace clyde
