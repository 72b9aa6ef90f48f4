#pragma once

#include "gui/assist/subject.h"
#include "workflows/emit.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QStackedWidget;
class QTabBar;
class QTreeWidget;

namespace clyde {

class CodeEditor;
class EditorArea;
class EmptyState;
class Engine;

/// What the compiler made: preprocessed source, IR or assembly, linked both ways to the source, and what each
/// kernel costs. It works only while it is visible, on an engine of its own.
class CompilerPane : public QWidget {
    Q_OBJECT

public:
    CompilerPane(EditorArea& editors, SubjectSource subject, QWidget* parent = nullptr);

    /// Call when the subject may have changed.
    void refresh();
    /// Refreshes if `report` is of another program or device than the last one, and so not when a slider moves.
    void follow(const ReportPointer& report);

signals:
    void engineMade(clyde::Engine* engine);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void makeWidgets();
    void start();
    void present(Emission emission);
    void showKernels(const std::vector<KernelResources>& kernels);
    void showProvenance();
    void markLinesOf(const SourceLocation& origin, bool scroll);
    void followSource();
    void showSource(bool takeFocus);

    EditorArea& m_editors;
    SubjectSource m_subject;
    Engine* m_engine = nullptr;
    QTimer m_pause;
    std::uint64_t m_changes = 0;
    std::optional<std::uint64_t> m_startedChanges;
    std::optional<std::uint64_t> m_shownChanges;
    Listing m_listing;
    std::optional<ProgramPlan> m_followedProgram;
    std::string m_followedDevice;

    QTabBar* m_products = nullptr;
    QLabel* m_provenance = nullptr;
    QStackedWidget* m_pages = nullptr;
    EmptyState* m_empty = nullptr;
    CodeEditor* m_text = nullptr;
    QTreeWidget* m_kernels = nullptr;
};

} // namespace clyde
