#pragma once

#include <QWidget>

class QAction;
class QStackedWidget;
class QTreeView;

namespace clyde {

class EditorArea;
class ProblemDetails;
class ProblemsModel;

/// Lists the editor's diagnostics, and goes to and fixes them there. Feed it through EditorArea::setDiagnostics().
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(EditorArea* editors, QWidget* parent = nullptr);

    /// F8 and Shift+F8, for a menu.
    QAction* nextAction() const { return m_next; }
    QAction* previousAction() const { return m_previous; }
    /// Such as "2 errors, 1 warning", or "No problems". Noise and follow-on errors do not count.
    QString summary() const;
    int problemCount() const;
    QTreeView* tree() const { return m_tree; }

    QSize minimumSizeHint() const override { return {120, 80}; }

signals:
    void summaryChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void step(int direction);
    void showDetails();
    void goTo(const QModelIndex& index);

    EditorArea* m_editors;
    ProblemsModel* m_model;
    QStackedWidget* m_pages;
    QTreeView* m_tree;
    ProblemDetails* m_details;
    QAction* m_next;
    QAction* m_previous;
    bool m_isVisited = false; ///< whether the caret has been to the selected problem
};

} // namespace clyde
