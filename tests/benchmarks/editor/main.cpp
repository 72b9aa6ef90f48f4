// Prints how long the editor takes over a 20,000-line file with 10,000 problems, painting included.

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/panels/problems_panel.h"
#include "gui/theme/theme.h"
#include "support/paths.h"
#include "support/test.h"

#include <QApplication>
#include <QElapsedTimer>

#include <algorithm>

using namespace clyde;

namespace {

void measure(std::string_view name, int times, const std::function<void()>& work)
{
    std::vector<double> milliseconds;
    for (int i = 0; i < times; ++i) {
        QElapsedTimer timer;
        timer.start();
        work();
        // The first pass lays out, and the second paints.
        QApplication::processEvents();
        QApplication::processEvents();
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(milliseconds);
    fmt::print("{:<36} median {:7.2f} ms, worst {:7.2f} ms of {}\n", name, milliseconds[times / 2], milliseconds.back(),
               times);
}

} // namespace

int main(int argc, char** argv)
{
    test::isolateEnvironment();
    const QApplication application(argc, argv);
    Theme::instance().install();
    EditorArea area;
    ProblemsPanel problems(&area);
    area.resize(900, 600);
    area.show();
    problems.show();

    const test::ScratchFolder folder;
    std::string text = "kernel void k(global float* out)\n{\n";
    Diagnostics diagnostics;
    for (int i = 0; i < 10'000; ++i) {
        text += fmt::format("    out[{}] = sqrt(widht * 2.5f);\n    // a comment\n", i % 10);
        const SourceLocation place{folder.path("big.cl"), 3 + 2 * i, 19, 5};
        diagnostics.push_back({.location = place,
                               .message = "use of undeclared identifier 'widht'",
                               .help = "Nothing of this name is declared here.",
                               .fixes = {{"Use 'width'", {{place, "width"}}}}});
    }
    const std::string path = folder.write("big.cl", text + "}\n");

    CodeEditor* editor = nullptr;
    measure("open", 1, [&] { editor = test::valueOf(area.open(path))->editor(); });
    measure("go to the middle", 1, [&] { area.showLocation({path, 10'001, 5}); });
    measure("type a character", 100, [&] { QTest::keyClick(editor, 'x'); });
    measure("show 10,000 problems", 5, [&] { area.setDiagnostics(diagnostics); });
    measure("type a character among them", 100, [&] { QTest::keyClick(editor, 'x'); });
    measure("type a new line among them", 100, [&] { QTest::keyClick(editor, Qt::Key_Return); });
    measure("page down among them", 100, [&] { QTest::keyClick(editor, Qt::Key_PageDown); });
}
