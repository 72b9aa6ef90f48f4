#pragma once

#include <memory>
#include <string>

namespace clyde {

class CodeEditor;

/// Colours a host file: its kernels as OpenCL C, and of the rest only strings and comments. Scintilla's own lexers
/// would show each kernel as one string.
class HostHighlighter {
public:
    HostHighlighter();
    ~HostHighlighter();

    /// After each change of the text or of `path`. Other files keep their lexer.
    void update(CodeEditor& editor, const std::string& path);

private:
    std::unique_ptr<CodeEditor> m_kernels; ///< never shown; it lexes the text that the host passes
};

} // namespace clyde
