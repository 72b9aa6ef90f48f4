// The part of EditorArea that goes to diagnostics and applies their fixes.

#include "gui/editor/code_editor.h"
#include "gui/editor/diagnostic_tracker.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/presentation.h"

#include <QMenu>

#include <map>

namespace clyde {

void EditorArea::setDiagnostics(Diagnostics diagnostics, std::optional<std::uint64_t> revision,
                                const TextOverlay& texts)
{
    m_tracker->setDiagnostics(std::move(diagnostics), revision.value_or(m_tracker->revision()), texts);
    emit diagnosticsChanged();
}

const Diagnostics& EditorArea::diagnostics() const
{
    return m_tracker->diagnostics();
}

bool EditorArea::showLocation(const SourceLocation& location)
{
    // Opening a file may replace the diagnostics that hold `location`.
    const SourceLocation place = location;
    return !place.file.empty() && succeeded(open(place.file).map([&place](Document* document) {
        const std::size_t offset = document->editor()->offsetOf(place.line, place.column);
        if (place.line > 0)
            document->editor()->select({offset, offset});
    }));
}

bool EditorArea::showDiagnosed(const SourceLocation& location)
{
    const SourceLocation place = location;
    if (Document* document = m_tracker->documentOf(place.file))
        setCurrent(document);
    else if (!showLocation(place))
        return false;
    Document* document = m_tracker->documentOf(place.file);
    if (const std::optional<std::size_t> offset = m_tracker->offsetNow(place); offset && document)
        document->editor()->select({*offset, *offset});
    return true;
}

bool EditorArea::canApply(const Fix& fix) const
{
    return m_tracker->canApply(fix);
}

bool EditorArea::applyFix(const Fix& fix)
{
    const Fix chosen = fix; // Opening and editing may replace the diagnostics that hold `fix`.
    const auto ranges = [&] {
        std::vector<std::optional<ByteRange>> all;
        for (const Replacement& replacement : chosen.replacements)
            all.push_back(m_tracker->intactRange(replacement.range));
        return all;
    };
    const auto offered = ranges();
    for (const Replacement& replacement : chosen.replacements)
        if (!m_tracker->documentOf(replacement.range.file) &&
            !succeeded(open(replacement.range.file, Tab::Background).map([](Document*) {})))
            return false;
    if (!canApply(chosen) || ranges() != offered) {
        m_notice->tell(Severity::Note, tr("The text has changed since this fix was offered, so nothing was changed."));
        return false;
    }

    std::map<Document*, std::vector<CodeEditor::Splice>> splices;
    for (const Replacement& replacement : chosen.replacements) {
        Document* document = m_tracker->documentOf(replacement.range.file);
        splices[document].push_back({*m_tracker->intactRange(replacement.range),
                                     withLineEnds(replacement.text, document->editor()->lineEnd())});
    }
    Document* shown = splices.contains(current()) ? current() : splices.begin()->first;
    const CodeEditor::Splice first =
        std::ranges::min(splices[shown], {}, [](const CodeEditor::Splice& splice) { return splice.range.start; });
    for (auto& [document, edits] : splices)
        document->editor()->splice(std::move(edits));
    setCurrent(shown);
    shown->editor()->select({first.range.start + first.text.size(), first.range.start + first.text.size()});
    emit fixApplied(chosen);
    return true;
}

void EditorArea::fixAtCaret()
{
    CodeEditor* editor = current()->editor();
    std::vector<Fix> fixes;
    for (const Marker& marker : editor->markers()->onLine(editor->lineAt(editor->caret())))
        std::ranges::copy_if(marker.diagnostic->fixes, std::back_inserter(fixes),
                             [this](const Fix& fix) { return canApply(fix); });
    if (fixes.size() == 1) {
        applyFix(fixes.front());
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // The fixes' places mean something only with these diagnostics.
    connect(this, &EditorArea::diagnosticsChanged, menu, &QMenu::close);
    for (const Fix& fix : fixes)
        menu->addAction(icon("fix"), asLabel(fix.title), this, [this, fix] { applyFix(fix); });
    if (fixes.empty())
        menu->addAction(tr("No fix is offered on this line"))->setEnabled(false);
    menu->popup(editor->viewport()->mapToGlobal(editor->rectAt(editor->caret()).bottomLeft()));
    if (!fixes.empty())
        menu->setActiveAction(menu->actions().constFirst());
}

} // namespace clyde
