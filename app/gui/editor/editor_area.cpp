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

#include <QApplication>
#include <QSplitter>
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
    : QWidget(parent), m_pages(new QStackedWidget), m_splitter(new QSplitter), m_groups{addGroup(), addGroup()},
      m_tabs(m_groups[0]),
      m_empty(new EmptyState("code", tr("No file is open"), tr("Start a new kernel, open one, or drop a file here."))),
      m_notice(new NoticeBar), m_findBar(new FindBar(this)), m_tracker(new DiagnosticTracker(this)),
      m_watcher(new DiskWatcher([this] { return documents(); }, this)),
      m_recovery(new Recovery([this] { return documents(); }, this)), m_actions(std::make_unique<EditorActions>(this)),
      m_zoom(usableZoom(QSettings().value(zoomKey).toInt()))
{
    m_empty->addButton(m_actions->newFile);
    m_empty->addButton(m_actions->open);
    m_splitter->setChildrenCollapsible(false);
    m_groups[1]->hide();
    for (const QTabWidget* group : m_groups)
        group->tabBar()->installEventFilter(this);
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_splitter);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notice);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_findBar);
    setAcceptDrops(true);

    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, const QWidget* focus) { followFocus(focus); });
    connect(m_recovery, &Recovery::failureChanged, this, &EditorArea::tellOfRecovery);
}

EditorArea::~EditorArea()
{
    m_recovery->flush();
    qApp->disconnect(this);
    for (const QTabWidget* group : m_groups) {
        group->disconnect(this);
        group->tabBar()->removeEventFilter(this);
    }
    delete m_pages;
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
    (m_tabs = groupOf(document))->setCurrentWidget(document);
    noteCurrent();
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
        const Document* partner = partnerOf(document);
        QTabWidget* group = partner ? groupOf(partner) : m_tabs;
        const QSignalBlocker announceLater(group);
        group->insertTab(partner ? group->indexOf(partner) + 1 : -1, document, {});
    }
    m_pages->setCurrentWidget(m_splitter);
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
        for (QAction* action : std::as_const(m_contextActions))
            if (action->isEnabled())
                menu.addAction(action);
        menu.addSeparator();
        menu.addActions(editor->actions());
        m_actions->fillEditMenu(&menu);
        menu.exec(position);
    });
    connect(editor->markers(), &MarkerLayer::changed, this, &EditorArea::labelTabs);
    connect(editor->markers(), &MarkerLayer::fixChosen, this, &EditorArea::applyFix);
}

void EditorArea::discard(Document* document)
{
    QTabWidget* group = groupOf(document);
    if (!group)
        return;
    document->disconnect(this);
    m_tracker->remove(document);
    {
        const QSignalBlocker announceLater(group);
        group->removeTab(group->indexOf(document));
    }
    arrangeGroups();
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
    labelTabs();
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
    for (const QTabWidget* group : m_groups) {
        if (event->type() != QEvent::MouseButtonRelease || watched != group->tabBar())
            continue;
        const auto* mouse = static_cast<QMouseEvent*>(event);
        if (const int index = group->tabBar()->tabAt(mouse->pos()); index >= 0 && mouse->button() == Qt::MiddleButton)
            closeTab(static_cast<Document*>(group->widget(index)));
    }
    return false;
}

} // namespace clyde
