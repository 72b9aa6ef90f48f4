// The part of EditorArea that arranges and labels tabs.

#include "experiment/paths.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/presentation.h"
#include "gui/theme/empty_state.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace clyde {
namespace {

std::optional<Severity> worstSeverityOf(std::initializer_list<const Document*> documents)
{
    std::optional<Severity> worst;
    for (const Document* document : documents)
        if (const auto severity = document ? document->editor()->markers()->worstSeverity() : std::nullopt)
            worst = std::min(*severity, worst.value_or(*severity));
    return worst;
}

bool isKernelOf(const Document* kernel, const Document* experiment)
{
    return isKernelFile(kernel->path()) && experimentPathFor(kernel->path()) == experiment->path();
}

} // namespace

std::vector<Document*> EditorArea::documents() const
{
    std::vector<Document*> all;
    for (const QTabWidget* group : m_groups)
        for (int i = 0; i < group->count(); ++i) {
            all.push_back(static_cast<Document*>(group->widget(i)));
            // Two that share a tab change places in labelTab(), but keep their order here.
            if (i > 0 && isKernelOf(all.back(), all[all.size() - 2]))
                std::swap(all.back(), all[all.size() - 2]);
        }
    return all;
}

QTabWidget* EditorArea::addGroup()
{
    auto* group = new QTabWidget;
    group->setDocumentMode(true);
    group->setTabsClosable(true);
    group->setMovable(true);
    group->setIconSize({14, 14});
    group->tabBar()->setAccessibleName(tr("Open files"));
    auto* partner = new QToolButton;
    partner->setObjectName("showPartner");
    partner->setAutoRaise(true);
    partner->setFocusPolicy(Qt::NoFocus);
    partner->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    partner->setToolTip(tr("A kernel and its experiment share a tab. Alt+O shows the other, and Ctrl+\\ both."));
    group->setCornerWidget(partner);
    m_splitter->addWidget(group);
    connect(partner, &QToolButton::clicked, this,
            [this, group] { setCurrent(partnerOf(static_cast<Document*>(group->currentWidget()))); });
    connect(group, &QTabWidget::currentChanged, this, [this, group] {
        m_tabs = group;
        noteCurrent();
    });
    connect(group, &QTabWidget::tabCloseRequested, this,
            [this, group](int index) { closeTab(static_cast<Document*>(group->widget(index))); });
    return group;
}

QTabWidget* EditorArea::groupOf(const Document* document) const
{
    const auto group =
        std::ranges::find_if(m_groups, [document](const QTabWidget* tabs) { return tabs->indexOf(document) >= 0; });
    return group == m_groups.end() ? nullptr : *group;
}

Document* EditorArea::partnerOf(const Document* document) const
{
    for (Document* other : documents())
        if (isKernelOf(document, other) || isKernelOf(other, document))
            return other;
    return nullptr;
}

Document* EditorArea::sharerOfTab(const Document* document) const
{
    Document* partner = partnerOf(document);
    return partner && groupOf(partner) == groupOf(document) && partnerOf(partner) == document ? partner : nullptr;
}

void EditorArea::moveToGroup(Document* document, QTabWidget* group)
{
    const QSignalBlocker fromUnheard(groupOf(document)), toUnheard(group);
    groupOf(document)->removeTab(groupOf(document)->indexOf(document));
    group->addTab(document, {});
}

void EditorArea::arrangeGroups()
{
    for (Document* document : m_groups[0]->count() == 0 ? documents() : std::vector<Document*>())
        moveToGroup(document, m_groups[0]);
    m_groups[1]->setVisible(m_groups[1]->count() > 0);
    if (m_tabs->count() == 0)
        m_tabs = m_groups[0];
    if (m_tabs->count() == 0)
        m_pages->setCurrentWidget(m_empty);
}

void EditorArea::toggleSplit()
{
    Document* shown = current();
    const bool joins = m_groups[1]->count() > 0;
    if (!joins && documents().size() < 2)
        return m_notice->tell(Severity::Note, tr("Open a second file to see two side by side."));
    Document* partner = partnerOf(shown);
    for (Document* document : documents())
        if (joins ? groupOf(document) == m_groups[1]
                  : document == (partner && isKernelFile(shown->path()) ? partner : shown))
            moveToGroup(document, m_groups[joins ? 0 : 1]);
    arrangeGroups();
    m_splitter->setSizes({width(), width()});
    if (partner && !joins)
        setCurrent(partner);
    setCurrent(shown);
    labelTabs();
}

void EditorArea::followFocus(const QWidget* focus)
{
    for (QTabWidget* group : m_groups)
        if (group != m_tabs && group->count() > 0 && group->isAncestorOf(focus)) {
            m_tabs = group;
            noteCurrent();
        }
}

void EditorArea::labelTabs()
{
    QStringList names;
    for (const Document* document : documents())
        names << document->name();
    for (Document* document : documents())
        labelTab(document, names);
    for (const QTabWidget* group : m_groups) {
        const Document* partner =
            group->count() > 0 ? sharerOfTab(static_cast<Document*>(group->currentWidget())) : nullptr;
        auto* button = static_cast<QToolButton*>(group->cornerWidget());
        button->setVisible(partner != nullptr);
        if (!partner)
            continue;
        const bool isKernel = isKernelFile(partner->path());
        const std::optional<Severity> severity = worstSeverityOf({partner});
        button->setText((isKernel ? tr("Kernel") : tr("Experiment")) + (partner->isModified() ? " *" : ""));
        button->setIcon(severity ? iconOf(*severity) : icon(isKernel ? "code" : "settings"));
    }
}

/// Of two that share a tab, one has it: the one in front, or else the kernel.
void EditorArea::labelTab(Document* document, const QStringList& names)
{
    QTabWidget* group = groupOf(document);
    const Document* sharer = sharerOfTab(document);
    const bool isShown = !sharer || group->currentWidget() == document ||
                         (group->currentWidget() != sharer && isKernelFile(document->path()));
    const QSignalBlocker unheard(group);
    // QTabBar does not scroll while its last tab is hidden.
    if (!isShown && group->indexOf(document) > group->indexOf(sharer))
        group->tabBar()->moveTab(group->indexOf(document), group->indexOf(sharer));
    const int index = group->indexOf(document);
    if (isShown != group->isTabVisible(index))
        group->setTabVisible(index, isShown);

    std::string label = fileNameOf(document->path());
    if (names.count(document->name()) > 1)
        label = fileNameOf(folderOf(document->path())) + '/' + label;
    const bool isModified = document->isModified() || (sharer && sharer->isModified());
    if (const QString text = asLabel(isModified ? label + " *" : label); text != group->tabText(index))
        group->setTabText(index, text);
    const QString path = QString::fromStdString(document->path());
    group->setTabToolTip(index, asRichText(document->isUntitled()     ? tr("Not saved yet")
                                           : document->existsOnDisk() ? path
                                                                      : tr("%1 (not on disk)").arg(path)));
    const std::optional<Severity> severity = worstSeverityOf({document, sharer});
    group->setTabIcon(index,
                      document->hasConflict() || (sharer && sharer->hasConflict()) ? icon("refresh", Colour::Warning)
                      : severity                                                   ? iconOf(*severity)
                                 : icon(isExperimentFile(document->path()) ? "settings" : "code", Colour::Muted));
}

void EditorArea::showNeighbourTab(int step)
{
    if (const std::vector<Document*> all = documents(); !all.empty())
        setCurrent(all[(std::ranges::find(all, current()) - all.begin() + step + std::ssize(all)) % all.size()]);
}

} // namespace clyde
