#pragma once

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/window/main_window.h"
#include "support/paths.h"
#include "support/test.h"

#include <QDockWidget>

namespace clyde::test {

/// Generous, since the machine may be busy.
constexpr int patienceMs = 120'000;

/// The real window, worked with keys and the mouse.
class Workbench : public MainWindow {
public:
    explicit Workbench(const std::vector<std::string>& files);

    /// Forgets all that earlier windows remembered.
    static void resetUser();

    void press(const QKeySequence& keys);
    void click(const char* toolBarAction);
    void clickTab(const QString& fileName);
    /// Selects `before` in the current tab, and types `after` over it.
    void retype(std::string_view before, const QString& after);

    /// Types into a cell of a buffer's table, without pressing Enter.
    void editCell(const std::string& buffer, int row, const QString& value);
    QString shownOutput(const std::string& buffer, int row);

    /// Waits until the newest answer is for the present text, and no work is left.
    void settle();
    /// Presses F5, and waits for the outcome.
    Status run();
    /// Presses F5, and waits until a kernel has been launched.
    void startEndlessRun();

    /// A scalar buffer after the last run.
    std::vector<double> valuesOf(std::string_view buffer);
    std::string labelText(const char* name) const;
    std::string noticeText(const char* name) const;
    bool isInFront(const char* dock) const;
    /// The first visible widget of a class in a dock.
    template <typename Widget>
    Widget* widgetIn(const char* dock) const
    {
        for (Widget* widget : findChild<QDockWidget*>(dock)->findChildren<Widget*>())
            if (widget->isVisible())
                return widget;
        return nullptr;
    }
};

/// Ends the test program if `condition` never comes true.
void waitUntil(const std::function<bool()>& condition, const char* what);

/// scale.cl and its experiment: y = gain * x over x = 1, 2, 3, 4, with a slider on gain = 2. Gives the kernel's path.
std::string writeScale(const ScratchFolder& folder, std::string_view moreExperiment = {});

} // namespace clyde::test
