#include "gui/widgets/controls.h"

namespace clyde {

QLabel* makeLabel(const char* name, const QMargins& margins)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setContentsMargins(margins);
    return label;
}

QTabBar* makeTabBar(const char* name, const QString& accessibleName, const QStringList& titles)
{
    auto* tabs = new QTabBar;
    tabs->setObjectName(name);
    tabs->setAccessibleName(accessibleName);
    tabs->setExpanding(false);
    tabs->setDrawBase(false);
    for (const QString& title : titles)
        tabs->addTab(title);
    return tabs;
}

ProgressBar::ProgressBar(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setTextVisible(false);
}

void ProgressBar::setFraction(double fraction)
{
    constexpr int steps = 1000;
    setMaximum(fraction <= 0 ? 0 : steps);
    setValue(static_cast<int>(fraction * steps));
}

} // namespace clyde
