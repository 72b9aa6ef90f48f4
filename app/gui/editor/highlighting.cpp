#include "gui/editor/highlighting.h"

#include "base/text.h"
#include "diagnostics/builtins.h"
#include "gui/theme/colours.h"
#include "system/files.h"

#include <Qsci/qscilexerpython.h>
#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

/// The numbers of Scintilla's C++ lexer, which TOML shares.
enum SyntaxStyle : char {
    PlainStyle = 0,
    BlockComment = 1,
    LineComment = 2,
    DocComment = 3,
    NumberStyle = 4,
    KeywordStyle = 5,
    StringStyle = 6,
    CharacterStyle = 7,
    DirectiveStyle = 9,
    OpenString = 12,
    DocLineComment = 15,
    BuiltinStyle = 16,
    DocWord = 17,
    BadDocWord = 18,
    TypeStyle = 19,
    DirectiveComment = 23,
    DirectiveDocComment = 24,
};

std::string builtinsOfKind(Builtin::Kind kind)
{
    std::string words;
    for (const auto& [name, builtin] : builtins())
        if (builtin.kind == kind)
            words.append(name).append(" ");
    return words;
}

/// What a TOML line leaves open for the next.
struct TomlState {
    char quote = 0; ///< of a multi-line string
    long depth = 0; ///< of arrays and inline tables

    long packed() const { return depth << 8 | quote; }
};

/// The end of the string whose contents start at `at`.
std::size_t endOfString(std::string_view line, std::size_t at, char quote, std::size_t quotes)
{
    for (; at < line.size(); ++at) {
        if (line[at] == '\\' && quote == '"')
            ++at;
        else if (line.substr(at, quotes) == std::string(quotes, quote))
            return at + quotes;
    }
    return std::string_view::npos;
}

std::pair<std::size_t, SyntaxStyle> nextTomlToken(std::string_view line, std::size_t at, TomlState& state)
{
    const char first = line[at];
    if (state.quote != 0) {
        const std::size_t end = endOfString(line, at, state.quote, 3);
        if (end != std::string_view::npos)
            state.quote = 0;
        return {end, StringStyle};
    }
    if (first == '#')
        return {line.size(), LineComment};
    if (first == '"' || first == '\'') {
        if (line.substr(at, 3) != std::string(3, first))
            return {endOfString(line, at + 1, first, 1), StringStyle};
        state.quote = first;
        return {at + 3, StringStyle};
    }
    if (first == '[' && state.depth == 0 && line.find_first_not_of(" \t") == at)
        return {line.find('#'), KeywordStyle};
    if (std::isalnum(static_cast<unsigned char>(first)) != 0 || first == '_' || first == '-' || first == '+') {
        const std::size_t end = line.find_first_of(" \t\r\n=,[]{}#\"'", at);
        const std::size_t next = line.find_first_not_of(" \t", end);
        return {end, next != std::string_view::npos && line[next] == '=' ? BuiltinStyle : NumberStyle};
    }
    state.depth = std::max(0L, state.depth + (first == '[' || first == '{') - (first == ']' || first == '}'));
    return {at + 1, PlainStyle};
}

} // namespace

CodeEditor::Language languageOf(std::string_view path)
{
    const std::string extension = extensionOf(path);
    if (extension == ".toml")
        return CodeEditor::Language::Toml;
    if (extension == ".py")
        return CodeEditor::Language::Python;
    constexpr std::string_view prose[] = {".txt", ".log", ".md", ".csv", ".tsv"};
    return std::ranges::count(prose, extension) > 0 ? CodeEditor::Language::Plain : CodeEditor::Language::OpenCl;
}

void installLexer(CodeEditor& editor)
{
    using Sci = QsciScintillaBase;
    editor.send(Sci::SCI_CLEARDOCUMENTSTYLE);
    editor.send(Sci::SCI_STARTSTYLING);
    colourSyntax(editor);
    if (editor.language() == CodeEditor::Language::Python) {
        editor.send(Sci::SCI_SETLEXER, Sci::SCLEX_PYTHON);
        editor.SendScintilla(Sci::SCI_SETKEYWORDS, 0UL, QsciLexerPython().keywords(1));
        editor.SendScintilla(Sci::SCI_SETKEYWORDS, 1UL, "True False None");
        return;
    }
    if (editor.language() != CodeEditor::Language::OpenCl) {
        editor.send(Sci::SCI_SETLEXER,
                    editor.language() == CodeEditor::Language::Toml ? Sci::SCLEX_CONTAINER : Sci::SCLEX_NULL);
        return;
    }
    static const std::string keywords = builtinsOfKind(Builtin::Kind::Keyword);
    static const std::string values = builtinsOfKind(Builtin::Kind::Function) + builtinsOfKind(Builtin::Kind::Constant);
    static const std::string types = builtinsOfKind(Builtin::Kind::Type);
    editor.send(Sci::SCI_SETLEXER, Sci::SCLEX_CPP);
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 0UL, keywords.c_str());
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 1UL, values.c_str());
    editor.SendScintilla(Sci::SCI_SETKEYWORDS, 3UL, types.c_str());
    for (const char* on : {"fold", "fold.comment", "fold.preprocessor", "styling.within.preprocessor"})
        editor.SendScintilla(Sci::SCI_SETPROPERTY, on, "1");
    // The lexer does not know the experiment's defines, so it must not guess which branches are active.
    for (const char* off : {"fold.compact", "lexer.cpp.track.preprocessor", "lexer.cpp.update.preprocessor"})
        editor.SendScintilla(Sci::SCI_SETPROPERTY, off, "0");
}

void colourSyntax(CodeEditor& editor)
{
    const auto paint = [&editor](std::initializer_list<int> styles, Colour name) {
        for (const int style : styles)
            editor.SendScintilla(QsciScintillaBase::SCI_STYLESETFORE, style, colour(name));
    };
    for (int style = PlainStyle; style <= DirectiveDocComment; ++style)
        paint({style}, Colour::Text);
    if (editor.language() == CodeEditor::Language::Python) {
        using Python = QsciLexerPython;
        paint({Python::Comment, Python::CommentBlock}, Colour::SyntaxComment);
        paint({Python::DoubleQuotedString, Python::SingleQuotedString, Python::TripleSingleQuotedString,
               Python::TripleDoubleQuotedString, Python::UnclosedString, Python::DoubleQuotedFString,
               Python::SingleQuotedFString, Python::TripleSingleQuotedFString, Python::TripleDoubleQuotedFString},
              Colour::SyntaxString);
        paint({Python::Number}, Colour::SyntaxNumber);
        paint({Python::Keyword, Python::HighlightedIdentifier}, Colour::SyntaxKeyword);
        return paint({Python::FunctionMethodName, Python::ClassName}, Colour::SyntaxBuiltin);
    }
    paint({BlockComment, LineComment, DocComment, DocLineComment, DocWord, BadDocWord, DirectiveComment,
           DirectiveDocComment},
          Colour::SyntaxComment);
    paint({StringStyle, CharacterStyle, OpenString}, Colour::SyntaxString);
    paint({NumberStyle}, Colour::SyntaxNumber);
    paint({KeywordStyle}, Colour::SyntaxKeyword);
    paint({DirectiveStyle}, Colour::SyntaxDirective);
    paint({BuiltinStyle}, Colour::SyntaxBuiltin);
    paint({TypeStyle}, Colour::SyntaxType);
}

void styleToml(CodeEditor& editor, std::size_t end)
{
    using Sci = QsciScintillaBase;
    const int firstLine = editor.lineAt(editor.send(Sci::SCI_GETENDSTYLED));
    const long packed = firstLine > 1 ? editor.send(Sci::SCI_GETLINESTATE, firstLine - 2) : 0;
    TomlState state{static_cast<char>(packed & 0xFF), packed >> 8};
    bool inTable = firstLine > 1 && editor.send(Sci::SCI_GETFOLDLEVEL, firstLine - 2) != Sci::SC_FOLDLEVELBASE;
    for (int line = firstLine; line <= editor.lineAt(end); ++line) {
        const std::size_t start = editor.lineRange(line).start;
        const std::string text = editor.bytes({start, start + editor.send(Sci::SCI_LINELENGTH, line - 1)});
        std::string styles;
        while (styles.size() < text.size()) {
            const auto [tokenEnd, style] = nextTomlToken(text, styles.size(), state);
            styles.resize(std::min(tokenEnd, text.size()), style);
        }
        editor.send(Sci::SCI_STARTSTYLING, start);
        editor.SendScintilla(Sci::SCI_SETSTYLINGEX, styles.size(), styles.c_str());
        editor.send(Sci::SCI_SETLINESTATE, line - 1, state.packed());

        const bool isHeader = styles.find(KeywordStyle) != std::string::npos;
        inTable = inTable || isHeader;
        editor.send(Sci::SCI_SETFOLDLEVEL, line - 1,
                    Sci::SC_FOLDLEVELBASE + (isHeader  ? static_cast<int>(Sci::SC_FOLDLEVELHEADERFLAG)
                                             : inTable ? 1
                                                       : 0));
    }
}

bool isCommentOrStringStyle(int style)
{
    constexpr SyntaxStyle prose[] = {BlockComment, LineComment,      DocComment,         DocLineComment,
                                     DocWord,      BadDocWord,       StringStyle,        CharacterStyle,
                                     OpenString,   DirectiveComment, DirectiveDocComment};
    return std::ranges::count(prose, style) > 0;
}

} // namespace clyde
