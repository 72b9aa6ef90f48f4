#include "gui/assist/outline_popup.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/popups.h"
#include "support/window/workbench.h"

#include <QLineEdit>
#include <QToolTip>

using namespace clyde;
using namespace clyde::test;

namespace {

constexpr auto assistedKernel = R"(#include "tone.h"
#if DEPTH > 4
#define DEEP
#endif
kernel void spin(global volatile int* flag, global float4* pixels)
{
    pixels[0].x = brighten(pixels[1].y);
    while (flag[0] == 0) {}
    HERE;
}
)";

constexpr auto assistedExperiment = R"(format = 1
sources = ["k.cl"]
defines = { DEPTH = 2, HERE = "" }
buffers.flag = { type = "int", shape = [1] }
buffers.pixels = { type = "float4", shape = [2] }
steps = [{ kernel = "spin", global = [1] }]
)";

} // namespace

class AssistanceTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    std::unique_ptr<Workbench> m_window;

    CodeEditor* editor() const { return m_window->editors().current()->editor(); }
    std::string caretLine() const { return editor()->bytes(editor()->lineRange(editor()->lineAt(editor()->caret()))); }

    void typeInBody(const QString& text)
    {
        m_window->retype("HERE", {});
        QTest::keyClicks(editor(), text);
    }

    void placeCaret(std::string_view word)
    {
        const std::size_t offset = editor()->bytes().find(word) + 1;
        editor()->select({offset, offset});
    }

    template <typename Popup>
    Popup* awaitPopup()
    {
        waitUntil([this] { return editor()->findChild<Popup*>() && editor()->findChild<Popup*>()->isVisible(); },
                  "a popup");
        return editor()->findChild<Popup*>();
    }

private slots:
    void init()
    {
        Workbench::resetUser();
        m_folder.write("tone.h", "// Scales by <b>3</b> & more.\nfloat brighten(float x) { return 3 * x; }\n");
        m_folder.write("k.clyde.toml", assistedExperiment);
        m_window = std::make_unique<Workbench>(std::vector{m_folder.write("k.cl", assistedKernel)});
        m_window->settle();
    }

    void cleanup() { m_window.reset(); }

    void marksMistakesWhileAKernelHoldsTheDriver()
    {
        m_window->startEndlessRun();
        m_window->retype("HERE", "flag[0] = flagg[1]");
        waitUntil(
            [this] {
                return editor()->markers()->all().size() == 1 &&
                       editor()->bytes(editor()->markers()->all()[0].range) == "flagg";
            },
            "a marker");
        QCOMPARE(m_window->editors().diagnostics()[0].origin, Origin::Clang);
        QVERIFY(m_window->context().isRunning());

        m_window->context().stop();
        m_window->settle();
        QCOMPARE(m_window->editors().diagnostics().size(), 1U);
        QCOMPARE(m_window->editors().diagnostics()[0].origin, Origin::DriverAndClang);
    }

    void dimsBranchesByTheExperimentsDefines()
    {
        waitUntil([this] { return editor()->isDimmed(3); }, "a dimmed line");
        QVERIFY(!editor()->isDimmed(2) && !editor()->isDimmed(4));
        m_window->context().editExperiment(QString(assistedExperiment).replace("DEPTH = 2", "DEPTH = 8").toStdString());
        waitUntil([this] { return !editor()->isDimmed(3); }, "a bright line");
    }

    void completesNamesAndSwizzlesWhileTyping()
    {
        typeInBody("pix");
        awaitPopup<CompletionPopup>();
        QTest::keyClick(editor(), Qt::Key_Return);
        QTest::keyClicks(editor(), "[0].o");
        awaitPopup<CompletionPopup>();
        QTest::keyClick(editor(), Qt::Key_Tab);
        QCOMPARE(caretLine(), "    pixels[0].odd;");
    }

    void enterAfterAWholeWordStartsALine()
    {
        const int lines = editor()->lineCount();
        typeInBody("float");
        awaitPopup<CompletionPopup>();
        QTest::keyClick(editor(), Qt::Key_Return);
        QCOMPARE(editor()->lineCount(), lines + 1);
    }

    void insertsSnippetsThatBuild()
    {
        editor()->select({editor()->length(), editor()->length()});
        m_window->press(QKeySequence("Ctrl+J"));
        awaitPopup<CompletionPopup>();
        QTest::keyClicks(editor(), "kernel2");
        QTest::keyClick(editor(), Qt::Key_Return);
        m_window->settle();
        QCOMPARE(m_window->context().prepared()->program->kernels.size(), 2U);
    }

    void followsTheParameterBeingTyped()
    {
        typeInBody("clamp(1, 2");
        const CallTip* tip = awaitPopup<CallTip>();
        const auto stressed = [tip] { return tip->text().section("<b ", 1).section("</b>", 0, 0); };
        waitUntil([&] { return stressed().contains("low"); }, "the second parameter");
        QTest::keyClicks(editor(), ", 3");
        waitUntil([&] { return stressed().contains("high"); }, "the third parameter");
        QTest::keyClicks(editor(), ")");
        waitUntil([&] { return !tip->isVisible(); }, "the tip to close");
    }

    void describesAndJumpsToADefinition()
    {
        placeCaret("brighten");
        m_window->press(QKeySequence("Ctrl+I"));
        waitUntil([] { return QToolTip::text().contains("float brighten(float x)"); }, "a description");
        CLYDE_VERIFY_CONTAINS(QToolTip::text().toStdString(), "&amp; more");

        m_window->press(Qt::Key_F12);
        waitUntil([this] { return m_window->editors().current()->path() == m_folder.path("tone.h"); }, "the header");
        QCOMPARE(editor()->lineAt(editor()->caret()), 2);
        m_window->press(QKeySequence("Alt+Left"));
        CLYDE_VERIFY_CONTAINS(caretLine(), "= brighten(");
    }

    void jumpsFromTheOutline()
    {
        m_window->press(QKeySequence("Ctrl+Shift+O"));
        auto* filter = awaitPopup<OutlinePopup>()->findChild<QLineEdit*>();
        QTest::keyClicks(filter, "sp");
        QTest::keyClick(filter, Qt::Key_Return);
        QCOMPARE(editor()->lineAt(editor()->caret()), 5);
    }

    void linksCompilerOutputToTheSourceBothWays()
    {
        auto* dock = m_window->findChild<QDockWidget*>("compiler");
        dock->show();
        dock->raise();
        waitUntil([dock] { return dock->findChild<CodeEditor*>() != nullptr; }, "the panel");
        waitUntil([this] { return m_window->labelText("provenance").starts_with("From "); }, "the IR");
        auto* listing = dock->findChild<CodeEditor*>();

        placeCaret("while");
        waitUntil(
            [listing] {
                const int marked = static_cast<int>(listing->send(CodeEditor::SCI_MARKERNEXT, 0, 0xFFFFFF)) + 1;
                return marked > 0 && listing->bytes(listing->lineRange(marked)).ends_with("k.cl:8");
            },
            "the loop's code to be marked");

        const std::size_t multiplication = listing->bytes().find("fmul");
        listing->select({multiplication, multiplication});
        QTest::keyClick(listing, Qt::Key_Return);
        QCOMPARE(m_window->editors().current()->path(), m_folder.path("tone.h"));
        QCOMPARE(editor()->lineAt(editor()->caret()), 2);
    }
};

CLYDE_TEST(AssistanceTest)
#include "assistance_test.moc"
