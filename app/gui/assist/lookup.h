#pragma once

#include "engine/engine.h"
#include "gui/assist/subject.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "workflows/analysis.h"
#include "workflows/language_client.h"

namespace clyde {

/// Asks clang about places in documents. It has an engine of its own, so no long check holds it up.
class Lookup {
public:
    explicit Lookup(SubjectSource subject) : m_subject(std::move(subject)) {}

    /// Calls `done(Result<Answer>)` later, unless the document has gone or a newer question of this `kind` came first.
    template <typename Question, typename Done>
    void ask(const QString& kind, Document* document, std::size_t offset, Done done)
    {
        if (document->editor()->language() != CodeEditor::Language::OpenCl)
            return;
        SourceLocation place = document->editor()->locationOf(offset);
        place.file = document->path();
        Subject subject = m_subject().value_or(Subject());
        subject.request.unsaved[place.file] = document->text();
        const auto job = [subject = std::move(subject), place](Session& session) -> Result<typename Question::Answer> {
            ClangProgram program = CLYDE_TRY(programAround(session, place.file, subject.request, subject.device));
            return askClang(session, Question{std::move(program), place});
        };
        m_engine.submit(kind, job, document, done);
    }

private:
    SubjectSource m_subject;
    Engine m_engine;
};

} // namespace clyde
