// How soon a mistake is marked, against the driver's failing build, and how fluid typing is in a very long file.
// It uses the display if there is one.

#include "base/text.h"
#include "gui/assist/live_analysis.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/marker_layer.h"
#include "gui/theme/theme.h"
#include "gui/window/main_window.h"
#include "support/paths.h"

#include <QApplication>
#include <QTest>

namespace {

using namespace clyde;
using Clock = std::chrono::steady_clock;

constexpr int rounds = 21;

double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double medianOf(std::vector<double> times)
{
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void processUntil(const std::function<bool()>& condition)
{
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// Waits until the driver too has answered for the present text.
void settle(MainWindow& window)
{
    const WorkbenchContext& context = window.context();
    processUntil([&] {
        return context.newestAnswer() && context.isCurrent(*context.newestAnswer()) &&
               !window.engines().device.isBusy();
    });
    QTest::qWait(500);
}

/// From the key that misspells the name ending at `offset` until its marker is painted.
double timeMarker(MainWindow& window, std::size_t offset, int count)
{
    CodeEditor* editor = window.editors().current()->editor();
    std::vector<double> times;
    for (int round = 0; round < count; ++round) {
        settle(window);
        editor->select({offset, offset});
        const Clock::time_point start = Clock::now();
        QTest::keyClick(editor, static_cast<char>('a' + round));
        processUntil([&] { return !editor->markers()->onLine(editor->lineAt(offset)).empty(); });
        editor->viewport()->repaint();
        times.push_back(millisecondsSince(start));
        QTest::keyClick(editor, Qt::Key_Backspace);
        processUntil([&] { return editor->markers()->all().empty(); });
    }
    return medianOf(times);
}

/// The time inside the driver alone, in a process that has built before.
double timeFailingBuild(const Report& good, std::size_t offset)
{
    Session session;
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        ProgramPlan program = *good.source;
        program.source.sources[0].text.insert(offset, 1, static_cast<char>('a' + round));
        const Outcome<BuildAnswer> answer = session.build(*good.device, program);
        if (!answer || !answer->failed() || answer->cached)
            qFatal("the driver was meant to refuse this build");
        times.push_back(double(answer->timeNs) / 1e6);
    }
    return medianOf(times);
}

const char* verdict(bool isMet)
{
    return isMet ? "met" : "NOT MET";
}

void timeGemm()
{
    const std::string folder = test::sourcePath("tests/benchmarks/workloads") + '/';
    MainWindow window({(folder + "gemm-cpu.toml").c_str()});
    window.show();
    const std::string_view name = "+= tile_a";
    const std::size_t offset = window.editors().open(folder + "gemm.cl").value()->text().find(name) + name.size();
    settle(window);
    const double driver = timeFailingBuild(*window.context().prepared(), offset);
    const double debounced = timeMarker(window, offset, rounds);
    window.findChild<LiveAnalysis*>()->setPause({});
    const double direct = timeMarker(window, offset, rounds);
    fmt::print("Failing build of gemm.cl on {}: median {:.1f} ms of {}\n", window.context().prepared()->device->name,
               driver, rounds);
    fmt::print("Edit to painted marker, no debounce: median {:.1f} ms, {:.1f}x faster; target 5x: {}\n", direct,
               driver / direct, verdict(driver >= 5 * direct));
    fmt::print("Edit to painted marker, with debounce: median {:.1f} ms; target 100 ms: {}\n", debounced,
               verdict(debounced < 100));
}

void timeLongFile()
{
    std::string text = "kernel void k(global float* out)\n{\n    float value = 1;\n    out[0] = value;\n}\n";
    for (int i = 0; i < 4000; ++i)
        text += fmt::format("float step{0}(float4 v, int n)\n{{\n    const float s = dot(v, v) * {0}.5f;\n    return n "
                            "> {0} ? sqrt(s) : s + v.x;\n}}\n",
                            i);
    const test::ScratchFolder folder;
    MainWindow window({folder.write("long.cl", text).c_str()});
    window.show();
    const double marker = timeMarker(window, text.find("value;") + 5, 5);

    // Bursts and pauses, so that checks and completions start and answer among the keys.
    CodeEditor* editor = window.editors().current()->editor();
    const std::size_t middle = text.find("    return n > 2000");
    editor->select({middle, middle});
    settle(window);
    double longestStall = 0;
    Clock::time_point lastTick = Clock::now();
    QTimer heartbeat;
    heartbeat.setTimerType(Qt::PreciseTimer);
    heartbeat.callOnTimeout([&] {
        longestStall = std::max(longestStall, millisecondsSince(lastTick));
        lastTick = Clock::now();
    });
    heartbeat.start(1);
    std::vector<double> keys;
    for (int line = 0; line < 3; ++line) {
        for (const char key : std::string_view("n += clamp(get_local_id(0), v.xy.x, s);\r")) {
            const Clock::time_point start = Clock::now();
            QTest::keyClick(editor, key);
            editor->viewport()->repaint();
            keys.push_back(millisecondsSince(start));
            QEventLoop pause;
            QTimer::singleShot(key == ' ' ? 600 : 80, &pause, &QEventLoop::quit);
            pause.exec();
        }
    }
    fmt::print("Typing in {} lines: key to paint, median {:.1f} ms and at most {:.1f} ms of {}; longest stall {:.1f} "
               "ms; edit to marker {:.0f} ms\n",
               LineIndex(text).lineCount() - 1, medianOf(keys), std::ranges::max(keys), keys.size(), longestStall,
               marker);
}

} // namespace

int main(int argc, char** argv)
{
    if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const test::ScratchFolder home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
        qputenv(name, home.path(name).c_str());
    const QApplication application(argc, argv);
    Theme::instance().install();
    timeGemm();
    timeLongFile();
}
