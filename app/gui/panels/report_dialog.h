#pragma once

#include "plan/report.h"

#include <QDialog>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTreeView;

namespace clyde {

class EditorArea;
class EmptyState;
class ProblemsModel;

/// A dialog that shows one report's problems below a widget of its own, and can hand them to the editor.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    QTreeView* problems() const { return m_tree; }
    QPushButton* markButton() const { return m_mark; }

signals:
    /// The editor now has the report's markers.
    void marked();

protected:
    ReportDialog(const QString& title, const QString& introduction, QWidget* upper, EditorArea& editors);

    /// `revision` is the editor's when the report's text was taken.
    void showReport(ReportPointer report, std::uint64_t revision);
    void showNothing(const QString& iconName, const QString& title, const QString& hint);
    EditorArea& editors() const { return m_editors; }

private:
    void showHelp();
    void markInEditor();

    EditorArea& m_editors;
    ReportPointer m_report;
    std::uint64_t m_revision = 0;
    ProblemsModel* m_model;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    QTreeView* m_tree;
    QLabel* m_help;
    QPushButton* m_mark;
};

} // namespace clyde
