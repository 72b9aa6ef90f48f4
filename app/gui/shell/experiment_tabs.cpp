#include "gui/shell/experiment_tabs.h"

#include "draft/draft.h"
#include "experiment/paths.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "workspace/workspace.h"

#include <QFile>
#include <QScopedValueRollback>

namespace clyde {

ExperimentTabs::ExperimentTabs(EditorArea& editors, Workspace& workspace) : m_editors(editors), m_workspace(workspace)
{
    // Following may open and close tabs, which must not happen in the middle of a change of tabs.
    const auto followSoon = [this] {
        QMetaObject::invokeMethod(this, &ExperimentTabs::followTabs, Qt::QueuedConnection);
    };
    connect(&editors, &EditorArea::currentChanged, this, followSoon);
    connect(&editors, &EditorArea::documentOpened, this, &ExperimentTabs::mirror);
    connect(&editors, &EditorArea::modifiedChanged, this, &ExperimentTabs::mirror);
    connect(&editors, &EditorArea::textChanged, this, &ExperimentTabs::noteTextChange);
    connect(&editors, &EditorArea::documentSaved, this, &ExperimentTabs::saveWithSource);
    connect(&editors, &EditorArea::documentClosed, this, [this, followSoon](const Document* document) {
        m_workspace.closeDocument(document->path());
        followSoon();
    });
    connect(&editors, &EditorArea::documentRenamed, this, [this, followSoon](Document* document, const auto& oldPath) {
        m_workspace.closeDocument(oldPath);
        followSoon();
        followScript(document, oldPath);
        moveWithKernel(document, oldPath);
        keepPathsTrue(document, oldPath);
    });
}

void ExperimentTabs::mirror(const Document* document)
{
    m_workspace.setDocument(document->path(), {document->text(), document->isModified(), document->existsOnDisk()});
}

void ExperimentTabs::followTabs()
{
    const std::string before = m_active;
    for (const std::string& path : m_workspace.closeUnused()) {
        if (path == m_active)
            m_active.clear();
        emit closed(path);
        if (Document* untouchedDraft = m_editors.find(path))
            m_editors.discard(untouchedDraft);
    }
    if (const Document* current = m_editors.current())
        activate(current->path());
    if (m_active != before)
        emit activeChanged();
}

void ExperimentTabs::activate(const std::string& file)
{
    m_active = m_workspace.experimentFor(file, m_active);
    if (m_active.empty() || !m_workspace.open(m_active, file))
        return;
    // A file that does not open is reported by the first build.
    const std::vector<std::string> partners = m_active == file ? m_workspace.sourcesOf(file) : std::vector{m_active};
    if (!partners.empty())
        (void)m_editors.open(partners.front(), EditorArea::Tab::Background);
}

Document* ExperimentTabs::documentOf(const std::string& path)
{
    const auto document = m_editors.openOrDraft(path, m_workspace.at(path).baseText, EditorArea::Tab::Background);
    if (!document)
        m_editors.notice()->tell(document.error());
    return document.value_or(nullptr);
}

void ExperimentTabs::edit(const std::string& path, const std::string& text, const QString& gesture)
{
    const QScopedValueRollback editing(m_isEditing, true);
    if (Document* document = documentOf(path))
        document->replaceText(text, gesture);
}

void ExperimentTabs::travel(void (Document::*step)())
{
    const QScopedValueRollback editing(m_isEditing, true);
    if (Document* document = m_editors.find(m_active))
        (document->*step)();
}

void ExperimentTabs::takeDraft(const std::string& path, const std::string& text)
{
    const std::string before = m_workspace.at(path).baseText;
    if (before == text && m_workspace.textOf(path) == text)
        return;
    m_workspace.setDraft(path, text);
    const QScopedValueRollback editing(m_isEditing, true);
    // Only the first draft opens a tab: one that the user closed stays closed.
    if (Document* document = before.empty() ? documentOf(path) : m_editors.find(path))
        document->setDraft(text);
    if (path == m_active)
        emit textChanged();
}

void ExperimentTabs::noteTextChange(const Document* document)
{
    mirror(document);
    if (document->path() == m_active)
        emit textChanged();
    if (m_isEditing)
        return;
    if (!m_active.empty())
        m_workspace.at(m_active).isBeingTyped = document->path() == m_active;
    emit typed();
}

void ExperimentTabs::saveWithSource(const Document* source)
{
    for (Document* document : m_editors.documents())
        if (m_workspace.find(document->path()) && document->isModified() && !document->isUntitled() &&
            m_workspace.uses(document->path(), source->path()))
            m_editors.save(document);
}

void ExperimentTabs::moveWithKernel(const Document* kernel, const std::string& oldPath)
{
    const std::string from = experimentPathFor(oldPath);
    const std::string to = experimentPathFor(kernel->path());
    const Document* rival = m_editors.find(to);
    if (!m_workspace.find(from) || !(isKernelFile(oldPath) || m_workspace.find(from)->kernel == oldPath))
        return;
    if (QFile::exists(to.c_str()) || (rival && rival->isModified()))
        return offerOwnExperiment(kernel, oldPath);
    for (const std::string& path : filesNamedBy(from, m_workspace.textOf(from)).scripts)
        if (Document* script = m_editors.find(path);
            script && script->isUntitled() && !QFile::exists(scriptPathFor(to).c_str()))
            (void)script->saveAs(scriptPathFor(to)); // if that fails, it stays open and unsaved
    const std::string oldText = m_workspace.textOf(from);
    if (m_workspace.draftedFrom(from).empty()) {
        // Text that cannot be moved stays open where it is.
        const auto text = movedExperiment(from, oldText, to, {oldPath, {kernel->path(), kernel->text()}});
        const auto copy = text.and_then(
            [&](const std::string& draft) { return m_editors.openOrDraft(to, draft, EditorArea::Tab::Background); });
        if (!copy)
            return;
        (*copy)->setDraft(*text);
        if (!m_editors.save(*copy))
            return;
        if (Document* original = m_editors.find(from); original && original != *copy)
            m_editors.discard(original);
    }
    if (from == m_active && from != to && kernel == m_editors.current())
        m_workspace.move(from, oldText, to, kernel->path());
}

/// Where a kernel has been saved beside another's experiment, which is never replaced unasked.
void ExperimentTabs::offerOwnExperiment(const Document* kernel, const std::string& oldPath)
{
    const std::string from = experimentPathFor(oldPath);
    const std::string to = experimentPathFor(kernel->path());
    const auto own = movedExperiment(from, m_workspace.textOf(from), to, {oldPath, {kernel->path(), kernel->text()}});
    if (from == to || !own)
        return;
    const auto replace = [this, to, text = *own] {
        if (const Result<Document*> experiment = m_editors.open(to, EditorArea::Tab::Background))
            (*experiment)->replaceText(text);
    };
    m_editors.notice()->tell(
        Severity::Warning, tr("%1 was there already, and is now this kernel's experiment.").arg(fileNameOf(to).c_str()),
        {{tr("Use Mine Instead"), replace}});
}

/// A script that is saved under another name stays the experiment's.
void ExperimentTabs::followScript(const Document* script, const std::string& oldPath)
{
    const std::string text = m_workspace.textOf(m_active);
    if (std::ranges::count(filesNamedBy(m_active, text).scripts, oldPath) > 0)
        if (const auto moved = movedExperiment(m_active, text, m_active, {oldPath, {script->path()}}))
            edit(m_active, *moved);
}

/// An experiment that is saved in another folder still names the same files.
void ExperimentTabs::keepPathsTrue(Document* experiment, const std::string& oldPath)
{
    if (!isExperimentFile(oldPath) || !isExperimentFile(experiment->path()) ||
        folderOf(oldPath) == Document::untitledFolder())
        return;
    const std::string oldText = experiment->text();
    if (const auto text = movedExperiment(oldPath, oldText, experiment->path()); text && *text != oldText) {
        experiment->replaceText(*text);
        m_editors.save(experiment);
    }
    if (oldPath == m_active && experiment == m_editors.current())
        m_workspace.move(oldPath, oldText, experiment->path(), {});
}

} // namespace clyde
