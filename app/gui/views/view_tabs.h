#pragma once

#include <QTabBar>

namespace clyde {

/// Tabs for the views that suit a buffer. Where their names do not fit, all but the current one show an icon.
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
    QSize minimumSizeHint() const override { return {80, sizeHint().height()}; }

signals:
    void chosen(int id);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void label();

    QList<Tab> m_tabs;
};

} // namespace clyde
