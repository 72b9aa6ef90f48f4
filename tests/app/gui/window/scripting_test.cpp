#include "gui/editor/popups.h"
#include "support/window/gestures.h"

#include <QComboBox>
#include <QToolTip>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto notingScript = R"(import numpy as np
open("calls.txt", "a").write("loaded ")
def expected(params, inputs):
    print("gain is", params["gain"])
    return {"y": inputs["x"] * params["gain"]}
)";

std::string writeScriptedScale(const ScratchFolder& folder, std::string_view script = notingScript)
{
    std::string kernel = writeScale(folder, "\n[[checks]]\nbuffer = 'y'\nscript = true\n");
    folder.write("scale.clyde.toml", "script = 'data.py'\n" + folder.read("scale.clyde.toml"));
    folder.write("data.py", script);
    return kernel;
}

} // namespace

class ScriptingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void openingNeverRunsAScript()
    {
        const ScratchFolder folder;
        Workbench window({writeScriptedScale(folder), folder.path("data.py")});
        window.settle();
        QVERIFY(!QFile::exists(folder.path("calls.txt").c_str()));
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(window.context().lastRun()->output, "gain is 2.0\n");
        QCOMPARE(window.labelText("bufferMessage"), "✓ Passes its checks");
        QCOMPARE(window.run(), Status::Ok);
        QCOMPARE(folder.read("calls.txt"), "loaded ");
    }

    void anExceptionIsMarkedInTheUnsavedScript()
    {
        const ScratchFolder folder;
        Workbench window({writeScriptedScale(folder), folder.path("data.py")});
        QCOMPARE(window.run(), Status::Ok);
        window.clickTab("data.py");
        QCOMPARE(window.editors().current()->editor()->language(), CodeEditor::Language::Python);
        window.retype("\"x\"", "'z'");
        QVERIFY(window.context().isStale());
        QCOMPARE(window.run(), Status::Invalid);
        const SourceLocation place = window.editors().diagnostics().at(0).location;
        QCOMPARE(place.file, folder.path("data.py"));
        QCOMPARE(place.line, 5);
    }

    void stopEndsAScript()
    {
        const ScratchFolder folder;
        Workbench window({writeScriptedScale(folder, "open('started', 'w')\nwhile True: pass\n")});
        window.settle();
        window.press(Qt::Key_F5);
        waitUntil([&] { return QFile::exists(folder.path("started").c_str()); }, "the script");
        window.press(Qt::SHIFT | Qt::Key_F5);
        waitUntil([&] { return !window.context().isWorking(); }, "the stop");
        folder.write("data.py", notingScript);
        QCOMPARE(window.run(), Status::Ok);
    }

    void aScriptStartsFromTheFormAndIsSavedWithAnUntitledKernel()
    {
        const ScratchFolder folder;
        Workbench window({folder.write("notes.txt", "")});
        Document* kernel = window.editors().newKernel();
        QCoreApplication::processEvents();
        window.settle();
        QComboBox* contents = nullptr;
        for (QComboBox* box : window.findChildren<QComboBox*>())
            if (!contents && box->isVisible() && box->accessibleName().startsWith("Contents of"))
                contents = box;
        contents->setCurrentText("script");
        emit contents->activated(contents->currentIndex());
        waitUntil([&] { return window.editors().current()->name() == "untitled_data.py"; }, "the script's tab");
        QCOMPARE(window.run(), Status::Ok);

        window.editors().setCurrent(kernel);
        QVERIFY(kernel->saveAs(folder.path("mine.cl")));
        CLYDE_VERIFY_CONTAINS(folder.read("mine.clyde.toml"), "script = \"mine_data.py\"");
        CLYDE_VERIFY_CONTAINS(folder.read("mine_data.py"), "def inputs");
        QCOMPARE(window.run(), Status::Ok);
    }

    void anExperimentHasCompletionHelpAndLiveErrors()
    {
        const ScratchFolder folder;
        Workbench window({writeScale(folder)});
        window.settle();
        window.clickTab("scale.clyde.toml");
        CodeEditor* editor = window.editors().current()->editor();
        editor->select({editor->length(), editor->length()});
        QTest::keyClick(editor, Qt::Key_Return);
        QTest::keyClicks(editor, "[[checks]]");
        QTest::keyClick(editor, Qt::Key_Return);
        for (const char* typed : {"bu", "hol"}) {
            QTest::keyClicks(editor, typed);
            QTest::keyClick(editor, Qt::Key_Tab);
            QTest::keyClicks(editor, "x");
            QTest::keyClick(editor, Qt::Key_End);
            QTest::keyClick(editor, Qt::Key_Return);
        }
        CLYDE_VERIFY_CONTAINS(editor->bytes(), "buffer = \"x\"\nholds = \"x\"\n");
        const std::size_t key = editor->bytes().find("holds") + 1;
        editor->select({key, key});
        window.press(Qt::CTRL | Qt::Key_I);
        QVERIFY(QToolTip::text().contains("must be true for each element"));
        window.retype("holds", "held");
        waitUntil([&] { return hasErrors(window.editors().diagnostics()); }, "a marker");
        CLYDE_VERIFY_CONTAINS(window.editors().diagnostics().at(0).message, "held");
    }
};

CLYDE_TEST(ScriptingTest)
#include "scripting_test.moc"
