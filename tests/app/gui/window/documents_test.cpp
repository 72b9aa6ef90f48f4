#include "gui/views/data_panel.h"
#include "support/window/gestures.h"

#include <QDir>
#include <QLabel>

using namespace clyde;
using test::Workbench;
using Values = std::vector<double>;

namespace {

constexpr auto twiceKernel = R"(kernel void twice(global const float* in, global float* out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = 2 * in[i];
}
)";

QStringList filesIn(const test::ScratchFolder& folder)
{
    return QDir(folder.path().c_str()).entryList(QDir::Files | QDir::Hidden);
}

/// What a form would do.
void addComment(Workbench& window)
{
    window.context().editExperiment(window.context().experimentText() + "# my setting\n");
}

} // namespace

class DocumentsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void runsABareKernelAndLeavesNoFile()
    {
        const test::ScratchFolder folder;
        const std::string kernel = folder.write("twice.cl", twiceKernel);
        Workbench window({kernel});
        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(window.valuesOf("in")[5] != 0);
        QCOMPARE(window.valuesOf("out")[5], 2 * window.valuesOf("in")[5]);
        QVERIFY(!window.context().isStale());
        QVERIFY(window.editors().find(folder.path("twice.clyde.toml")));
        QCOMPARE(window.editors().current()->path(), kernel);

        window.retype("int n)", "int n, float unused)");
        window.press(Qt::CTRL | Qt::Key_S);
        QCOMPARE(window.run(), Status::Ok);
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "unused");

        window.press(Qt::CTRL | Qt::Key_W);
        QTRY_VERIFY(window.editors().documents().empty());
        QTRY_COMPARE(window.context().experimentPath(), "");
        QVERIFY(window.close());
        QCOMPARE(filesIn(folder), QStringList{"twice.cl"});
    }

    void loadsABinaryOnlyWhenAsked()
    {
        const test::ScratchFolder folder;
        folder.write("k.bin", "not a program");
        test::Workbench window({folder.write("k.toml", "binary = 'k.bin'\n")});
        window.settle();
        QVERIFY(!window.context().newestAnswer()->report->build);
        CLYDE_VERIFY_CONTAINS(window.editors().diagnostics().at(0).message, "does not load it");
        QCOMPARE(window.run(), Status::BuildFailed);
    }

    void savesATouchedDraftBesideItsKernel()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("twice.cl", twiceKernel)});
        window.settle();
        addComment(window);
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(filesIn(folder), QStringList{"twice.cl"});
        window.press(Qt::CTRL | Qt::Key_S);
        CLYDE_VERIFY_CONTAINS(folder.read("twice.clyde.toml"), "# my setting");
    }

    void asksBeforeSaveAsReplacesAnExperiment()
    {
        const test::ScratchFolder folder;
        const std::string occupied = test::writeScale(folder);
        const std::string before = folder.read("scale.clyde.toml");
        Workbench window({folder.write("twice.cl", twiceKernel)});
        window.settle();
        addComment(window);
        QVERIFY(window.editors().current()->saveAs(occupied));
        QTRY_COMPARE(window.context().experimentText(), before);
        test::clickButton(window, "Use Mine Instead");
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "# my setting");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(folder.read("scale.clyde.toml"), before);
    }

    void takesTheExperimentAlongOnSaveAs()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder, "[buffers.extra]\ntype = \"int\"\nfile = \"extra.csv\"\n");
        folder.write("extra.csv", "1\n2\n");
        folder.write("other/keep", "");
        Workbench window({kernel});
        window.settle();
        addComment(window);
        QVERIFY(window.editors().current()->saveAs(folder.path("other/copy.cl")));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.context().experimentPath(), folder.path("other/copy.clyde.toml"));
        for (const char* part : {"[\"copy.cl\"]", "\"../extra.csv\"", "# my setting"})
            CLYDE_VERIFY_CONTAINS(folder.read("other/copy.clyde.toml"), part);
    }

    void followsShortFormsThroughASignatureEditAndSaveAs()
    {
        const test::ScratchFolder folder;
        folder.write("k.cl", "#include \"two.h\"\nkernel void k(global float* y) { y[get_global_id(0)] = TWO; }\n");
        folder.write("two.h", "#define TWO 2\n");
        folder.write("other/keep", "");
        Workbench window({folder.write("k.clyde.toml", "sources = 'k.cl'\ngoals.solution = 'solution.cl'\n"
                                                       "buffers.y = { type = 'float', shape = 4 }\n"
                                                       "[[steps]]\nkernel = 'k'\nglobal = 4\n")});
        window.settle();
        window.editors().setCurrent(window.editors().find(folder.path("k.cl")));
        window.retype("float* y", "float* y, int spare");
        QCOMPARE(window.run(), Status::Ok);
        QVERIFY(window.editors().current()->saveAs(folder.path("other/copy.cl")));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y"), (Values{2, 2, 2, 2}));
        for (const char* part : {"sources = \"copy.cl\"", "\"../solution.cl\"", "global = 4\n"})
            CLYDE_VERIFY_CONTAINS(folder.read("other/copy.clyde.toml"), part);
    }

    void exportsNeverReplaceAnInput()
    {
        const test::ScratchFolder folder;
        const std::string data = folder.write("extra.csv", "1\n2\n");
        Workbench window({test::writeScale(folder, "[buffers.extra]\ntype = \"int\"\nfile = \"extra.csv\"\n")});
        QCOMPARE(window.run(), Status::Ok);
        auto* panel = window.findChild<DataPanel*>();
        panel->save(data.c_str(), true);
        const auto refuses = [](const QLabel* label) { return label->text().contains("would overwrite an input"); };
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(panel->findChildren<QLabel*>(), refuses), test::patienceMs);
        QCOMPARE(folder.read("extra.csv"), "1\n2\n");
    }

    void keepsResultsThroughSaveAs()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        QCOMPARE(window.run(), Status::Ok);
        const auto saveAs = [&](const char* name) {
            QVERIFY(window.editors().current()->saveAs(folder.path(name)));
            QCoreApplication::processEvents();
            window.settle();
        };
        saveAs("copy.cl");
        QCOMPARE(window.context().experimentPath(), folder.path("copy.clyde.toml"));
        QCOMPARE(window.valuesOf("y"), (Values{2, 4, 6, 8}));
        QVERIFY(!window.context().isStale());

        window.retype("gain * x", "gain + x");
        saveAs("changed.cl");
        QVERIFY(window.context().isStale());

        window.editors().newKernel();
        QCOMPARE(window.run(), Status::Ok);
        saveAs("square.cl");
        QVERIFY(window.context().lastRun() && !window.context().isStale());
    }

    void keepsAnExperimentsPathsTrueOnSaveAs()
    {
        const test::ScratchFolder folder;
        test::writeScale(folder);
        folder.write("other/keep", "");
        Workbench window({folder.path("scale.clyde.toml")});
        window.settle();
        QVERIFY(window.editors().current()->saveAs(folder.path("other/study.toml")));
        CLYDE_VERIFY_CONTAINS(folder.read("other/study.toml"), "../scale.cl");
        QCOMPARE(window.run(), Status::Ok);
    }

    void keepsBothExperimentsWhenSaveAsMeetsAnEditedOne()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        addComment(window);
        test::valueOf(window.editors().openOrDraft(folder.path("copy.clyde.toml"), "", EditorArea::Tab::Background))
            ->replaceText("# other work\n");
        QVERIFY(window.editors().current()->saveAs(folder.path("copy.cl")));
        QVERIFY(window.editors().find(folder.path("scale.clyde.toml")));
        CLYDE_VERIFY_CONTAINS(window.editors().find(folder.path("scale.clyde.toml"))->text(), "# my setting");
    }

    void keepsSettingsThroughASignatureEdit()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        const std::string original = window.context().experimentText();

        window.retype(", float gain)", ", float gai)");
        window.retype("gain * x", "gai * x");
        window.settle();
        QCOMPARE(window.context().experimentText(), original);

        window.retype("gai * x", "gain * x");
        window.retype("float gai)", "float gain, global int* marks)");
        window.settle();
        QVERIFY(!hasErrors(window.editors().diagnostics()));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.valuesOf("y"), (Values{2, 4, 6, 8}));
        QVERIFY(!window.context().isStale());
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "gain = 2.0 # chosen with care");
        CLYDE_VERIFY_CONTAINS(window.context().experimentText(), "[buffers.marks]");
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "fitted");
        window.context().undo();
        QCOMPARE(window.context().experimentText(), original);
    }

    void neverRewritesAnExperimentThatIsBeingTyped()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        window.settle();
        window.clickTab("scale.clyde.toml");
        window.retype("gain = \"gain\"", "gian = 5");
        const std::string typed = window.context().experimentText();
        QCOMPARE(window.run(), Status::Invalid);
        QCOMPARE(window.context().experimentText(), typed);
        CLYDE_VERIFY_CONTAINS(window.noticeText("runBanner"), "gian");
    }

    void opensAHeaderAtItsErrorAndKeepsTheExperiment()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        const std::string header = folder.write("bias.h", "\nconstant float bias = nothing;\n");
        folder.write("scale.cl", "#include \"bias.h\"\n" + folder.read("scale.cl"));
        Workbench window({kernel});
        QCOMPARE(window.run(), Status::BuildFailed);
        window.press(Qt::Key_F8);
        QCOMPARE(window.editors().current()->path(), header);
        CLYDE_VERIFY_CONTAINS(window.labelText("caret"), "Ln 2,");
        window.retype("nothing", "1");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.context().experimentPath(), folder.path("scale.clyde.toml"));
    }

    void followsTheTabsAndKeepsEachResult()
    {
        const test::ScratchFolder folder;
        test::writeScale(folder);
        QVERIFY(QFile::rename(folder.path("scale.clyde.toml").c_str(), folder.path("study.toml").c_str()));
        Workbench window({folder.path("study.toml"), folder.write("twice.cl", twiceKernel)});
        QCOMPARE(window.run(), Status::Ok);

        window.clickTab("twice.cl");
        QCOMPARE(window.context().experimentPath(), folder.path("twice.clyde.toml"));
        window.settle();
        QVERIFY(!window.context().lastRun());

        window.clickTab("scale.cl");
        QCOMPARE(window.context().experimentPath(), folder.path("study.toml"));
        QCOMPARE(window.valuesOf("y"), (Values{2, 4, 6, 8}));
        QVERIFY(!window.context().isStale());
    }
};

CLYDE_TEST(DocumentsTest)
#include "documents_test.moc"
