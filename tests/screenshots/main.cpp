// Works the real window through the tour of the manual, and saves its pictures in the folder that is named.

#include "gui/course/lesson_diagram.h"
#include "gui/course/tutor.h"
#include "gui/debugger/debugger.h"
#include "gui/shell/open_files.h"
#include "gui/theme/theme.h"
#include "gui/views/data_panel.h"
#include "support/window/gestures.h"
#include "teaching/student_work.h"

#include <QApplication>
#include <QScrollArea>
#include <QScrollBar>
#include <QTableView>

using namespace clyde;
using namespace clyde::test;

namespace {

/// A first start, in a window that fills a small laptop's screen.
class Scene : public Workbench {
public:
    Scene(Theme::Mode mode, const QString& example) : Workbench({})
    {
        Theme::instance().setMode(mode);
        resize(1366, 740);
        if (example != "mandelbrot") {
            for (Document* document : editors().documents())
                editors().discard(document);
            openExample(editors(), example);
            QCoreApplication::processEvents();
        }
        settle();
    }

    ~Scene() override { resetUser(); }

    void work(const char* keys)
    {
        press(QKeySequence(keys));
        waitUntil([this] { return !context().isWorking(); }, keys);
    }

    /// Once nothing is being computed, and the picture has stopped changing.
    void save(const char* name)
    {
        const auto* data = findChild<DataPanel*>();
        QImage picture;
        waitUntil(
            [&] {
                QTest::qWait(300);
                const QImage before = std::exchange(picture, grab().toImage());
                return picture == before && !engines().device.isBusy() && !backgroundCheck().isBusy() &&
                       !data->isBusy();
            },
            name);
        if (!picture.save(QCoreApplication::arguments().at(1) + '/' + name + ".png"))
            qFatal("cannot save %s", name);
    }
};

void showFirstRun()
{
    Scene scene(Theme::Mode::Dark, "mandelbrot");
    scene.run();
    scene.run();
    scene.save("workbench-dark");
    Theme::instance().setMode(Theme::Mode::Light);
    scene.press(Qt::Key_F1);
    scene.save("welcome");
}

void showCheck()
{
    Scene scene(Theme::Mode::Light, "reduction");
    scene.retype("barrier", "// barrier");
    scene.run();
    scene.work("F7");
    scene.press(Qt::Key_F8);
    scene.save("check");
}

void showProfile()
{
    const ScratchFolder folder;
    Scene scene(Theme::Mode::Light, "mandelbrot");
    scene.editors().closeTab(scene.editors().current());
    scene.editors().openForUser(folder.write("flip.cl", R"(#define T 16

kernel void flip(global const float* in, global float* out,
                 int width, int height)
{
    local float tile[T][T];
    int x = get_global_id(0), y = get_global_id(1);
    int u = get_local_id(0), v = get_local_id(1);
    tile[u][v] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x * height + y] = tile[u][v];
}
)"));
    QCoreApplication::processEvents();
    scene.settle();
    scene.run();
    scene.work("Shift+F7");
    scene.save("profile");
}

void showDebugger()
{
    Scene scene(Theme::Mode::Dark, "reduction");
    scene.run();
    const Document& kernel = *scene.editors().current();
    scene.editors().showLocation({kernel.path(), kernel.editor()->lineAt(kernel.text().find("if (me < active)")), 1});
    scene.press(Qt::Key_F9);
    scene.work("Ctrl+T");
    scene.press(Qt::Key_F6);
    const Debugger& debugger = *scene.context().findChild<Debugger*>();
    waitUntil([&] { return debugger.frameState() && debugger.frameState()->cursor() == debugger.cursor(); },
              "the trace");
    scene.save("debugger");
}

void showTiming()
{
    Scene scene(Theme::Mode::Light, "matmul");
    scene.run();
    scene.retype("sum += a_tile[y][k] * b_tile[k][x];", "sum = fma(a_tile[y][k], b_tile[k][x], sum);");
    scene.work("Ctrl+M");
    scene.press(QKeySequence("Ctrl+Alt+H"));
    auto* history = scene.findChild<QTableView*>("historyTable");
    waitUntil([&] { return history->model()->rowCount() == 3; }, "the history");
    history->selectRow(1);
    scene.save("bench");
}

void showTuning()
{
    Scene scene(Theme::Mode::Dark, "matmul");
    const std::string text = scene.context().experimentText() + "\n[tune.values]\nTILE = [2, 4, 8, 16, 32]\n";
    scene.context().editExperiment(text);
    scene.editors().showLocation({scene.context().experimentPath(), int(std::ranges::count(text, '\n')), 1});
    scene.settle();
    scene.run();
    scene.work("Ctrl+U");
    scene.save("tune");
}

void showLesson()
{
    Scene scene(Theme::Mode::Light, "mandelbrot");
    const StudentWork work(valueOf(readLesson(bundledCourseFolder() + "/12-matrix-product")));
    if (!work.start() || !writeFile(work.kernelPath(), valueOf(readFile(work.lesson().folder + "/solution.cl"))))
        qFatal("cannot write the lesson");
    command(scene, "tiled matrix product");
    waitUntil([&] { return scene.isInFront("lesson"); }, "the lesson");
    scene.settle();
    scene.run();
    const Tutor& tutor = *scene.context().findChild<Tutor*>();
    waitUntil([&] { return tutor.phase() == Tutor::Phase::Judged && tutor.playback(); }, "the verdict");
    for (int scenes = 0; scenes < 7; ++scenes)
        clickButton(*scene.findChild<LessonDiagram*>(), "After the next barrier");
    QCoreApplication::processEvents();
    scene.widgetIn<QScrollArea>("lesson")->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    scene.save("lesson");
}

} // namespace

int main(int argc, char** argv)
{
    isolateEnvironment();
    // So that the welcome page shows paths as they are for a user.
    const ScratchFolder home;
    qputenv("HOME", home.path().c_str());
    qputenv("XDG_DATA_HOME", home.path(".local/share").c_str());
    const std::string screen =
        home.write("screen.json", R"({"screens": [{"name": "laptop", "x": 0, "y": 0, "width": 1366,
        "height": 768, "logicalDpi": 96, "logicalBaseDpi": 96, "dpr": 1}]})");
    qputenv("QT_QPA_PLATFORM", ("offscreen:configfile=" + screen).c_str());
    const QApplication application(argc, argv);
    if (argc != 2)
        qFatal("usage: screenshots FOLDER");
    QApplication::setCursorFlashTime(0);
    Workbench::resetUser();
    Theme::instance().install();
    for (const auto show : {showFirstRun, showCheck, showProfile, showDebugger, showTiming, showTuning, showLesson})
        show();
}
