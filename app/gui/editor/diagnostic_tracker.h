#pragma once

#include "base/text.h"
#include "diagnostics/diagnostic.h"
#include "gui/editor/text_edit.h"
#include "system/files.h"

#include <QObject>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace clyde {

class Document;

/// Ties diagnostics, which describe text as it once was, to the documents as they are now.
class DiagnosticTracker : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void add(Document* document);
    void remove(Document* document);
    std::uint64_t revision() const { return m_revision; }

    /// See EditorArea::setDiagnostics().
    void setDiagnostics(Diagnostics diagnostics, std::uint64_t revision, const TextOverlay& texts);
    const Diagnostics& diagnostics() const { return m_diagnostics; }

    /// The open document that diagnostics know by this path, or null.
    Document* documentOf(const std::string& path) const;
    /// Where a diagnosed place is now.
    std::optional<std::size_t> offsetNow(const SourceLocation& location) const;
    /// Where the range of a replacement is now, unless text there has changed.
    std::optional<ByteRange> intactRange(const SourceLocation& range) const;
    bool canApply(const Fix& fix) const;

private:
    struct Change {
        std::uint64_t revision;
        TextEdit edit;
        std::string removed;
    };
    /// A document's recent changes, from which its older text can be rebuilt.
    struct Journal {
        std::deque<Change> changes;
        std::uint64_t forgottenUpTo = 0;
    };
    struct File {
        std::string text; ///< as diagnosed
        std::optional<LineIndex> lines;
        bool isExact = false; ///< whether `text` is surely what was diagnosed
        Document* document = nullptr;
        std::vector<TextEdit> edits;                            ///< from `text` to the document's
        std::vector<std::pair<const Diagnostic*, bool>> marked; ///< each with whether it is a root cause
    };

    void record(Document* document, const TextEdit& edit, std::string_view removed);
    void noticeReturn(Document* document);
    void collect(const Diagnostic& diagnostic, bool isRoot);
    void rebuildText(const std::string& path, File& file, std::uint64_t revision, const TextOverlay& texts);
    void mark(const File& file) const;
    const File* fileOf(const std::string& path) const;

    std::uint64_t m_revision = 0;
    std::map<Document*, Journal> m_journals;
    Diagnostics m_diagnostics;
    std::map<std::string, File> m_files;
};

} // namespace clyde
