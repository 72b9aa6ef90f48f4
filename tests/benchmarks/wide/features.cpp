#include "features.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "workflows/check.h"

#include <QAction>
#include <QTest>
#include <QTimer>

namespace clyde::test {
namespace {

std::function<void(MainWindow&)> trigger(const char* action)
{
    return [action](MainWindow& window) { window.findChild<QAction*>(action)->trigger(); };
}

void checkSample(MainWindow& window)
{
    window.context().check({.groups = suggestedGroups});
}

void tuneForAWhile(MainWindow& window)
{
    trigger("tune")(window);
    QTimer::singleShot(std::chrono::seconds(5), &window, [&window] { window.context().stop(); });
}

void typeAKey(MainWindow& window)
{
    QTest::keyClick(window.editors().current()->editor(), ' ');
}

} // namespace

const std::vector<Feature>& features()
{
    static const std::vector<Feature> all{
        {"first run", {"run", "k.cl"}, trigger("run")},
        {"run again", {"run", "k.cl"}, trigger("run")},
        {"build", {"build", "k.clyde.toml"}, trigger("build")},
        {"check", {"check", "k.cl", "--groups", std::to_string(suggestedGroups)}, checkSample},
        {"trace", {"trace", "k.cl", "--item", "0"}, trigger("trace")},
        {"profile", {"profile", "k.cl"}, trigger("profile")},
        {"bench", {"bench", "k.cl"}, trigger("bench")},
        {"tune", {"tune", "k.cl", "--budget", "4"}, tuneForAWhile},
        {"export", {"export", "k.cl", "--to", "cpp", "-o", "host"}, trigger("showHostCode")},
        {"edit", {}, typeAKey},
    };
    return all;
}

} // namespace clyde::test
