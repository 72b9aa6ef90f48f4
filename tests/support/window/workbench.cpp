#include "support/window/workbench.h"

#include "gui/views/data_panel.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QSettings>
#include <QSignalSpy>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QToolBar>
#include <QToolButton>

namespace clyde::test {
namespace {

QStringList toQtStrings(const std::vector<std::string>& strings)
{
    QStringList converted;
    for (const std::string& string : strings)
        converted << QString::fromStdString(string);
    return converted;
}

} // namespace

void waitUntil(const std::function<bool()>& condition, const char* what)
{
    if (!QTest::qWaitFor(condition, patienceMs))
        qFatal("gave up waiting for %s", what);
}

std::string writeScale(const ScratchFolder& folder, std::string_view moreExperiment)
{
    folder.write("scale.clyde.toml", std::string(R"(format = 1
sources = ["scale.cl"]

[params]
gain = 2.0 # chosen with care

[sliders]
gain = { min = 0, max = 8, step = 1 }

[buffers.x]
type = "float"
values = [1, 2, 3, 4]

[buffers.y]
type = "float"
shape = [4]

[[steps]]
kernel = "scale"
global = [4]
args = { x = "x", y = "y", gain = "gain" }
)")
                                         .append(moreExperiment));
    return folder.write("scale.cl", R"(kernel void scale(global const float* x, global float* y, float gain)
{
    size_t i = get_global_id(0);
    y[i] = gain * x[i];
}
)");
}

Workbench::Workbench(const std::vector<std::string>& files) : MainWindow(toQtStrings(files))
{
    showNormal();
    resize(1366, 700);
    activateWindow();
    waitUntil([this] { return isActiveWindow(); }, "the window");
}

void Workbench::resetUser()
{
    QCoreApplication::setOrganizationName("clyde");
    QCoreApplication::setApplicationName("clyde");
    QSettings().clear();
    for (const char* variable : {"XDG_DATA_HOME", "XDG_STATE_HOME"})
        QDir(qEnvironmentVariable(variable) + "/clyde").removeRecursively();
}

void Workbench::press(const QKeySequence& keys)
{
    activateWindow();
    waitUntil([this] { return QApplication::activeWindow() == this; }, "the window");
    QTest::keyClick(focusWidget() ? focusWidget() : this, keys[0].key(), keys[0].keyboardModifiers());
}

void Workbench::click(const char* toolBarAction)
{
    const auto* bar = findChild<QToolBar*>("runToolBar");
    QTest::mouseClick(bar->widgetForAction(bar->findChild<QAction*>(toolBarAction)), Qt::LeftButton);
}

void Workbench::clickTab(const QString& fileName)
{
    const auto* group = static_cast<QTabWidget*>(editors().findChild<QSplitter*>()->widget(0));
    QTabBar* tabs = group->tabBar();
    for (int tab = 0; tab < tabs->count(); ++tab)
        if (tabs->tabText(tab).remove(" *") == fileName) {
            const bool isShared = !tabs->isTabVisible(tab);
            const Document* partner = editors().partnerOf(static_cast<Document*>(group->widget(tab)));
            QTest::mouseClick(tabs, Qt::LeftButton, {},
                              tabs->tabRect(isShared ? group->indexOf(partner) : tab).center());
            if (isShared)
                QTest::mouseClick(tabs->parentWidget()->findChild<QToolButton*>("showPartner"), Qt::LeftButton);
            return QCoreApplication::processEvents();
        }
    qFatal("no tab is named %s", qPrintable(fileName));
}

void Workbench::retype(std::string_view before, const QString& after)
{
    CodeEditor* editor = editors().current()->editor();
    const std::size_t start = editor->bytes().find(before);
    if (start == std::string_view::npos)
        qFatal("the text does not hold %s", std::string(before).c_str());
    editor->setFocus();
    editor->select({start, start + before.size()});
    QTest::keyClick(editor, Qt::Key_Delete);
    QTest::keyClicks(editor, after);
    // Closes any list of completions.
    QTest::keyClick(editor, Qt::Key_Escape);
}

void Workbench::editCell(const std::string& buffer, int row, const QString& value)
{
    findChild<DataPanel*>()->showBuffer(buffer);
    const auto* table = findChild<QTableView*>("bufferTable");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(table->model()->index(row, 0)).center());
    press(Qt::Key_F2);
    QTest::keyClicks(focusWidget(), value);
}

QString Workbench::shownOutput(const std::string& buffer, int row)
{
    findChild<DataPanel*>()->showBuffer(buffer);
    return findChild<QTableView*>("bufferTable")->model()->index(row, 1).data().toString();
}

void Workbench::settle()
{
    waitUntil(
        [this] {
            const JobAnswerPointer answer = context().newestAnswer();
            return answer && context().isCurrent(*answer) && !context().isWorking() && !engines().device.isBusy();
        },
        "an answer for the present text");
}

Status Workbench::run()
{
    const JobAnswerPointer before = context().newestAttempt();
    press(Qt::Key_F5);
    waitUntil([&] { return context().newestAttempt() != before && !context().isWorking(); }, "the run");
    return context().newestAttempt()->report->status;
}

void Workbench::startEndlessRun()
{
    const QSignalSpy progress(&engines().device, &Engine::progressed);
    press(Qt::Key_F5);
    const auto isLaunch = [](const QVariantList& signal) { return signal.front().toString().startsWith("Running"); };
    waitUntil([&] { return std::ranges::any_of(progress, isLaunch); }, "the launch");
}

std::vector<double> Workbench::valuesOf(std::string_view buffer)
{
    const ReportPointer report = context().lastRun();
    const auto found = std::ranges::find(report->plan->buffers, buffer, &BufferPlan::name);
    const Array& array =
        *report->run->buffers.at(static_cast<std::size_t>(found - report->plan->buffers.begin())).after;
    std::vector<double> values;
    for (std::uint64_t index = 0; index < array.count(); ++index)
        values.push_back(array.valueAt(index, columnsOf(array.type).front()).toDouble());
    return values;
}

std::string Workbench::labelText(const char* name) const
{
    return findChild<QLabel*>(name)->text().toStdString();
}

std::string Workbench::noticeText(const char* name) const
{
    return findChild<NoticeBar*>(name)->text().toStdString();
}

bool Workbench::isInFront(const char* dock) const
{
    const auto* found = findChild<QDockWidget*>(dock);
    return found->isVisible() && rect().intersects(found->geometry());
}

} // namespace clyde::test
