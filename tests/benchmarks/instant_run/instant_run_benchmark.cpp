// From the Run key to the painted result after an edit to gemm.cl, beside a live PyOpenCL process that rebuilds and
// runs. Each edit gives text that no cache has seen. Usage: instant_run_benchmark PYTHON [ROUNDS]

#include "base/text.h"
#include "gui/editor/editor_area.h"
#include "gui/theme/theme.h"
#include "gui/views/data_panel.h"
#include "gui/window/main_window.h"
#include "plan/samples.h"
#include "support/paths.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTest>

namespace {

using namespace clyde;

constexpr int pauseMs = 1500;

std::string workload(std::string_view name)
{
    return *readFile(test::sourcePath(fmt::format("tests/benchmarks/workloads/{}", name)));
}

std::string newlyEdited()
{
    static int edits = 0;
    return replaceAll(workload("gemm.cl"), "sum[y][x] = 0.0f", fmt::format("sum[y][x] = {}e-20f", ++edits));
}

std::uint64_t timeRun(MainWindow& window, int pauseBeforeKeyMs)
{
    const WorkbenchContext& context = window.context();
    const ReportPointer before = context.lastRun();
    window.editors().current()->replaceText(newlyEdited());
    if (pauseBeforeKeyMs > 0)
        QTest::qWait(pauseBeforeKeyMs);
    QElapsedTimer timer;
    timer.start();
    QTest::keyClick(&window, Qt::Key_F5);
    auto* data = window.findChild<DataPanel*>();
    while (context.isWorking() || data->isBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    data->repaint();
    const std::uint64_t time = timer.nsecsElapsed();
    if (context.lastRun() == before || context.lastRun()->status != Status::Ok || context.isStale())
        qFatal("the run gave no result");
    return time;
}

std::uint64_t timePeer(QProcess& peer, const test::ScratchFolder& folder)
{
    peer.write((folder.write("peer.cl", newlyEdited()) + '\n').c_str());
    if (!peer.waitForReadyRead(-1))
        qFatal("the peer failed: %s", peer.readAllStandardError().constData());
    return static_cast<std::uint64_t>(peer.readAll().trimmed().toDouble() * 1e6);
}

double report(std::string_view what, const std::vector<std::uint64_t>& times)
{
    const double median = estimateMedian(times).median / 1e6;
    fmt::print("{}: median {:.1f} ms of {} ({:.1f} to {:.1f})\n", what, median, times.size(),
               double(std::ranges::min(times)) / 1e6, double(std::ranges::max(times)) / 1e6);
    return median;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc < 2)
        qFatal("give the Python that has PyOpenCL");
    const int rounds = argc > 2 ? std::max(1, QByteArray(argv[2]).toInt()) : 9;
    if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const test::ScratchFolder folder;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
        qputenv(name, folder.path(name).c_str());
    const QApplication application(argc, argv);
    Theme::instance().install();

    QProcess peer;
    peer.start(argv[1], {test::sourcePath("tests/benchmarks/instant_run/peer.py").c_str()});
    folder.write("gemm.clyde.toml", workload("gemm-cpu.toml"));
    MainWindow window({folder.write("gemm.cl", workload("gemm.cl")).c_str()});
    window.show();
    window.activateWindow();
    if (!QTest::qWaitFor([&] { return window.isActiveWindow() && window.context().prepared(); }, 120'000))
        qFatal("the window did not build the kernel");
    timeRun(window, 0);
    timePeer(peer, folder);

    std::vector<std::uint64_t> afterPause;
    std::vector<std::uint64_t> atOnce;
    std::vector<std::uint64_t> ofPeer;
    for (int round = 0; round < rounds; ++round) {
        afterPause.push_back(timeRun(window, pauseMs));
        atOnce.push_back(timeRun(window, 0));
        ofPeer.push_back(timePeer(peer, folder));
    }
    peer.closeWriteChannel();
    peer.waitForFinished();
    const double peerMs = report("PyOpenCL rebuilds and runs", ofPeer);
    const double gain = peerMs / report("Run key to painted result, 1.5 s after the edit", afterPause);
    const double cost = report("The same with no pause", atOnce) / peerMs;
    fmt::print("After a pause, {:.1f} times as fast; target 10: {}\n", gain, gain >= 10 ? "met" : "NOT MET");
    fmt::print("With no pause, {:.2f} times its time; target at most 1.15: {}\n", cost,
               cost <= 1.15 ? "met" : "NOT MET");
}
