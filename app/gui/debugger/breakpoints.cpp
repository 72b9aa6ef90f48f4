#include "gui/debugger/breakpoints.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/scintilla_slots.h"

namespace clyde {
namespace {

constexpr long breakpointMask = 1L << BreakpointMarker;

} // namespace

bool hasBreakpoint(const CodeEditor& editor, int line)
{
    return (editor.send(CodeEditor::SCI_MARKERGET, line - 1) & breakpointMask) != 0;
}

void toggleBreakpoint(CodeEditor& editor, int line)
{
    if (editor.language() != CodeEditor::Language::OpenCl)
        return;
    editor.send(CodeEditor::SCI_MARKERDEFINE, BreakpointMarker, CodeEditor::SC_MARK_EMPTY);
    if (!hasBreakpoint(editor, line))
        editor.send(CodeEditor::SCI_MARKERADD, line - 1, BreakpointMarker);
    else // Lines that were joined keep the markers of both.
        while (hasBreakpoint(editor, line))
            editor.send(CodeEditor::SCI_MARKERDELETE, line - 1, BreakpointMarker);
    editor.viewport()->update();
}

std::vector<SourceLocation> breakpointsIn(const EditorArea& editors)
{
    std::vector<SourceLocation> found;
    for (const Document* document : editors.documents()) {
        const auto nextAfter = [document](int line) {
            return static_cast<int>(document->editor()->send(CodeEditor::SCI_MARKERNEXT, line, breakpointMask)) + 1;
        };
        for (int line = nextAfter(0); line > 0; line = nextAfter(line))
            found.push_back({document->path(), line});
    }
    return found;
}

void clearBreakpoints(const EditorArea& editors)
{
    for (const Document* document : editors.documents()) {
        document->editor()->send(CodeEditor::SCI_MARKERDELETEALL, BreakpointMarker);
        document->editor()->viewport()->update();
    }
}

} // namespace clyde
