// Opens, scrolls, zooms and plots 256 Mi floats in the data panel.

#include "app/gui/views/scripted_context.h"
#include "benchmarks/support/timed_application.h"
#include "gui/theme/theme.h"
#include "gui/views/buffer_table.h"
#include "gui/views/chart.h"
#include "gui/views/data_panel.h"
#include "gui/views/image_canvas.h"
#include "support/test.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTimer>

#include <algorithm>

using namespace clyde;
using namespace clyde::test;

namespace {

/// The memory of this process that is not shared, in MiB.
double privateMemory()
{
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section("RssAnon:", 1).section("kB", 0, 0).toDouble() / 1024;
}

/// Does `work` as the handler of an event, and then lets a frame's time pass.
void act(const std::function<void()>& work)
{
    QMetaObject::invokeMethod(qApp, work, Qt::QueuedConnection);
    const QDeadlineTimer frame(16);
    runUntil([&] { return frame.hasExpired(); });
}

bool showsData(QWidget& body)
{
    if (const auto* chart = qobject_cast<Chart*>(&body))
        return !chart->series().empty();
    const auto* canvas = qobject_cast<ImageCanvas*>(&body);
    return canvas == nullptr || canvas->hasPicture();
}

template <typename Body>
bool measure(TimedApplication& application, const ReportPointer& report, DataPanel::View view, const char* name,
             const std::function<void(Body&, int)>& step)
{
    test::ScriptedContext context;
    DataPanel panel(context);
    panel.resize(1000, 600);
    panel.show();
    act([&] { panel.showView(view); });
    const double memoryBefore = privateMemory();
    application.longestMs = application.longestProcessorMs = 0;

    QElapsedTimer clock;
    clock.start();
    QMetaObject::invokeMethod(
        qApp, [&] { context.finishRun(report); }, Qt::QueuedConnection);
    Body* body = nullptr;
    runUntil([&] { return (body = panel.findChild<Body*>()) != nullptr && showsData(*body); });
    QCoreApplication::processEvents();
    const double firstPaint = double(clock.nsecsElapsed()) / 1e6;
    runUntil([&] { return !panel.isBusy(); });
    const qint64 exact = clock.elapsed();
    const double opening = std::exchange(application.longestMs, 0);
    const double openingProcessor = std::exchange(application.longestProcessorMs, 0);

    double memory = 0;
    for (int i = 0; i < 100; ++i) {
        act([&] { step(*body, i); });
        memory = std::max(memory, privateMemory() - memoryBefore);
    }
    runUntil([&] { return !panel.isBusy(); });
    fmt::print("{:<10}{:9.1f} ms{:7} ms{:9.1f} ({:4.1f}) ms{:9.1f} ({:4.1f}) ms{:9.0f} MiB\n", name, firstPaint, exact,
               opening, openingProcessor, application.longestMs, application.longestProcessorMs, memory);
    return firstPaint <= 100 && std::max(opening, application.longestMs) <= 16 && memory < 128;
}

/// Zooms in a long way, pans, and zooms out.
void explore(QWidget& body, int step)
{
    QKeyEvent press(QEvent::KeyPress,
                    step < 25   ? Qt::Key_Plus
                    : step < 70 ? Qt::Key_Right
                                : Qt::Key_Minus,
                    Qt::NoModifier);
    QCoreApplication::sendEvent(body.focusProxy() != nullptr ? body.focusProxy() : &body, &press);
}

void scroll(BufferTable& table, int step)
{
    QScrollBar* bar = table.parentWidget()->findChild<QScrollBar*>({}, Qt::FindDirectChildrenOnly);
    bar->setValue(step % 2 == 0 ? bar->maximum() / 100 * step : bar->value() + 3);
}

} // namespace

int main(int argc, char** argv)
{
    test::isolateEnvironment();
    TimedApplication application(argc, argv);
    Theme::instance().install();

    const Array input{vectorType(Scalar::Float), {16384, 16384}, {}, {RandomFill{{0, 1}, -1, 1, 1}}};
    Array recipe = input;
    recipe.fills = {RandomFill{{0, 1}, -1, 1, 2}};
    const Bytes bytes = test::valueOf(Bytes::allocate(input.byteSize(), Bytes::Sharing::BetweenProcesses));
    recipe.writeTo(bytes.span());
    // Each view gets a new mapping, as it would from the runner, and so pays for its own page faults.
    const auto freshReport = [&, known = test::ScriptedContext::reportOf({{"x", input, recipe}}, true)] {
        Report report = *known;
        if (const auto handle = bytes.sharedHandle(); handle && report.run)
            report.run->buffers[0].after = Array{input.type, input.shape, test::valueOf(Bytes::attach(*handle))};
        return std::make_shared<const Report>(std::move(report));
    };

    using View = DataPanel::View;
    fmt::print("256 Mi floats (1 GiB). Stalls are the longest event, with processor time in brackets.\n"
               "View       first paint     exact   stall on opening    stall in use   extra memory\n");
    bool met = measure<BufferTable>(application, freshReport(), View::Table, "Table", scroll);
    met &= measure<Chart>(application, freshReport(), View::Plot, "Plot", explore);
    met &= measure<ImageCanvas>(application, freshReport(), View::Image, "Image", explore);
    met &= measure<Chart>(application, freshReport(), View::Histogram, "Histogram", explore);
    fmt::print("The target of first paint in 100 ms, no stall over 16 ms and no second copy is {}\n",
               met ? "met" : "missed");
}
