#include "gui/editor/carets.h"

#include "gui/editor/code_editor.h"

namespace clyde {
namespace {

void addOccurrences(CodeEditor& editor, unsigned message)
{
    const bool isWord = editor.wordAt(editor.selection().start) == editor.selection();
    editor.send(CodeEditor::SCI_SETSEARCHFLAGS,
                CodeEditor::SCFIND_MATCHCASE | (isWord ? CodeEditor::SCFIND_WHOLEWORD : 0));
    editor.send(CodeEditor::SCI_TARGETWHOLEDOCUMENT);
    editor.send(message);
}

} // namespace

void addCaret(CodeEditor& editor, int direction)
{
    auto outermost = static_cast<long>(editor.caret());
    for (long i = 0; i < editor.send(CodeEditor::SCI_GETSELECTIONS); ++i)
        if (const long caret = editor.send(CodeEditor::SCI_GETSELECTIONNCARET, i); (caret - outermost) * direction > 0)
            outermost = caret;
    const int line = editor.lineAt(outermost) + direction;
    if (line < 1 || line > editor.lineCount())
        return;
    const long column = editor.send(CodeEditor::SCI_GETCOLUMN, editor.send(CodeEditor::SCI_GETSELECTIONNCARET, 0));
    const long place = editor.send(CodeEditor::SCI_FINDCOLUMN, line - 1, column);
    editor.send(CodeEditor::SCI_ADDSELECTION, place, place);
    editor.send(CodeEditor::SCI_SCROLLCARET);
}

void selectNextOrDuplicate(CodeEditor& editor)
{
    const ByteRange selected = editor.selection();
    if (selected.size() == 0 || editor.lineAt(selected.start) != editor.lineAt(selected.end))
        editor.send(CodeEditor::SCI_SELECTIONDUPLICATE);
    else
        addOccurrences(editor, CodeEditor::SCI_MULTIPLESELECTADDNEXT);
}

void selectEveryOccurrence(CodeEditor& editor)
{
    if (editor.selection().size() == 0)
        editor.select(editor.wordAt(editor.caret()));
    addOccurrences(editor, CodeEditor::SCI_MULTIPLESELECTADDEACH);
}

} // namespace clyde
