#include "workflows/computed_includes.h"

#include "source/headers.h"
#include "workflows/language_client.h"

#include <algorithm>

namespace clyde {

Result<> resolveComputedIncludes(Session& session, ProgramPlan& program, const DeviceInfo& device,
                                 const TextOverlay& overlay)
{
    ProgramSource& source = program.source;
    for (bool mayFindMore = source.hasComputedIncludes; mayFindMore;) {
        Result<std::vector<std::string>> names =
            toClangProgram(program, device).and_then([&session](ClangProgram text) {
                return askClang(session, IncludesRequest{std::move(text)});
            });
        if (!names)
            return {};
        const ProgramSource asked{.headers = source.headers};
        for (std::string& name : *names)
            if (std::ranges::count(source.computedIncludes, name) == 0)
                source.computedIncludes.push_back(std::move(name));
        CLYDE_TRY(collectHeaders(source, overlay));
        // Clang read from the disk what it was not given, and an editor may have other text for that.
        mayFindMore = std::ranges::any_of(source.headers, [&](const SourceFile& header) {
            return overlay.contains(header.path) && !asked.findFile(header.path);
        });
    }
    return {};
}

} // namespace clyde
