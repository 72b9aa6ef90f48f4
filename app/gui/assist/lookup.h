#pragma once

#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "gui/shell/workbench_context.h"
#include "workflows/lookups.h"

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
        submit(kind, document, offset, &lookUp<Question>, done);
    }

    /// The same for any `work(Session&, const LookupPlace&)`.
    template <typename Work, typename Done>
    void submit(const QString& kind, Document* document, std::size_t offset, Work work, Done done)
    {
        if (document->editor()->language() != CodeEditor::Language::OpenCl)
            return;
        LookupPlace at{m_context.backgroundRequest().value_or(Request()), m_context.device(),
                       document->editor()->locationOf(offset)};
        at.place.file = document->path();
        at.request.unsaved[at.place.file] = document->text();
        m_jobs[kind].cancelIfWaiting();
        m_jobs[kind] = m_context.engines().lookup.submit(
            {}, [work, at = std::move(at)](Session& session) { return work(session, at); }, document,
            [done](auto answer) {
                if (answer)
                    done(std::move(*answer));
            });
    }

private:
    WorkbenchContext& m_context;
    std::map<QString, Job> m_jobs; ///< by kind
};

} // namespace clyde
