#include "gui/assist/typing_aid.h"

#include "base/text.h"
#include "gui/assist/lookup.h"
#include "gui/assist/snippets.h"
#include "source/c_tokens.h"

#include "plan/experiment_help.h"
#include <QKeyEvent>

namespace clyde {
namespace {

constexpr std::size_t lettersBeforeOffer = 3;

bool isWordByte(int byte)
{
    return byte == '_' || (byte >= 0 && byte < 128 && std::isalnum(byte));
}

/// What is close at hand comes first.
int rankOf(const Symbol& symbol)
{
    switch (symbol.kind) {
    case SymbolKind::Field:
        return symbol.name.size() > 1 ? 1 : 0;
    case SymbolKind::Variable:
        return 0;
    case SymbolKind::Function:
    case SymbolKind::Keyword:
        return 1;
    default:
        return 2;
    }
}

} // namespace

TypingAid::TypingAid(Document* document, Lookup& lookup)
    : QObject(document), m_document(document), m_editor(document->editor()), m_lookup(lookup)
{
    m_editor->installEventFilter(this);
    connect(m_editor, &CodeEditor::characterTyped, this, &TypingAid::noteTyped);
    connect(m_editor, &CodeEditor::caretMoved, this, [this] {
        if (m_completing != wordStart())
            m_completing.reset();
        if (m_tip && m_tip->isVisible())
            showSignature();
    });
}

std::size_t TypingAid::wordStart() const
{
    std::size_t start = m_editor->caret();
    while (start > 0 && isWordByte(m_editor->bytes({start - 1, start})[0]))
        --start;
    return start;
}

bool TypingAid::followsMemberAccess(std::size_t offset) const
{
    const std::string line = m_editor->bytes({m_editor->lineRange(m_editor->lineAt(offset)).start, offset});
    const std::vector<Token> tokens = tokenize(line);
    return line.ends_with("->") || (!tokens.empty() && tokens.back().text == "." && line.ends_with('.'));
}

void TypingAid::noteTyped(int character)
{
    const std::size_t caret = m_editor->caret();
    if (m_editor->language() == CodeEditor::Language::Toml && m_completing != wordStart() &&
        caret >= wordStart() + lettersBeforeOffer - 1 && isIdentifier(m_editor->bytes({wordStart(), caret})))
        return offerExperimentWords();
    if (m_editor->language() != CodeEditor::Language::OpenCl || caret == 0 || m_editor->isCommentOrString(caret - 1))
        return;
    const std::size_t start = wordStart();
    if (character == '(' || character == ',')
        showSignature();
    if (trimmed(m_editor->bytes(m_editor->lineRange(m_editor->lineAt(caret)))).starts_with('#'))
        return;
    const std::string word = m_editor->bytes({start, caret});
    const bool isLongEnough = word.size() >= lettersBeforeOffer && isIdentifier(word);
    if (m_completing != start && (isLongEnough || followsMemberAccess(start)))
        requestCompletions(false);
}

void TypingAid::offerExperimentWords()
{
    m_completing = wordStart();
    const ReportPointer prepared = m_lookup.context().prepared();
    std::vector<Completion> completions;
    m_wholeWords.clear();
    for (const ExperimentWord& word : wordsForExperiment(
             m_editor->bytes(), *m_completing, prepared ? prepared->program->kernels : std::vector<KernelInfo>())) {
        completions.push_back({QString::fromStdString(word.word), QString::fromStdString(word.detail), word.text});
        if (word.text.empty())
            m_wholeWords.insert(word.word);
    }
    popup().offer(*m_completing, std::move(completions));
}

void TypingAid::requestCompletions(bool wasAskedFor)
{
    if (m_editor->language() == CodeEditor::Language::Toml)
        return offerExperimentWords();
    const std::size_t start = wordStart();
    m_completing = start;
    m_wantsCompletions = true;
    m_lookup.ask<CompletionRequest>("completion", m_document, start, [this, start, wasAskedFor](auto symbols) {
        const bool isStillWanted =
            m_wantsCompletions && m_completing == start && wordStart() == start && m_editor->hasFocus();
        if (isStillWanted && (wasAskedFor || symbols))
            offer(start, std::move(symbols).value_or(std::vector<Symbol>()));
    });
}

void TypingAid::offer(std::size_t start, std::vector<Symbol> symbols)
{
    std::ranges::stable_sort(symbols, {}, rankOf);
    std::vector<Completion> completions;
    m_wholeWords.clear();
    for (const Symbol& symbol : symbols) {
        completions.push_back({QString::fromStdString(symbol.name), QString::fromStdString(symbol.detail)});
        m_wholeWords.insert(symbol.name);
    }
    if (!followsMemberAccess(start))
        std::ranges::move(snippets(), std::back_inserter(completions));
    popup().offer(start, std::move(completions));
}

void TypingAid::offerSnippets()
{
    m_wholeWords.clear();
    popup().offer(m_editor->caret(), snippets());
}

CompletionPopup& TypingAid::popup()
{
    if (!m_popup) {
        m_popup = new CompletionPopup(m_editor);
        // Again, so that this filter runs before the popup's.
        m_editor->installEventFilter(this);
    }
    return *m_popup;
}

bool TypingAid::eventFilter(QObject*, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Escape)
        m_wantsCompletions = m_wantsSignature = false;
    // After a whole word, such as `else`, Enter is meant to start a line.
    const bool isUntouched = m_popup && m_popup->isVisible() && m_popup->currentIndex().row() == 0;
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && isUntouched &&
        m_wholeWords.contains(m_editor->bytes({wordStart(), m_editor->caret()})))
        m_popup->hide();
    return false;
}

void TypingAid::showSignature()
{
    m_wantsSignature = true;
    const std::size_t caret = m_editor->caret();
    m_lookup.ask<SignatureRequest>("signature", m_document, caret, [this, caret](auto help) {
        if (!m_wantsSignature || !m_editor->hasFocus())
            return;
        if (caret != m_editor->caret())
            showSignature();
        else
            present(help.value_or(SignatureHelp()));
    });
}

void TypingAid::present(const SignatureHelp& help)
{
    if (!m_tip)
        m_tip = new CallTip(m_editor);
    if (help.signatures.empty())
        return m_tip->hide();
    QStringList note;
    for (std::size_t i = 1; i < help.signatures.size(); ++i)
        note << tr("or %1").arg(QString::fromStdString(help.signatures[i].label));
    note << QString::fromStdString(help.about);
    const Signature& first = help.signatures[0];
    const std::size_t lineStart = m_editor->lineRange(m_editor->lineAt(m_editor->caret())).start;
    m_tip->present(lineStart, first.label, {first.activeStart, first.activeEnd}, note.join('\n').trimmed());
}

} // namespace clyde
