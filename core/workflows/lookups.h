#pragma once

// Questions about a place in a file, for the window and the language server alike.

#include "source/embedded_source.h"
#include "workflows/analysis.h"
#include "workflows/language_client.h"

namespace clyde {

struct LookupPlace {
    Request request; ///< for the experiment that the file may belong to
    DeviceInfo device;
    SourceLocation place;
};

template <typename Question>
Result<typename Question::Answer> lookUp(Session& session, const LookupPlace& at)
{
    ClangProgram program = CLYDE_TRY(programAround(session, at.place.file, at.request, at.device));
    if (const SourceFile* file = program.source.findFile(at.place.file);
        file && !std::is_same_v<Question, OutlineRequest> && isInHostCode(*file, at.place))
        return fail("This is the host's own code, not OpenCL C.");
    return askClang(session, Question{std::move(program), at.place});
}

/// The edits that give the thing at a place another name, in its program and its experiment. It is refused if the
/// program would then mean something else.
Result<std::vector<Replacement>> planRename(Session& session, const LookupPlace& at, const std::string& name);

} // namespace clyde
