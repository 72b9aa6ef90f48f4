#include "gui/editor/typing.h"

#include "gui/editor/code_editor.h"

#include <algorithm>

namespace clyde {
namespace {

/// The last character of `line` that is code, or 0.
char lastCodeCharacter(const CodeEditor& editor, int line)
{
    const ByteRange range = editor.lineRange(line);
    const std::string text = editor.bytes(range);
    for (std::size_t i = text.size(); i-- > 0;)
        if (text[i] != ' ' && text[i] != '\t' && !editor.isCommentOrString(range.start + i))
            return text[i];
    return 0;
}

/// Whether `line` is an `if`, `else` or loop that waits for its one statement.
bool awaitsStatement(const CodeEditor& editor, int line)
{
    const std::string word = editor.bytes(editor.wordAt(editor.indentationOf(line).end));
    const char last = lastCodeCharacter(editor, line);
    return line >= 1 && (word == "if" || word == "else" || word == "for" || word == "while") &&
           (last == ')' || (word == "else" && last == 'e'));
}

void indentNewLine(CodeEditor& editor, int line)
{
    const char last = lastCodeCharacter(editor, line - 1);
    int model = line - 1;
    while (last == ';' && awaitsStatement(editor, model - 1))
        --model;
    const std::string outer = editor.bytes(editor.indentationOf(model));
    const bool opens =
        last == '{' || last == '[' || last == '(' || (last == ':' && editor.language() == CodeEditor::Language::Python);
    const std::string inner = opens || awaitsStatement(editor, line - 1) ? outer + editor.indentUnit() : outer;

    const ByteRange blanks = editor.indentationOf(line);
    const std::string next = editor.bytes({blanks.end, blanks.end + 1});
    const bool splitsPair = (last == '{' && next == "}") || (last == '[' && next == "]");
    const std::string text = splitsPair ? inner + std::string(editor.lineEnd()) + outer : inner;
    // Typed rather than spliced, so that it joins the undo step of the line end.
    editor.send(CodeEditor::SCI_DELETERANGE, blanks.start, static_cast<long>(blanks.size()));
    editor.SendScintilla(CodeEditor::SCI_INSERTTEXT, blanks.start, text.c_str());
    editor.send(CodeEditor::SCI_GOTOPOS, blanks.start + inner.size());
}

void alignBrace(CodeEditor& editor, int line, char brace)
{
    const ByteRange blanks = editor.indentationOf(line);
    if (blanks.end + 1 != editor.caret() || editor.isCommentOrString(blanks.end))
        return;
    int model = line - 1;
    if (brace == '}') {
        const long partner = editor.send(CodeEditor::SCI_BRACEMATCH, blanks.end);
        if (partner < 0)
            return;
        // After a header of several lines, such as a kernel's, the brace belongs under the first.
        const std::size_t lineStart = editor.lineRange(editor.lineAt(partner)).start;
        const std::size_t closer = editor.bytes({lineStart, static_cast<std::size_t>(partner)}).rfind(')');
        const long opener =
            closer == std::string::npos ? -1 : editor.send(CodeEditor::SCI_BRACEMATCH, lineStart + closer);
        model = editor.lineAt(opener < 0 ? partner : opener);
    } else if (!awaitsStatement(editor, model)) {
        return;
    }
    if (const std::string wanted = editor.bytes(editor.indentationOf(model)); wanted != editor.bytes(blanks))
        editor.splice({{blanks, wanted}});
}

} // namespace

std::string indentUnitOf(std::string_view text)
{
    for (std::size_t at = 0; (at = text.find('{', at)) != std::string_view::npos;) {
        const std::size_t lineStart = text.find_first_not_of("\r\n", ++at);
        if (lineStart == at || lineStart == std::string_view::npos)
            continue;
        if (text[lineStart] == '\t')
            return "\t";
        if (const std::size_t width = text.find_first_not_of(' ', lineStart) - lineStart; width >= 2 && width <= 8)
            return std::string(width, ' ');
    }
    return "    ";
}

void indentAfterTyping(CodeEditor& editor, int character)
{
    const int line = editor.lineAt(editor.caret());
    if (character == editor.lineEnd().back() && line > 1)
        indentNewLine(editor, line);
    else if (character == '{' || character == '}')
        alignBrace(editor, line, static_cast<char>(character));
}

void toggleComment(CodeEditor& editor)
{
    const std::string mark =
        editor.language() == CodeEditor::Language::Toml || editor.language() == CodeEditor::Language::Python ? "#"
                                                                                                             : "//";
    const ByteRange selection = editor.selection();
    const int last = editor.lineAt(selection.size() > 0 ? selection.end - 1 : selection.end);
    std::vector<ByteRange> indents;
    std::vector<CodeEditor::Splice> splices;
    std::size_t leastIndent = std::string::npos;
    for (int line = editor.lineAt(selection.start); line <= last; ++line) {
        const ByteRange indent = editor.indentationOf(line);
        const std::string code = editor.bytes({indent.end, editor.lineRange(line).end});
        if (code.empty())
            continue;
        indents.push_back(indent);
        leastIndent = std::min(leastIndent, indent.size());
        if (code.starts_with(mark))
            splices.push_back({{indent.end, indent.end + mark.size() + (code.starts_with(mark + ' ') ? 1 : 0)}, ""});
    }
    if (splices.size() < indents.size()) {
        splices.clear();
        for (const ByteRange& indent : indents)
            splices.push_back({{indent.start + leastIndent, indent.start + leastIndent}, mark + ' '});
    }
    editor.splice(std::move(splices));
}

void toggleFold(CodeEditor& editor)
{
    editor.send(CodeEditor::SCI_COLOURISE, 0, -1);
    editor.send(CodeEditor::SCI_TOGGLEFOLD, editor.lineAt(editor.caret()) - 1);
}

} // namespace clyde
