#pragma once

#include "gui/models/buffer_table_model.h"

#include <QTableView>

class QBoxLayout;
class QScrollBar;

namespace clyde {

/// A table that scrolls over all of an array by moving its model's window.
class BufferTable : public QTableView {
    Q_OBJECT

public:
    /// Adds the table and its scroll bar to `row`.
    explicit BufferTable(QBoxLayout& row);

    BufferTableModel& elements() const { return *m_model; }
    /// With `keepPlace`, the same elements stay in view.
    void setContents(BufferTableModel::Contents contents, bool keepPlace);
    void goTo(std::uint64_t element, std::size_t column = 0);
    std::uint64_t topElement() const;
    std::optional<std::uint64_t> currentElement() const;

    /// Adds to the context menu an action whose keys work here, even where the window has another use for them.
    QAction* addCommand(const QString& iconName, const QString& text, const QList<QKeySequence>& keys,
                        const std::function<void()>& work);
    void paste(const QString& text);

signals:
    void said(const QString& message);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;

private:
    bool selectsTooMuch() const;
    void copy();
    QAction* commandFor(const QKeyEvent& event) const;
    void scrollToElement(std::uint64_t top);
    void moveWindow(std::uint64_t first);
    void followScrolling();
    void sizeSections();
    void resumeTyping(const QString& typed);
    std::uint64_t lastTop() const;
    std::uint64_t elementsPerNotch() const;

    BufferTableModel* m_model;
    QScrollBar* m_bar; ///< over all elements; the view's own covers only the window, and is hidden
    bool m_moving = false;
};

} // namespace clyde
