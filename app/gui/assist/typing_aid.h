#pragma once

#include "protocol/language_messages.h"

#include <QObject>
#include <QPointer>

#include <optional>
#include <set>

namespace clyde {

class CallTip;
class CodeEditor;
class CompletionPopup;
class Document;
class Lookup;

/// Completion and signature help for one document, which owns it.
class TypingAid : public QObject {
    Q_OBJECT

public:
    TypingAid(Document* document, Lookup& lookup);

    void complete() { requestCompletions(true); }
    void offerSnippets();
    void showSignature();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    std::size_t wordStart() const;
    bool followsMemberAccess(std::size_t offset) const;
    void noteTyped(int character);
    void requestCompletions(bool wasAskedFor);
    void offerExperimentWords();
    void offer(std::size_t start, std::vector<Symbol> symbols);
    void present(const SignatureHelp& help);
    CompletionPopup& popup();

    Document* m_document;
    CodeEditor* m_editor;
    Lookup& m_lookup;
    QPointer<CompletionPopup> m_popup; ///< a closing editor deletes it first, and then still sends events
    CallTip* m_tip = nullptr;
    std::optional<std::size_t> m_completing; ///< the start of the word that completions were last asked for
    std::set<std::string> m_wholeWords;      ///< those that the popup offers
    bool m_wantsCompletions = false;
    bool m_wantsSignature = false;
};

} // namespace clyde
