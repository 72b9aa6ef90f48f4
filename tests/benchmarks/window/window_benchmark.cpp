// How soon the window takes keys, is ready again after Stop, and marks a race after Run. It uses any display.

#include "gui/theme/theme.h"
#include "gui/window/main_window.h"
#include "support/paths.h"

#include "gui/editor/editor_area.h"
#include <QApplication>
#include <QProcess>
#include <QTest>

namespace {

using namespace clyde;
using Clock = std::chrono::steady_clock;

constexpr int rounds = 11;

constexpr auto spinKernel = R"(kernel void spin(global volatile int* flag, int endless)
{
    while (endless && flag[0] == 0) {}
    flag[0] = 1;
})";

std::string spinExperiment(int endless)
{
    return fmt::format(R"(format = 1
sources = ["spin.cl"]
params = {{ endless = {} }}
buffers.flag = {{ type = "int", shape = [1] }}
steps = [{{ kernel = "spin", global = [1] }}]
)",
                       endless);
}

double millisecondsBetween(Clock::time_point start, Clock::time_point end)
{
    return std::chrono::duration<double, std::milli>(end - start).count();
}

void report(std::string_view what, std::vector<double> times, std::optional<double> target = {})
{
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    fmt::print("{}: median {:.1f} ms of {} ({:.1f} to {:.1f}){}\n", what, median, times.size(), times.front(),
               times.back(),
               target ? fmt::format("; target {:.0f} ms: {}", *target, median <= *target ? "met" : "NOT MET") : "");
}

/// A new user's first start, which also copies and opens the example.
double timeStart()
{
    const test::ScratchFolder home;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
        environment.insert(name, home.path(name).c_str());
    environment.insert("LD_PRELOAD", test::buildPath("tests/libclyde_typist.so").c_str());
    QProcess program;
    program.setProcessEnvironment(environment);
    const Clock::time_point start = Clock::now();
    program.start(test::buildPath("bin/clyde-gui").c_str(), {});
    if (!program.waitForReadyRead())
        qFatal("the window took no key: %s", program.readAllStandardError().constData());
    const Clock::time_point painted(Clock::duration(program.readLine().trimmed().toLongLong()));
    program.kill();
    program.waitForFinished();
    return millisecondsBetween(start, painted);
}

Clock::time_point momentWhen(const std::function<bool()>& condition)
{
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return Clock::now();
}

void timeStop()
{
    const test::ScratchFolder folder;
    folder.write("spin.clyde.toml", spinExperiment(0));
    MainWindow window({folder.write("spin.cl", spinKernel).c_str()});
    window.show();
    WorkbenchContext& context = window.context();
    const auto lastStatusIs = [&](Status status) {
        return context.newestAttempt() && context.newestAttempt()->report->status == status && !context.isWorking();
    };
    context.run();
    momentWhen([&] { return lastStatusIs(Status::Ok); });

    std::vector<double> untilReady;
    std::vector<double> untilResult;
    for (int round = 0; round < rounds; ++round) {
        QTest::qWait(1000);
        context.editExperiment(spinExperiment(1));
        context.run();
        QTest::qWait(1000);
        const Clock::time_point start = Clock::now();
        context.stop();
        untilReady.push_back(millisecondsBetween(
            start, momentWhen([&] { return lastStatusIs(Status::Stopped) && !window.engines().device.isBusy(); })));
        context.editExperiment(spinExperiment(0));
        context.run();
        untilResult.push_back(millisecondsBetween(start, momentWhen([&] { return lastStatusIs(Status::Ok); })));
    }
    report("Stop on an endless kernel, until it is reported and the engine is free", untilReady, 100);
    report("Stop on an endless kernel, until the next run's result", untilResult);
}

void timeMarkers(std::uint64_t items)
{
    const test::ScratchFolder folder;
    folder.write("race.clyde.toml",
                 fmt::format("sources = ['race.cl']\nbuffers.x = {{ type = 'float', shape = [{0}], random = [0, 1] }}\n"
                             "steps = [{{ kernel = 'race', global = [{0}], local = [64] }}]\n",
                             items));
    MainWindow window({folder
                           .write("race.cl", R"(kernel void race(global float* x)
{
    local float tile[64];
    tile[get_local_id(0)] = x[get_global_id(0)];
    x[get_global_id(0)] = tile[63 - get_local_id(0)];
})")
                           .c_str()});
    window.show();
    WorkbenchContext& context = window.context();
    std::vector<double> delays;
    for (int round = 0; round < 5; ++round) {
        window.editors().current()->replaceText(window.editors().current()->text() + '\n');
        const ReportPointer before = context.lastRun();
        context.run();
        const Clock::time_point result = momentWhen([&] { return context.lastRun() != before; });
        delays.push_back(
            millisecondsBetween(result, momentWhen([&] { return hasErrors(window.editors().diagnostics()); })));
    }
    report(fmt::format("A run's result, until its race is marked, for {} work-items", items), delays, 500);
}

} // namespace

int main(int argc, char** argv)
{
    if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const test::ScratchFolder home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
        qputenv(name, home.path(name).c_str());
    const QApplication application(argc, argv);
    Theme::instance().install();

    std::vector<double> starts(rounds);
    std::ranges::generate(starts, timeStart);
    report(fmt::format("Process start, until a typed key is painted ({})", QApplication::platformName().toStdString()),
           starts, 300);
    timeStop();
    for (const std::uint64_t items : {1 << 10, 1 << 20, 1 << 28})
        timeMarkers(items);
}
