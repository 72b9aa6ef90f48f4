#pragma once

#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "gui/shell/workbench_context.h"
#include "source/embedded_source.h"
#include "workflows/analysis.h"
#include "workflows/language_client.h"

namespace clyde {

/// Asks clang about places in documents.
class Lookup {
public:
    explicit Lookup(WorkbenchContext& context) : m_context(context) {}

    const WorkbenchContext& context() const { return m_context; }

    /// Calls `done(Result<Answer>)` later, unless the document has gone or a newer question of this `kind` came first.
    template <typename Question, typename Done>
    void ask(const QString& kind, Document* document, std::size_t offset, Done done)
    {
        if (document->editor()->language() != CodeEditor::Language::OpenCl)
            return;
        SourceLocation place = document->editor()->locationOf(offset);
        place.file = document->path();
        Request request = m_context.backgroundRequest().value_or(Request());
        request.unsaved[place.file] = document->text();
        using Answer = Result<typename Question::Answer>;
        const auto work = [request = std::move(request), device = m_context.device(),
                           place](Session& session) -> Answer {
            ClangProgram program = CLYDE_TRY(programAround(session, place.file, request, device));
            if (const SourceFile* file = program.source.findFile(place.file);
                file && !std::is_same_v<Question, OutlineRequest> && isInHostCode(*file, place))
                return fail("This is the host's own code, not OpenCL C.");
            return askClang(session, Question{std::move(program), place});
        };
        m_jobs[kind].cancelIfWaiting();
        m_jobs[kind] = m_context.engines().lookup.submit({}, work, document, [done](std::optional<Answer> answer) {
            if (answer)
                done(std::move(*answer));
        });
    }

private:
    WorkbenchContext& m_context;
    std::map<QString, Job> m_jobs; ///< by kind
};

} // namespace clyde
