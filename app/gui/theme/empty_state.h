#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace clyde {

/// What a panel shows while it has nothing else: why, and what to do next. All text is plain.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    EmptyState(const QString& iconName, const QString& title, const QString& hint, QWidget* parent = nullptr);

    void setContent(const QString& iconName, const QString& title, const QString& hint);
    QString title() const;
    QString hint() const;
    QPushButton* addButton(const QString& text);
    /// A button that triggers `action`.
    QPushButton* addButton(QAction* action);

    QSize minimumSizeHint() const override { return {120, 60}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showIcon();

    QString m_iconName;
    QLabel* m_icon;
    QLabel* m_title;
    QLabel* m_hint;
    QBoxLayout* m_buttons;
};

} // namespace clyde
