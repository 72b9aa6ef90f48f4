#pragma once

#include "gui/shell/background_pane.h"
#include "workflows/emit.h"

class QLabel;
class QStackedWidget;
class QTabBar;
class QTreeWidget;

namespace clyde {

class CodeEditor;
class EditorArea;
class EmptyState;

/// What the compiler made: preprocessed source, IR or assembly, linked both ways to the source, and what each
/// kernel costs.
class CompilerPane : public BackgroundPane {
    Q_OBJECT

public:
    CompilerPane(EditorArea& editors, WorkbenchContext& context);

    void refresh() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void makeWidgets() override;
    void start(std::optional<Request> request) override;
    /// Refreshes if `report` is of another program or device than the last one, and so not when a slider moves.
    void follow(const ReportPointer& report);
    void present(Emission emission);
    void showKernels(const std::vector<KernelResources>& kernels);
    void showProvenance();
    void markLinesOf(const SourceLocation& origin, bool scroll);
    void followSource();
    void showSource(bool takeFocus);

    EditorArea& m_editors;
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
