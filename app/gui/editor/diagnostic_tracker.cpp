#include "gui/editor/diagnostic_tracker.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "gui/editor/marker_layer.h"

#include <algorithm>
#include <cctype>

namespace clyde {
namespace {

constexpr std::size_t maxJournalChanges = 4096;

ByteRange exactRange(const LineIndex& lines, const SourceLocation& location)
{
    const int column = std::max(location.column, 1);
    return {lines.offsetOf(location.line, column),
            lines.offsetOf(location.line, column + std::max(location.length, 0))};
}

/// With no column, the line's code; with no length, the word or character there.
ByteRange markedRange(std::string_view text, const LineIndex& lines, const SourceLocation& location)
{
    if (location.column <= 0 && location.line <= lines.lineCount()) {
        const std::string_view code = trimmed(lines.line(location.line));
        const auto start = static_cast<std::size_t>(code.data() - text.data());
        return {start, start + code.size()};
    }
    ByteRange range = exactRange(lines, location);
    if (location.length > 0)
        return range;
    while (range.end < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[range.end])) != 0 || text[range.end] == '_'))
        ++range.end;
    return range.size() > 0 ? range : ByteRange{range.start, lines.offsetOf(location.line, location.column + 1)};
}

std::vector<TextEdit> editsBetween(std::string_view from, std::string_view to)
{
    return from == to ? std::vector<TextEdit>() : std::vector{smallestEdit(from, to)};
}

} // namespace

void DiagnosticTracker::add(Document* document)
{
    m_journals[document];
    connect(document->editor(), &CodeEditor::spliced, this,
            [this, document](const TextEdit& edit, std::string_view removed) { record(document, edit, removed); });
    connect(document->editor(), &CodeEditor::textChanged, this, [this, document] { noticeReturn(document); });
    if (!document->existsOnDisk())
        ++m_revision;
    if (const auto found = m_files.find(document->path()); found != m_files.end() && !found->second.document) {
        File& file = found->second;
        file.document = document;
        file.edits = editsBetween(file.text, document->editor()->bytes());
        mark(file);
    }
}

void DiagnosticTracker::remove(Document* document)
{
    document->editor()->disconnect(this);
    document->editor()->markers()->setMarkers({}, {});
    m_journals.erase(document);
    if (document->isModified() || !document->existsOnDisk())
        ++m_revision;
    for (auto& [path, file] : m_files) {
        if (file.document == document) {
            file.document = nullptr;
            file.edits.clear();
        }
    }
}

void DiagnosticTracker::record(Document* document, const TextEdit& edit, std::string_view removed)
{
    Journal& journal = m_journals[document];
    journal.changes.push_back({++m_revision, edit, std::string(removed)});
    if (journal.changes.size() > maxJournalChanges) {
        journal.forgottenUpTo = journal.changes.front().revision;
        journal.changes.pop_front();
    }
    for (auto& [path, file] : m_files)
        if (file.document == document)
            file.edits.push_back(edit);
}

/// When undo brings the diagnosed text back, its markers and fixes return too.
void DiagnosticTracker::noticeReturn(Document* document)
{
    for (auto& [path, file] : m_files) {
        if (file.document == document && file.text.size() == document->editor()->length() &&
            file.text == document->editor()->bytes()) {
            file.edits.clear();
            mark(file);
        }
    }
}

void DiagnosticTracker::setDiagnostics(Diagnostics diagnostics, std::uint64_t revision, const TextOverlay& texts)
{
    for (const auto& [document, journal] : m_journals)
        document->editor()->markers()->setMarkers({}, {});
    m_files.clear();
    m_diagnostics = std::move(diagnostics);
    for (const Diagnostic& diagnostic : m_diagnostics)
        collect(diagnostic, true);
    m_files.erase("");
    for (auto& [path, file] : m_files) {
        rebuildText(path, file, revision, texts);
        file.lines.emplace(file.text);
        if (file.document)
            mark(file);
    }
}

void DiagnosticTracker::collect(const Diagnostic& diagnostic, bool isRoot)
{
    File& file = m_files[diagnostic.location.file];
    if (diagnostic.location.line > 0 && !diagnostic.isNoise && (isRoot || diagnostic.severity != Severity::Note))
        file.marked.emplace_back(&diagnostic, isRoot);
    for (const Fix& fix : diagnostic.fixes)
        for (const Replacement& replacement : fix.replacements)
            m_files[replacement.range.file];
    for (const Diagnostic& child : diagnostic.children)
        collect(child, false);
}

void DiagnosticTracker::rebuildText(const std::string& path, File& file, std::uint64_t revision,
                                    const TextOverlay& texts)
{
    const auto open = std::ranges::find_if(m_journals, [&](const auto& entry) { return entry.first->path() == path; });
    if (open == m_journals.end()) {
        const Result<std::string> text = readText(path, texts);
        file.text = text.value_or("");
        file.isExact = text.has_value();
        return;
    }
    const Journal& journal = open->second;
    file.document = open->first;
    file.text = file.document->text();
    file.isExact = revision >= journal.forgottenUpTo;
    for (auto change = journal.changes.rbegin(); change != journal.changes.rend() && change->revision > revision;
         ++change) {
        file.text.replace(change->edit.offset, change->edit.inserted, change->removed);
        file.edits.push_back(change->edit);
    }
    std::ranges::reverse(file.edits);
    if (const auto known = texts.find(path); known != texts.end()) {
        file.isExact = true;
        if (withoutBom(known->second) != file.text) {
            file.text = withoutBom(known->second);
            file.edits = editsBetween(file.text, file.document->editor()->bytes());
        }
    }
    if (file.text == file.document->editor()->bytes())
        file.edits.clear();
}

void DiagnosticTracker::mark(const File& file) const
{
    std::vector<Marker> markers;
    for (const auto& [diagnostic, isRoot] : file.marked) {
        Marker marker{markedRange(file.text, *file.lines, diagnostic->location), diagnostic, isRoot};
        if (std::ranges::all_of(file.edits, [&marker](const TextEdit& edit) { return marker.follow(edit); }))
            markers.push_back(marker);
    }
    file.document->editor()->markers()->setMarkers(std::move(markers),
                                                   [this](const Fix& fix) { return canApply(fix); });
}

const DiagnosticTracker::File* DiagnosticTracker::fileOf(const std::string& path) const
{
    const auto found = m_files.find(path);
    return found == m_files.end() ? nullptr : &found->second;
}

Document* DiagnosticTracker::documentOf(const std::string& path) const
{
    const File* file = fileOf(path);
    return file ? file->document : nullptr;
}

std::optional<std::size_t> DiagnosticTracker::offsetNow(const SourceLocation& location) const
{
    const File* file = fileOf(location.file);
    if (!file || location.line <= 0)
        return {};
    ByteRange range = markedRange(file->text, *file->lines, location);
    for (const TextEdit& edit : file->edits)
        range = follow(range, edit);
    return range.start;
}

std::optional<ByteRange> DiagnosticTracker::intactRange(const SourceLocation& range) const
{
    const File* file = fileOf(range.file);
    if (!file || !file->isExact || range.line <= 0)
        return {};
    ByteRange bytes = exactRange(*file->lines, range);
    for (const TextEdit& edit : file->edits) {
        if (touches(edit, bytes))
            return {};
        bytes = follow(bytes, edit);
    }
    return bytes;
}

bool DiagnosticTracker::canApply(const Fix& fix) const
{
    return !fix.replacements.empty() && std::ranges::all_of(fix.replacements, [this](const Replacement& replacement) {
        return intactRange(replacement.range).has_value();
    });
}

} // namespace clyde
