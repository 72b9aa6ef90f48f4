// What release 0.1.0 stored, as the window opens it.

#include "base/text.h"
#include "bench/history.h"
#include "gui/editor/recent_files.h"
#include "gui/theme/theme.h"
#include "support/window/workbench.h"

#include <QScopeGuard>
#include <QSettings>

#include <filesystem>

using namespace clyde;
using test::Workbench;

namespace {

const std::string releasedProject = "/tmp/clyde-user/project";

std::string releasedFile(const std::string& name)
{
    return test::valueOf(readFile(test::sourcePath("tests/data/released/0.1.0/" + name)));
}

void installReleasedData()
{
    std::filesystem::copy(test::sourcePath("tests/data/released/0.1.0/data"), qgetenv("XDG_DATA_HOME").toStdString(),
                          std::filesystem::copy_options::recursive);
}

} // namespace

class ReleasedTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }
    void cleanupTestCase() { Workbench::resetUser(); }

    void theHistoryKeepsEveryRunWithItsTextTimeAndPin()
    {
        installReleasedData();
        std::vector<SourceFile> files;
        for (const std::string name : {"/scale.clyde.toml", "/scale.cl", "/offset.h"})
            files.push_back({releasedProject + name, releasedFile("project" + name)});
        std::vector<std::string> runs;
        for (const HistoryEntry& entry : History(files[0].path).entries()) {
            QVERIFY(std::ranges::is_permutation(entry.files, files));
            QCOMPARE(entry.device, "pthread-skylake-avx512-AMD EPYC");
            runs.push_back(fmt::format("{} {} at {}: {}, {} ns of {}{}", entry.number, describeKind(entry), entry.when,
                                       nameOf(entry.status), entry.time.median, entry.time.count,
                                       entry.isPinned ? ", pinned" : ""));
        }
        QCOMPARE(runs, (std::vector<std::string>{"1 bench at 1798792255: ok, 420 ns of 175, pinned",
                                                 "2 bench, loud, n=4 at 1798792256: ok, 361 ns of 165",
                                                 "3 run at 1798792274: ok, 3315 ns of 1"}));
    }

    void aRecoveryCopyBringsBackItsText()
    {
        installReleasedData();
        Workbench window({});
        const Document* document = window.editors().current();
        QCOMPARE(document->path(), releasedProject + "/scale.cl");
        QCOMPARE(document->text(), releasedFile("project/scale.cl") + "// not saved yet");
        QVERIFY(document->isModified());
    }

    void settingsBringBackFilesThemeZoomAndLayout()
    {
        const test::ScratchFolder project;
        project.copyIn("tests/data/released/0.1.0/project");
        const std::string settings = QSettings().fileName().toStdString();
        QSettings().sync();
        std::filesystem::create_directories(folderOf(settings));
        QCOMPARE(settings, qgetenv("XDG_CONFIG_HOME").toStdString() + "/clyde/clyde.conf");
        QVERIFY(
            writeFile(settings, replaceAll(releasedFile("config/clyde/clyde.conf"), releasedProject, project.path())));
        QSettings().sync();
        QCOMPARE(recentFiles(), QStringList({project.path("offset.h").c_str(), project.path("scale.cl").c_str()}));

        const auto restoreTheme = qScopeGuard([] { Theme::instance().setMode(Theme::Mode::System); });
        Theme::instance().install();
        QCOMPARE(Theme::instance().mode(), Theme::Mode::Dark);
        Workbench window({});
        QCOMPARE(window.editors().current()->path(), project.path("scale.cl"));
        QVERIFY(window.editors().find(project.path("offset.h")));
        QCOMPARE(window.editors().zoom(), 2);
        QVERIFY(window.isInFront("launch") && window.isInFront("timing") && !window.isInFront("problems"));
    }
};

CLYDE_TEST(ReleasedTest)
#include "released_test.moc"
