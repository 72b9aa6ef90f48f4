#pragma once

#include <QFrame>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace clyde {

/// A field over a list that typing narrows. Enter or a click picks a row. It deletes itself on closing.
class FilterPopup : public QFrame {
    Q_OBJECT

protected:
    /// It has three columns, and lies over the top of `over`.
    FilterPopup(QWidget* over, const QString& fieldName, const QString& listName);

    QLineEdit& field() const { return *m_field; }
    QTreeWidget& list() const { return *m_list; }
    void popUp(int height);

    /// Adds the rows for `filter` to the empty list.
    virtual void fill(const QString& filter) = 0;
    /// Called once the popup has closed.
    virtual void pick(const QTreeWidgetItem& row) = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refill();
    void pickCurrent();

    QLineEdit* m_field;
    QTreeWidget* m_list;
};

} // namespace clyde
