#include "gui/editor/editor_area.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/diagnostic_tracker.h"
#include "gui/editor/disk_watcher.h"
#include "gui/editor/find_bar.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/presentation.h"
#include "gui/editor/recovery.h"
#include "gui/theme/empty_state.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QInputDialog>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

#include <algorithm>

namespace clyde {
namespace {

const char* const zoomKey = "editor/zoom";

int usableZoom(int points)
{
    return std::clamp(points, -4, 30);
}

bool holdsFiles(const QDropEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    return std::ranges::any_of(urls, &QUrl::isLocalFile);
}

} // namespace

EditorArea::EditorArea(QWidget* parent)
    : QWidget(parent), m_pages(new QStackedWidget), m_tabs(new QTabWidget),
      m_empty(new EmptyState("code", tr("No file is open"), tr("Start a new kernel, open one, or drop a file here."))),
      m_notice(new NoticeBar), m_findBar(new FindBar(this)), m_tracker(new DiagnosticTracker(this)),
      m_watcher(new DiskWatcher([this] { return documents(); }, this)),
      m_recovery(new Recovery([this] { return documents(); }, this)), m_actions(std::make_unique<EditorActions>(this)),
      m_zoom(usableZoom(QSettings().value(zoomKey).toInt()))
{
    m_empty->addButton(m_actions->newFile);
    m_empty->addButton(m_actions->open);
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_tabs->setIconSize({14, 14});
    m_tabs->tabBar()->setAccessibleName(tr("Open files"));
    m_tabs->tabBar()->installEventFilter(this);
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_tabs);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notice);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_findBar);
    setAcceptDrops(true);

    connect(m_tabs, &QTabWidget::currentChanged, this, &EditorArea::noteCurrent);
    connect(m_tabs, &QTabWidget::tabCloseRequested, this, [this](int index) { closeDocument(documents()[index]); });
    connect(m_recovery, &Recovery::failureChanged, this, &EditorArea::tellOfRecovery);
}

EditorArea::~EditorArea()
{
    m_recovery->flush();
    m_tabs->disconnect(this);
    m_tabs->tabBar()->removeEventFilter(this);
    delete m_pages;
}

std::vector<Document*> EditorArea::documents() const
{
    std::vector<Document*> all(m_tabs->count());
    for (int i = 0; i < m_tabs->count(); ++i)
        all[i] = static_cast<Document*>(m_tabs->widget(i));
    return all;
}

Document* EditorArea::current() const
{
    return static_cast<Document*>(m_tabs->currentWidget());
}

Document* EditorArea::find(const std::string& path) const
{
    const std::vector<Document*> all = documents();
    const auto found = std::ranges::find(all, absolutePath(path), &Document::path);
    return found == all.end() ? nullptr : *found;
}

void EditorArea::setCurrent(Document* document)
{
    m_tabs->setCurrentWidget(document);
    document->setFocus();
}

Document* EditorArea::add(const std::string& path, const std::optional<std::string>& diskBytes, std::string_view draft,
                          Tab tab)
{
    auto* document = new Document(absolutePath(path), diskBytes);
    if (!diskBytes)
        document->setDraft(draft);
    document->editor()->setZoom(m_zoom);
    m_tracker->add(document);
    connectDocument(document);
    {
        const QSignalBlocker announceLater(m_tabs);
        m_tabs->addTab(document, {});
    }
    m_pages->setCurrentWidget(m_tabs);
    labelTabs();
    m_watcher->refresh();
    emit documentOpened(document);
    if (tab == Tab::Front)
        setCurrent(document);
    noteCurrent();
    return document;
}

void EditorArea::connectDocument(Document* document)
{
    CodeEditor* editor = document->editor();
    editor->viewport()->installEventFilter(this);
    connect(document, &Document::textChanged, this, [this, document] {
        m_recovery->schedule();
        emit textChanged(document);
    });
    connect(document, &Document::stateChanged, this, [this, document] {
        m_recovery->schedule();
        labelTabs();
        emit modifiedChanged(document);
    });
    connect(document, &Document::saved, this, [this, document] {
        m_watcher->refresh();
        emit documentSaved(document);
    });
    connect(document, &Document::saveAsked, this, [this, document] { save(document); });
    connect(document, &Document::renamed, this,
            [this, document](const std::string& oldPath) { emit documentRenamed(document, oldPath); });
    connect(editor, &CodeEditor::caretMoved, this, &EditorArea::reportCaret);
    connect(editor, &CodeEditor::zoomRequested, this, [this](int steps) { setZoom(m_zoom + steps); });
    connect(editor, &CodeEditor::contextMenuRequested, this, [this, editor](const QPoint& position) {
        QMenu menu(this);
        menu.addActions(editor->actions());
        m_actions->fillEditMenu(&menu);
        menu.exec(position);
    });
    connect(editor->markers(), &MarkerLayer::changed, this, &EditorArea::labelTabs);
    connect(editor->markers(), &MarkerLayer::fixChosen, this, &EditorArea::applyFix);
}

void EditorArea::discard(Document* document)
{
    const int index = m_tabs->indexOf(document);
    if (index < 0)
        return;
    document->disconnect(this);
    m_tracker->remove(document);
    {
        const QSignalBlocker announceLater(m_tabs);
        m_tabs->removeTab(index);
    }
    if (m_tabs->count() == 0)
        m_pages->setCurrentWidget(m_empty);
    labelTabs();
    m_watcher->refresh();
    m_recovery->schedule();
    emit documentClosed(document);
    noteCurrent();
    document->deleteLater();
}

void EditorArea::noteCurrent()
{
    Document* document = current();
    if (std::exchange(m_announced, document) == document)
        return;
    setFocusProxy(document);
    m_findBar->setEditor(document ? document->editor() : nullptr);
    emit currentChanged(document);
    reportCaret();
}

void EditorArea::reportCaret()
{
    if (const Document* document = current()) {
        const SourceLocation caret = document->editor()->locationOf(document->editor()->caret());
        emit caretMoved(caret.line, caret.column);
    }
}

void EditorArea::labelTabs()
{
    const std::vector<Document*> all = documents();
    QStringList names;
    for (const Document* document : all)
        names << document->name();
    for (int i = 0; i < m_tabs->count(); ++i) {
        const Document* document = all[i];
        std::string label = fileNameOf(document->path());
        if (names.count(names[i]) > 1)
            label = fileNameOf(folderOf(document->path())) + '/' + label;
        if (const QString text = asLabel(document->isModified() ? label + " *" : label); text != m_tabs->tabText(i))
            m_tabs->setTabText(i, text);

        const QString path = QString::fromStdString(document->path());
        m_tabs->setTabToolTip(i, asRichText(document->isUntitled()     ? tr("Not saved yet")
                                            : document->existsOnDisk() ? path
                                                                       : tr("%1 (not on disk)").arg(path)));
        const std::optional<Severity> severity = document->editor()->markers()->worstSeverity();
        const bool isExperiment = document->editor()->language() == CodeEditor::Language::Toml;
        m_tabs->setTabIcon(i, document->hasConflict() ? icon("refresh", Colour::Warning)
                              : severity              ? iconOf(*severity)
                                                      : icon(isExperiment ? "settings" : "code", Colour::Muted));
    }
}

void EditorArea::showNeighbourTab(int step)
{
    if (const int count = m_tabs->count(); count > 0)
        setCurrent(documents()[(m_tabs->currentIndex() + step + count) % count]);
}

TextOverlay EditorArea::overlay() const
{
    TextOverlay texts;
    for (const Document* document : documents())
        if (document->isModified() || !document->existsOnDisk())
            texts[document->path()] = document->text();
    return texts;
}

std::uint64_t EditorArea::revision() const
{
    return m_tracker->revision();
}

void EditorArea::setZoom(int points)
{
    m_zoom = usableZoom(points);
    QSettings().setValue(zoomKey, m_zoom);
    for (const Document* document : documents())
        document->editor()->setZoom(m_zoom);
}

void EditorArea::promptGoToLine()
{
    const QString label = tr("Line, or line:column (1 to %L1)").arg(current()->editor()->lineCount());
    const QStringList parts = QInputDialog::getText(this, tr("Go to Line"), label).split(':');
    if (const int line = parts.value(0).toInt(); line > 0 && current())
        showLocation({current()->path(), line, parts.value(1).toInt()});
}

void EditorArea::dragEnterEvent(QDragEnterEvent* event)
{
    if (holdsFiles(event)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void EditorArea::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            openForUser(url.toLocalFile().toStdString());
}

bool EditorArea::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::DragEnter || event->type() == QEvent::DragMove || event->type() == QEvent::Drop) {
        auto* drop = static_cast<QDropEvent*>(event);
        if (!holdsFiles(drop))
            return false;
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        if (event->type() == QEvent::Drop)
            dropEvent(drop);
        return true;
    }
    if (event->type() == QEvent::MouseButtonRelease && watched == m_tabs->tabBar()) {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        if (const int index = m_tabs->tabBar()->tabAt(mouse->pos()); index >= 0 && mouse->button() == Qt::MiddleButton)
            closeDocument(documents()[index]);
    }
    return false;
}

} // namespace clyde
