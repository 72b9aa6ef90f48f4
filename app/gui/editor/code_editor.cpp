#include "gui/editor/code_editor.h"

#include "base/text.h"
#include "gui/editor/highlighting.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/typing.h"

#include <QMimeData>

#include <QKeyEvent>
#include <algorithm>
#include <utility>

namespace clyde {
namespace {

/// Carries bytes that are not UTF-8 through the clipboard unharmed.
const char* const rawBytesFormat = "application/x-clyde-bytes";

constexpr unsigned textModifications = QsciScintillaBase::SC_MOD_INSERTTEXT | QsciScintillaBase::SC_MOD_DELETETEXT;
/// To report an edit, QScintilla counts the characters before it. Replace All would take minutes in a long file.
constexpr int maxEditsReportedSingly = 16;

} // namespace

CodeEditor::CodeEditor(QWidget* parent) : QsciScintillaBase(parent)
{
    send(SCI_SETCODEPAGE, SC_CP_UTF8);
    send(SCI_SETMODEVENTMASK, textModifications);
    adoptConventions();
    setUpView();
    setUpKeys();
    m_markers = new MarkerLayer(this);

    connect(this, &CodeEditor::SCN_MODIFIED, this, &CodeEditor::noteModification);
    connect(this, &CodeEditor::SCN_UPDATEUI, this, &CodeEditor::noteUpdate);
    connect(this, &CodeEditor::SCN_SAVEPOINTLEFT, this, &CodeEditor::editedChanged);
    connect(this, &CodeEditor::SCN_SAVEPOINTREACHED, this, &CodeEditor::editedChanged);
    connect(this, &CodeEditor::SCN_STYLENEEDED, this, [this](int end) { styleToml(*this, end); });
    connect(this, &CodeEditor::SCN_CHARADDED, this, [this](int character) {
        if (send(SCI_GETSELECTIONS) > 1)
            return;
        indentAfterTyping(*this, character);
        emit characterTyped(character);
    });
    setLanguage(Language::Plain);
}

void CodeEditor::setLanguage(Language language)
{
    m_language = language;
    installLexer(*this);
}

std::string_view CodeEditor::bytes() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), length()};
}

std::string CodeEditor::bytes(ByteRange range) const
{
    range = {std::min(range.start, length()), std::min(std::max(range.start, range.end), length())};
    std::string text(range.size(), '\0');
    SendScintilla(SCI_GETTEXTRANGE, static_cast<long>(range.start), static_cast<long>(range.end), text.data());
    return text;
}

std::size_t CodeEditor::length() const
{
    return send(SCI_GETLENGTH);
}

void CodeEditor::load(std::string_view text)
{
    replaceText(text);
    send(SCI_EMPTYUNDOBUFFER);
    markUnedited();
    adoptConventions();
    fitMargins();
}

template <typename Edits>
void CodeEditor::asOneChange(Edits edits)
{
    if (std::exchange(m_inChange, true))
        return edits();
    edits();
    m_inChange = false;
    if (const std::optional<std::string> before = std::exchange(m_textLastReported, {})) {
        send(SCI_SETMODEVENTMASK, textModifications);
        if (const TextEdit rest = smallestEdit(*before, bytes()); rest.removed + rest.inserted > 0)
            emit spliced(rest, std::string_view(*before).substr(rest.offset, rest.removed));
    }
    if (std::exchange(m_editsInChange, 0) > 0)
        emit textChanged();
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    // Scintilla would type the character of a shortcut that it does not know. AltGr is none of these modifiers.
    const bool isShortcut = event->modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
    QKeyEvent key(event->type(), event->key(), event->modifiers(), isShortcut ? QString() : event->text());
    asOneChange([&] { QsciScintillaBase::keyPressEvent(&key); });
    event->setAccepted(key.isAccepted());
}

void CodeEditor::replaceRange(ByteRange range, std::string_view text)
{
    send(SCI_SETTARGETRANGE, range.start, static_cast<long>(range.end));
    SendScintilla(SCI_REPLACETARGET, text.size(), text.empty() ? "" : text.data());
}

void CodeEditor::replaceText(std::string_view text, const QString& gesture)
{
    if (text == bytes())
        return;
    asOneChange([&] {
        if (!gesture.isEmpty() && gesture == m_gesture) {
            // Scintilla cannot reopen a step, so the gesture's step is taken back and made anew.
            const long firstVisible = send(SCI_GETFIRSTVISIBLELINE);
            const long scrolled = send(SCI_GETXOFFSET);
            send(SCI_UNDO);
            send(SCI_SETFIRSTVISIBLELINE, firstVisible);
            send(SCI_SETXOFFSET, scrolled);
        }
        if (text == bytes())
            return;
        const TextEdit edit = smallestEdit(bytes(), text);
        replaceRange({edit.offset, edit.offset + edit.removed}, text.substr(edit.offset, edit.inserted));
        m_gesture = gesture;
    });
}

void CodeEditor::splice(std::vector<Splice> splices)
{
    std::ranges::stable_sort(splices, {}, [](const Splice& one) { return std::pair(one.range.start, one.range.end); });
    std::ranges::reverse(splices); // From the end, so that earlier offsets stay true.
    asOneChange([&] {
        send(SCI_BEGINUNDOACTION);
        for (const Splice& one : splices)
            replaceRange(one.range, one.text);
        send(SCI_ENDUNDOACTION);
    });
}

void CodeEditor::insertSnippet(ByteRange range, std::string_view snippet)
{
    const std::string newLine = std::string(lineEnd()) + bytes(indentationOf(lineAt(range.start)));
    std::string text = withLineEnds(replaceAll(snippet, "\t", m_indentUnit), newLine);
    const std::size_t stop = std::min(text.find("$0"), text.size());
    text.erase(stop, 2);
    asOneChange([&] {
        replaceRange(range, text);
        select({range.start + stop, range.start + stop});
    });
}

void CodeEditor::adoptConventions()
{
    const std::string_view end = lineEndOf(bytes());
    send(SCI_SETEOLMODE, end == "\n" ? SC_EOL_LF : end == "\r" ? SC_EOL_CR : SC_EOL_CRLF);
    m_indentUnit = indentUnitOf(bytes());
    send(SCI_SETUSETABS, m_indentUnit == "\t");
    send(SCI_SETINDENT, m_indentUnit == "\t" ? 0 : m_indentUnit.size());
}

std::string_view CodeEditor::lineEnd() const
{
    const long mode = send(SCI_GETEOLMODE);
    return mode == SC_EOL_LF ? "\n" : mode == SC_EOL_CR ? "\r" : "\r\n";
}

ByteRange CodeEditor::indentationOf(int line) const
{
    return {lineRange(line).start, static_cast<std::size_t>(send(SCI_GETLINEINDENTPOSITION, line - 1))};
}

void CodeEditor::undo()
{
    asOneChange([this] { send(SCI_UNDO); });
}

void CodeEditor::redo()
{
    asOneChange([this] { send(SCI_REDO); });
}

bool CodeEditor::isEdited() const
{
    return send(SCI_GETMODIFY) != 0;
}

void CodeEditor::markUnedited()
{
    m_gesture.clear();
    send(SCI_SETSAVEPOINT);
}

std::size_t CodeEditor::caret() const
{
    return send(SCI_GETCURRENTPOS);
}

ByteRange CodeEditor::selection() const
{
    return {static_cast<std::size_t>(send(SCI_GETSELECTIONSTART)), static_cast<std::size_t>(send(SCI_GETSELECTIONEND))};
}

int CodeEditor::lineCount() const
{
    return static_cast<int>(send(SCI_GETLINECOUNT));
}

int CodeEditor::lineAt(std::size_t offset) const
{
    return static_cast<int>(send(SCI_LINEFROMPOSITION, offset)) + 1;
}

ByteRange CodeEditor::lineRange(int line) const
{
    const int index = std::clamp(line, 1, lineCount()) - 1;
    return {static_cast<std::size_t>(send(SCI_POSITIONFROMLINE, index)),
            static_cast<std::size_t>(send(SCI_GETLINEENDPOSITION, index))};
}

std::size_t CodeEditor::offsetOf(int line, int column) const
{
    if (line > lineCount())
        return length();
    const ByteRange range = lineRange(line);
    return range.start + byteCount(bytes(range), std::max(column, 1) - 1);
}

SourceLocation CodeEditor::locationOf(std::size_t offset) const
{
    const int line = lineAt(offset);
    return {{}, line, static_cast<int>(characterCount(bytes({lineRange(line).start, offset}))) + 1};
}

ByteRange CodeEditor::wordAt(std::size_t offset) const
{
    return {static_cast<std::size_t>(send(SCI_WORDSTARTPOSITION, offset, 1)),
            static_cast<std::size_t>(send(SCI_WORDENDPOSITION, offset, 1))};
}

bool CodeEditor::isCommentOrString(std::size_t offset) const
{
    if (const auto styled = static_cast<std::size_t>(send(SCI_GETENDSTYLED)); styled <= offset)
        send(SCI_COLOURISE, lineRange(lineAt(styled)).start, static_cast<long>(lineRange(lineAt(offset) + 1).end));
    return isCommentOrStringStyle(static_cast<int>(send(SCI_GETSTYLEAT, offset)));
}

void CodeEditor::noteModification(int offset, int type, const char* text, int size)
{
    const auto at = static_cast<std::size_t>(offset);
    const auto count = static_cast<std::size_t>(size);
    m_gesture.clear();
    if ((type & SC_MOD_INSERTTEXT) != 0)
        emit spliced({at, 0, count}, {});
    else
        emit spliced({at, count, 0}, {text, count});
    if (!m_inChange) {
        emit textChanged();
    } else if (++m_editsInChange == maxEditsReportedSingly) {
        m_textLastReported = bytes({0, length()});
        send(SCI_SETMODEVENTMASK, 0);
    }
}

QByteArray CodeEditor::fromMimeData(const QMimeData* source, bool& rectangular) const
{
    const QByteArray text = QsciScintillaBase::fromMimeData(source, rectangular);
    return source->hasFormat(rawBytesFormat) ? source->data(rawBytesFormat) : text;
}

QMimeData* CodeEditor::toMimeData(const QByteArray& text, bool rectangular) const
{
    QMimeData* data = QsciScintillaBase::toMimeData(text, rectangular);
    data->setData(rawBytesFormat, text);
    return data;
}

} // namespace clyde
