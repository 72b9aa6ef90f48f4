#include "gui/shell/examples.h"
#include "gui/welcome/kernel_templates.h"
#include "gui/welcome/welcome_page.h"
#include "support/window/gestures.h"

#include <QApplication>
#include <QDir>

using namespace clyde;
using test::Workbench;

namespace {

WelcomePage& openWelcome(Workbench& window)
{
    window.press(Qt::Key_F1);
    return *window.findChild<WelcomePage*>();
}

} // namespace

class WelcomeTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void theGreetingLeavesWithTheFirstRun()
    {
        Workbench window({});
        const NoticeBar* bar = window.editors().current()->notice();
        QVERIFY(bar->text().startsWith("Welcome"));
        window.settle();
        window.press(Qt::Key_F5);
        QTRY_VERIFY(bar->text().isEmpty());
    }

    void isOneClickFromTheFirstStartAndGreetsOnce()
    {
        {
            Workbench window({});
            QCOMPARE(window.editors().current()->name(), "mandelbrot.cl");
            QVERIFY(!window.findChild<WelcomePage*>());
            test::clickButton(window, "More Examples");
            test::clickButton(*window.findChild<WelcomePage*>(), "Game of Life");
            QCOMPARE(window.editors().current()->name(), "life.cl");
            QVERIFY(window.findChild<WelcomePage*>()->isHidden());
            QVERIFY(window.close());
        }
        Workbench window({});
        window.clickTab("mandelbrot.cl");
        QVERIFY(!test::findButton(window, "More Examples"));
        test::clickButton(window, "Welcome");
        QVERIFY(window.findChild<WelcomePage*>()->isVisible());
    }

    void showsEveryExampleWithAThumbnail()
    {
        QStringList names;
        for (const Example& example : bundledExamples()) {
            QVERIFY2(!QImage(":/thumbnails/" + example.name + ".png").isNull(), qPrintable(example.name));
            names << example.name;
        }
        names.sort();
        QCOMPARE(names,
                 QDir(test::sourcePath("resources/examples").c_str()).entryList(QDir::Dirs | QDir::NoDotAndDotDot));
    }

    void keepsTheKeyboardUntilItLeaves()
    {
        const test::ScratchFolder folder;
        Workbench window({test::writeScale(folder)});
        const WelcomePage& page = openWelcome(window);
        QSet<QWidget*> visited;
        const qsizetype buttons = page.widget()->findChildren<QAbstractButton*>().size();
        for (qsizetype step = 0; step < buttons + 2; ++step) {
            window.press(Qt::Key_Tab);
            QVERIFY(page.isAncestorOf(QApplication::focusWidget()));
            visited << QApplication::focusWidget();
        }
        QCOMPARE(visited.size(), buttons);
        window.press(Qt::Key_Escape);
        QVERIFY(page.isHidden());
        QVERIFY(window.editors().current()->editor()->hasFocus());
    }

    void opensRecentFilesAndSaysWhenOneIsGone()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("<b>&one.h", ""), folder.write("two.h", "")});
        for (Document* document : window.editors().documents())
            window.editors().discard(document);
        QVERIFY(QFile::remove(folder.path("two.h").c_str()));

        test::findButton(openWelcome(window), "<b>&one.h")->setFocus();
        window.press(Qt::Key_Return);
        QCOMPARE(window.editors().current()->name(), "<b>&one.h");
        test::clickButton(openWelcome(window), "two.h");
        QVERIFY(window.findChild<WelcomePage*>()->isHidden());
        QVERIFY(window.editors().notice()->text().contains("two.h"));
    }

    void everyTemplateRunsAsItIs()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("empty.h", "")});
        std::set<std::string> texts;
        for (const KernelTemplate& start : kernelTemplates()) {
            test::clickButton(openWelcome(window), start.title);
            QVERIFY(window.editors().current()->isUntitled());
            texts.insert(window.editors().current()->text());
            QCOMPARE(window.run(), Status::Ok);
            const Report& report = *window.context().lastRun();
            QVERIFY(std::ranges::all_of(report.diagnostics, &Diagnostic::isNoise));
            QVERIFY(std::ranges::any_of(report.run->buffers, &BufferResult::changed));
        }
        QCOMPARE(texts.size(), kernelTemplates().size());
    }
};

CLYDE_TEST(WelcomeTest)
#include "welcome_test.moc"
