#include "gui/views/view_tabs.h"

#include "gui/theme/icons.h"

#include <QStyle>

namespace clyde {

ViewTabs::ViewTabs()
{
    setAccessibleName(tr("View"));
    setDrawBase(false);
    setExpanding(false);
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

int ViewTabs::widthOfTab(int contents) const
{
    return contents + style()->pixelMetric(QStyle::PM_TabBarTabHSpace, nullptr, this) + 4;
}

QSize ViewTabs::minimumSizeHint() const
{
    return {count() * widthOfTab(iconSize().width()), QTabBar::sizeHint().height()};
}

QSize ViewTabs::sizeHint() const
{
    return minimumSizeHint() + QSize(4 * fontMetrics().height(), 0);
}

void ViewTabs::label()
{
    const auto widthNamed = [this](const Tab& tab) { return widthOfTab(fontMetrics().horizontalAdvance(tab.name)); };
    int forAll = 0;
    for (const Tab& tab : std::as_const(m_tabs))
        forAll += widthNamed(tab);
    for (int i = 0; i < m_tabs.size(); ++i) {
        const int forOne = (count() - 1) * widthOfTab(iconSize().width()) + widthNamed(m_tabs[i]);
        const bool named = forAll <= width() || (i == currentIndex() && forOne <= width());
        if (named == tabText(i).isEmpty()) {
            setTabText(i, named ? m_tabs[i].name : QString());
            setTabIcon(i, named ? QIcon() : icon(m_tabs[i].iconName));
        }
    }
}

} // namespace clyde
