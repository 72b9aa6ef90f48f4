#include "gui/shell/experiment_tabs.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "plan/draft.h"
#include "plan/experiment_paths.h"
#include "workflows/run.h"

#include <QFile>
#include <QScopedValueRollback>

namespace clyde {
namespace {

bool isKernelFile(const std::string& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".cl" || extension == ".ocl" || extension == ".opencl";
}

bool isOnDisk(const std::string& path)
{
    return QFile::exists(QString::fromStdString(path));
}

} // namespace

ExperimentTabs::ExperimentTabs(EditorArea& editors, QObject* parent) : QObject(parent), m_editors(editors)
{
    // Following may open and close tabs, which must not happen in the middle of a change of tabs.
    const auto followSoon = [this] {
        QMetaObject::invokeMethod(this, &ExperimentTabs::followTabs, Qt::QueuedConnection);
    };
    connect(&editors, &EditorArea::currentChanged, this, followSoon);
    connect(&editors, &EditorArea::documentClosed, this, followSoon);
    connect(&editors, &EditorArea::documentRenamed, this, followSoon);
    connect(&editors, &EditorArea::documentRenamed, this, &ExperimentTabs::moveWithKernel);
    connect(&editors, &EditorArea::documentRenamed, this, &ExperimentTabs::keepPathsTrue);
    connect(&editors, &EditorArea::documentSaved, this, &ExperimentTabs::saveWithSource);
    connect(&editors, &EditorArea::textChanged, this, &ExperimentTabs::noteTextChange);
}

void ExperimentTabs::followTabs()
{
    const std::string before = m_active;
    dropUnused();
    if (const Document* current = m_editors.current())
        activate(experimentFor(current->path()), current->path());
    if (m_active != before)
        emit activeChanged();
}

const std::vector<std::string>& ExperimentTabs::sourcesOf(const std::string& path) const
{
    Sources& known = m_sources[path];
    if (std::string text = textOf(path); text != known.text) {
        known.paths = filesNamedBy(path, text).sources;
        known.text = std::move(text);
    }
    return known.paths;
}

std::string ExperimentTabs::experimentFor(const std::string& file) const
{
    if (isExperimentFile(file))
        return file;
    if (!m_active.empty() && uses(m_active, file))
        return m_active;
    const std::string own = experimentPathFor(file);
    if (isKernelFile(file) && (m_editors.find(own) || isOnDisk(own)))
        return own;
    for (const Document* document : m_editors.documents())
        if (isExperimentFile(document->path()) && uses(document->path(), file))
            return document->path();
    return isKernelFile(file) ? own : m_active;
}

bool ExperimentTabs::uses(const std::string& path, const std::string& file) const
{
    const auto entry = m_entries.find(path);
    if (entry != m_entries.end() && (entry->second.kernel == file || entry->second.files.contains(file)))
        return true;
    return std::ranges::count(sourcesOf(path), file) > 0;
}

void ExperimentTabs::activate(const std::string& path, const std::string& file)
{
    m_active = path;
    if (path.empty())
        return;
    const auto [entry, isNew] = m_entries.try_emplace(path);
    if (isKernelFile(file) && path == experimentPathFor(file))
        entry->second.kernel = file;
    if (!isNew)
        return;
    // A file that does not open is reported by the first build.
    const auto openBehind = [this](const std::string& other) {
        (void)m_editors.open(other, EditorArea::Tab::Background);
    };
    if (path != file)
        return openBehind(path);
    const std::vector<std::string> sources = sourcesOf(path);
    if (!sources.empty())
        openBehind(sources.front());
}

bool ExperimentTabs::isInUse(const std::string& path) const
{
    if (const std::string kernel = draftedFrom(path); !kernel.empty())
        return m_editors.find(kernel) != nullptr;
    const auto isItsSource = [&](const Document* document) { return uses(path, document->path()); };
    return m_editors.find(path) || (isOnDisk(path) && std::ranges::any_of(m_editors.documents(), isItsSource));
}

void ExperimentTabs::dropUnused()
{
    std::vector<std::string> unused;
    for (const auto& [path, entry] : m_entries)
        if (!isInUse(path))
            unused.push_back(path);
    for (const std::string& path : unused) {
        m_entries.erase(path);
        m_sources.erase(path);
        if (path == m_active)
            m_active.clear();
        if (Document* untouchedDraft = m_editors.find(path))
            m_editors.discard(untouchedDraft);
        emit closed(path);
    }
}

std::string ExperimentTabs::textOf(const std::string& path) const
{
    if (const Document* document = m_editors.find(path))
        return document->text();
    const auto entry = m_entries.find(path);
    return readText(path, {}).value_or(entry == m_entries.end() ? "" : entry->second.draft);
}

std::string ExperimentTabs::draftedFrom(const std::string& path) const
{
    const auto entry = m_entries.find(path);
    const Document* document = m_editors.find(path);
    return entry == m_entries.end() || (document && document->isModified()) || isOnDisk(path) ? ""
                                                                                              : entry->second.kernel;
}

bool ExperimentTabs::isBeingTyped(const std::string& path) const
{
    return m_entries.at(path).wasTypedLast;
}

Document* ExperimentTabs::documentOf(const std::string& path)
{
    const auto document = m_editors.openOrDraft(path, m_entries.at(path).draft, EditorArea::Tab::Background);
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

void ExperimentTabs::undo(const std::string& path)
{
    const QScopedValueRollback editing(m_isEditing, true);
    if (Document* document = m_editors.find(path))
        document->undo();
}

void ExperimentTabs::redo(const std::string& path)
{
    const QScopedValueRollback editing(m_isEditing, true);
    if (Document* document = m_editors.find(path))
        document->redo();
}

void ExperimentTabs::takeDraft(const std::string& path, const std::string& text)
{
    const std::string before = std::exchange(m_entries.at(path).draft, text);
    if (before == text && textOf(path) == text)
        return;
    const QScopedValueRollback editing(m_isEditing, true);
    // Only the first draft opens a tab: one that the user closed stays closed.
    if (Document* document = before.empty() ? documentOf(path) : m_editors.find(path))
        document->setDraft(text);
    emit textChanged(path);
}

void ExperimentTabs::noteFiles(const std::string& path, const std::vector<const SourceFile*>& files)
{
    if (files.empty())
        return;
    std::set<std::string>& known = m_entries.at(path).files;
    known.clear();
    for (const SourceFile* file : files)
        known.insert(file->path);
}

void ExperimentTabs::noteTextChange(const Document* document)
{
    if (m_entries.contains(document->path()))
        emit textChanged(document->path());
    if (m_isEditing)
        return;
    if (const auto entry = m_entries.find(m_active); entry != m_entries.end())
        entry->second.wasTypedLast = document->path() == m_active;
    emit typed(document->path());
}

void ExperimentTabs::saveWithSource(const Document* source)
{
    for (Document* document : m_editors.documents())
        if (m_entries.contains(document->path()) && document->isModified() && !document->isUntitled() &&
            uses(document->path(), source->path()))
            m_editors.save(document);
}

void ExperimentTabs::moveWithKernel(const Document* kernel, const std::string& oldPath)
{
    const std::string from = experimentPathFor(oldPath);
    const std::string to = experimentPathFor(kernel->path());
    const Document* rival = m_editors.find(to);
    if (!isKernelFile(oldPath) || !m_entries.contains(from) || isOnDisk(to) || (rival && rival->isModified()))
        return;
    const std::string oldText = textOf(from);
    if (draftedFrom(from).empty()) {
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
        emit moved(from, to, oldText);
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
        emit moved(oldPath, experiment->path(), oldText);
}

} // namespace clyde
