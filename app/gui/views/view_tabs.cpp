#include "gui/views/view_tabs.h"

#include "gui/theme/icons.h"

#include <QStyle>

namespace clyde {

ViewTabs::ViewTabs()
{
    setAccessibleName(tr("View"));
    setDrawBase(false);
    setExpanding(false);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QTabBar::currentChanged, this, [this](int index) { emit chosen(m_tabs[index].id); });
}

void ViewTabs::setTabs(const QList<Tab>& tabs, int currentId)
{
    const QSignalBlocker blocker(this);
    if (tabs != m_tabs) {
        m_tabs = tabs;
        while (count() > 0)
            removeTab(0);
        for (const Tab& tab : tabs) {
            const int index = addTab(tab.name);
            setTabToolTip(index, tab.name);
            setAccessibleTabName(index, tab.name);
        }
    }
    for (int i = 0; i < count(); ++i)
        if (m_tabs[i].id == currentId)
            setCurrentIndex(i);
    label();
}

void ViewTabs::resizeEvent(QResizeEvent* event)
{
    QTabBar::resizeEvent(event);
    label();
}

void ViewTabs::label()
{
    int needed = 0;
    for (const Tab& tab : m_tabs)
        needed += fontMetrics().horizontalAdvance(tab.name) +
                  style()->pixelMetric(QStyle::PM_TabBarTabHSpace, nullptr, this) + 2;
    for (int i = 0; i < m_tabs.size(); ++i) {
        const bool named = needed <= width() || i == currentIndex();
        if (named == tabText(i).isEmpty()) {
            setTabText(i, named ? m_tabs[i].name : QString());
            setTabIcon(i, named ? QIcon() : icon(m_tabs[i].iconName));
        }
    }
}

} // namespace clyde
