#include "gui/editor/host_highlighting.h"

#include "gui/editor/highlighting.h"
#include "source/embedded_source.h"

#include <Qsci/qscilexercpp.h>

namespace clyde {
namespace {

/// Each key styles the whole text.
constexpr std::size_t maxHostStyledSize = 128 << 10;

std::string stylesOfHostCode(std::string_view text, HostSyntax syntax)
{
    std::string styles(text.size(), QsciLexerCPP::Comment);
    for (const HostToken& token : tokenizeHost(text, syntax).tokens) {
        if (token.text.data() != text.data() + token.offset) // it is only implied
            continue;
        const bool isDirective = token.kind == HostToken::Kind::Directive;
        const std::size_t end =
            isDirective ? text.find_first_of("\r\n", token.offset) : token.offset + token.text.size();
        std::fill(&styles[token.offset], &styles[std::min(end, text.size())],
                  isDirective                             ? QsciLexerCPP::PreProcessor
                  : token.kind == HostToken::Kind::String ? QsciLexerCPP::DoubleQuotedString
                                                          : QsciLexerCPP::Default);
    }
    return styles;
}

} // namespace

HostHighlighter::HostHighlighter() = default;
HostHighlighter::~HostHighlighter() = default;

void HostHighlighter::update(CodeEditor& editor, const std::string& path)
{
    using Sci = QsciScintillaBase;
    if (languageOf(path) == CodeEditor::Language::Python) {
        const bool isHost = editor.length() > maxHostStyledSize || hasKernelStrings(path, editor.bytes());
        if (const auto language = isHost ? CodeEditor::Language::OpenCl : CodeEditor::Language::Python;
            language != editor.language())
            editor.setLanguage(language);
    }
    const bool mayBeHost = editor.language() == CodeEditor::Language::OpenCl && editor.length() <= maxHostStyledSize;
    const std::optional<HostSyntax> syntax = mayBeHost ? hostSyntaxOf(path, editor.bytes()) : std::nullopt;
    const Result<SourceFile> source = syntax ? sourceFrom(path, std::string(editor.bytes())) : SourceFile();
    if (source && !source->embedding) {
        if (std::exchange(m_kernels, nullptr))
            installLexer(editor);
        return;
    }
    if (!m_kernels) {
        m_kernels = std::make_unique<CodeEditor>();
        m_kernels->setLanguage(CodeEditor::Language::OpenCl);
    }

    std::string styles = stylesOfHostCode(editor.bytes(), *syntax);
    if (source) {
        const MappedText& code = source->embedding->code;
        m_kernels->load(code.text);
        m_kernels->send(Sci::SCI_COLOURISE, 0, -1);
        for (const Stretch& stretch : code.stretches)
            for (std::size_t i = 0; i < stretch.hostSize; ++i)
                styles[stretch.hostOffset + i] =
                    char(m_kernels->send(Sci::SCI_GETSTYLEAT, stretch.offset + std::min(i, stretch.size - 1)));
    }
    editor.send(Sci::SCI_SETLEXER, Sci::SCLEX_NULL);
    editor.send(Sci::SCI_STARTSTYLING);
    editor.SendScintilla(Sci::SCI_SETSTYLINGEX, styles.size(), styles.c_str());
}

} // namespace clyde
