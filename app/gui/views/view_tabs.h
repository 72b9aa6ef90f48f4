#pragma once

#include <QTabBar>

namespace clyde {

/// Tabs for the views that suit a buffer. Where their names do not fit, all but the current one show an icon,
/// and at last that one too.
class ViewTabs : public QTabBar {
    Q_OBJECT

public:
    struct Tab {
        int id = 0;
        QString name;
        QString iconName;

        bool operator==(const Tab&) const = default;
    };

    ViewTabs();

    void setTabs(const QList<Tab>& tabs, int currentId);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void chosen(int id);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    int widthOfTab(int contents) const;
    void label();

    QList<Tab> m_tabs;
};

} // namespace clyde
