#include "gui/shell/dock_layout.h"

#include <QAction>
#include <QBoxLayout>
#include <QChildEvent>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QScreen>
#include <QSettings>
#include <QTabBar>

#include <algorithm>
#include <map>

namespace clyde {
namespace {

constexpr auto geometryKey = "window/geometry";
constexpr auto layoutKey = "window/layout";
constexpr QSize firstWindowSize(1600, 1000);

QWidget* makeBlankTitleBar()
{
    auto* blank = new QWidget;
    // Without a layout its size hint would be invalid, not zero.
    (new QHBoxLayout(blank))->setContentsMargins({});
    return blank;
}

Qt::DockWidgetArea areaOf(DockLayout::Place place)
{
    if (place == DockLayout::Place::Left)
        return Qt::LeftDockWidgetArea;
    return place == DockLayout::Place::Bottom ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea;
}

/// The control that last had the keyboard, or else the first.
void focusPanel(QWidget* panel)
{
    for (QWidget* widget : QWidgetList{panel->focusWidget()} + panel->findChildren<QWidget*>())
        if (widget && widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus)) {
            widget->activateWindow();
            widget->window()->setAttribute(Qt::WA_KeyboardFocusChange);
            widget->setFocus(Qt::ShortcutFocusReason);
            return;
        }
}

} // namespace

DockLayout::DockLayout(QMainWindow& window) : m_window(window), m_rearrange(new QAction(tr("Re&arrange Panels"), this))
{
    m_rearrange->setCheckable(true);
    connect(m_rearrange, &QAction::toggled, this, &DockLayout::fitTitleBars);
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.installEventFilter(this);
}

/// The window makes its tab bars as it needs them.
bool DockLayout::eventFilter(QObject*, QEvent* event)
{
    if (event->type() != QEvent::ChildPolished)
        return false;
    if (auto* tabs = qobject_cast<QTabBar*>(static_cast<QChildEvent*>(event)->child())) {
        tabs->setAccessibleName(tr("Panels"));
        tabs->setElideMode(Qt::ElideNone);
    }
    return false;
}

QDockWidget* DockLayout::add(const QString& name, const QString& title, QWidget* panel, Place place, bool shown)
{
    auto* dock = new QDockWidget(title, &m_window);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setAutoFillBackground(true); // the window leaves old tab bars behind its docks
    m_entries.push_back({dock, place, shown});
    connect(dock, &QDockWidget::visibilityChanged, this, [this, panel](bool visible) {
        if (visible)
            m_inFront.insert(panel);
        else
            m_inFront.erase(panel);
    });
    connect(dock, &QDockWidget::dockLocationChanged, this, &DockLayout::fitTitleBars, Qt::QueuedConnection);
    connect(dock->toggleViewAction(), &QAction::toggled, this, &DockLayout::fitTitleBars, Qt::QueuedConnection);

    auto* action = new QAction(title, this);
    if (m_entries.size() < 10)
        action->setShortcut(QKeySequence(QString("Alt+%1").arg(m_entries.size())));
    connect(action, &QAction::triggered, this, [this, panel] {
        reveal(panel);
        focusPanel(panel->parentWidget());
    });
    m_actions.append(action);
    return dock;
}

bool DockLayout::isCovered(const QWidget* control) const
{
    return std::ranges::any_of(m_entries, [&](const Entry& entry) {
        return entry.dock->isAncestorOf(control) && !isInFront(entry.dock->widget());
    });
}

void DockLayout::fillMenu(QMenu* menu)
{
    menu->addActions(m_actions);
    menu->addSeparator();
    menu->addAction(m_rearrange);
    menu->addAction(tr("Reset &Layout"), this, &DockLayout::reset)->setObjectName("resetLayout");
}

/// A tab already names its panel, so the title bar that drags the panel shows only while the user rearranges.
void DockLayout::fitTitleBars()
{
    const auto isOpen = [](const QDockWidget* dock) { return !dock->isHidden() && !dock->isFloating(); };
    for (const Entry& entry : m_entries) {
        QWidget* blank = entry.dock->titleBarWidget();
        const bool wantsBlank = !m_rearrange->isChecked() && !entry.dock->isFloating() &&
                                std::ranges::any_of(m_window.tabifiedDockWidgets(entry.dock), isOpen);
        if (wantsBlank != (blank != nullptr)) {
            entry.dock->setTitleBarWidget(wantsBlank ? makeBlankTitleBar() : nullptr);
            delete blank;
        }
    }
}

void DockLayout::reveal(const QWidget* panel)
{
    panel->parentWidget()->show();
    panel->parentWidget()->raise();
}

void DockLayout::openBehind(const QWidget* panel)
{
    const std::set<const QWidget*> inFront = m_inFront;
    panel->parentWidget()->show();
    for (const QWidget* front : inFront)
        front->parentWidget()->raise();
}

void DockLayout::conceal(const QWidget* panel)
{
    panel->parentWidget()->hide();
}

void DockLayout::restore()
{
    const QSettings settings;
    if (!m_window.restoreGeometry(settings.value(geometryKey).toByteArray())) {
        const QSize screen = m_window.screen()->availableSize();
        m_window.resize(firstWindowSize.boundedTo(screen));
        if (m_window.size() != firstWindowSize)
            m_window.setWindowState(Qt::WindowMaximized);
    }
    reset();
    m_window.restoreState(settings.value(layoutKey).toByteArray());
    for (const Entry& entry : m_entries)
        if (!entry.shown)
            entry.dock->hide();
    fitTitleBars();
}

void DockLayout::save() const
{
    QSettings settings;
    settings.setValue(geometryKey, m_window.saveGeometry());
    settings.setValue(layoutKey, m_window.saveState());
}

void DockLayout::reset()
{
    std::map<Place, QDockWidget*> first;
    for (const auto& [dock, place, shown] : m_entries) {
        dock->setFloating(false);
        m_window.addDockWidget(areaOf(place), dock);
        if (QDockWidget* front = first.emplace(place, dock).first->second; front != dock)
            m_window.tabifyDockWidget(front, dock);
        dock->setVisible(shown);
    }
    for (const auto& [place, dock] : first)
        dock->raise();
    const int height = m_window.height();
    m_window.resizeDocks({first[Place::UpperRight]}, {m_window.width() * 45 / 100}, Qt::Horizontal);
    m_window.resizeDocks({first[Place::UpperRight], first[Place::LowerRight], first[Place::Bottom]},
                         {height * 39 / 100, height * 51 / 100, height * 30 / 100}, Qt::Vertical);
}

} // namespace clyde
