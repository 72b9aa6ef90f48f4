#pragma once

#include "base/text.h"
#include "diagnostics/diagnostic.h"
#include "lsp/transport.h"
#include "system/files.h"

namespace clyde::lsp {

/// Empty unless it names a local file.
std::string pathOf(const Json& uri);
std::string uriOf(const std::string& path);

/// Converts between Clyde's places and the protocol's, whose columns count UTF-16 units from 0.
class Places {
public:
    explicit Places(TextOverlay unsaved) : m_unsaved(std::move(unsaved)) {}
    Places(const Places&) = delete;

    /// Empty for a file that cannot be read.
    const std::string& textOf(const std::string& path) { return fileAt(path).text; }
    std::size_t offsetOf(const std::string& path, const Json& position);
    SourceLocation placeOf(const std::string& path, const Json& position);

    /// Without a column it is the whole line.
    Json range(const SourceLocation& place);
    Json location(const SourceLocation& place);
    Json textEdit(const Replacement& edit);
    Json workspaceEdit(const std::vector<Replacement>& edits);

private:
    struct File {
        explicit File(std::string contents) : text(std::move(contents)), lines(text) {}

        std::string text;
        LineIndex lines;
    };

    File& fileAt(const std::string& path);
    static Json positionAt(const File& file, std::size_t offset);

    TextOverlay m_unsaved;
    std::map<std::string, File> m_files;
};

} // namespace clyde::lsp
