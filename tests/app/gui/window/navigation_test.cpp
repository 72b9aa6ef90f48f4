#include "gui/help/manual_window.h"
#include "gui/help/settings_dialog.h"
#include "gui/project/quick_open.h"
#include "support/window/gestures.h"

#include <QApplication>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::test;

class NavigationTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ScratchFolder> m_folder;
    std::unique_ptr<Workbench> m_window;

    CodeEditor& editor() const { return *m_window->editors().current()->editor(); }
    QString currentName() const { return m_window->editors().current()->name(); }

    void placeAt(std::string_view word) const
    {
        const std::size_t offset = editor().bytes().find(word);
        editor().select({offset, offset});
    }

    QStringList tabsOnShow() const
    {
        QStringList titles;
        for (const QTabWidget* group : m_window->editors().findChildren<QTabWidget*>())
            for (int tab = 0; tab < group->count(); ++tab)
                if (group->isTabVisible(tab))
                    titles << group->tabText(tab);
        titles.sort();
        return titles;
    }

private slots:
    void init()
    {
        Workbench::resetUser();
        m_folder = std::make_unique<ScratchFolder>();
        m_folder->write("lib/deep_notes.h", "\n// The gain matters.\n");
        m_window = std::make_unique<Workbench>(std::vector{writeScale(*m_folder)});
        m_window->settle();
    }

    void cleanup() { m_window.reset(); }

    void renamesAParameterAndStillRuns()
    {
        placeAt("gain");
        m_window->press(Qt::SHIFT | Qt::Key_F12);
        QTRY_COMPARE_WITH_TIMEOUT(
            m_window->findChild<QTableView*>("searchResults") ? m_window->labelText("searchSummary") : "",
            "2 references to gain", patienceMs);
        m_window->press(Qt::Key_F2);
        auto* field = QApplication::activePopupWidget()->findChild<QLineEdit*>();
        QTest::keyClicks(field, "factor");
        QTest::keyClick(field, Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(editor().bytes().find("gain") == std::string::npos, patienceMs);
        QCOMPARE(m_window->run(), Status::Ok);
        QCOMPARE(m_window->valuesOf("y"), (std::vector{2.0, 4.0, 6.0, 8.0}));
        clickButton(*m_window, "Undo in All");
        QCOMPARE(std::string(editor().bytes()), m_folder->read("scale.cl"));
        QCOMPARE(m_window->context().experimentText(), m_folder->read("scale.clyde.toml"));
    }

    void formatsAsOneUndoStep()
    {
        editor().replaceText("kernel void scale(){int  here;}");
        placeAt("here");
        m_window->press(Qt::CTRL | Qt::SHIFT | Qt::Key_I);
        QTRY_VERIFY_WITH_TIMEOUT(editor().bytes().find("int here") != std::string::npos, patienceMs);
        QVERIFY(editor().bytes({0, editor().caret()}).ends_with("int"));
        editor().undo();
        QCOMPARE(editor().bytes(), "kernel void scale(){int  here;}");
    }

    void typesAtSeveralCaretsAndNeverAShortcut()
    {
        editor().replaceText("a = a + ab;\nb;\n");
        editor().select({0, 1});
        m_window->press(Qt::CTRL | Qt::Key_D);
        QTest::keyClicks(&editor(), "xy");
        QTest::keyClick(&editor(), Qt::Key_Escape);
        editor().select({0, 0});
        m_window->press(Qt::CTRL | Qt::ALT | Qt::Key_Down);
        QTest::keyClicks(&editor(), "//");
        QTest::sendKeyEvent(QTest::Click, &editor(), Qt::Key_Semicolon, ";", Qt::ControlModifier);
        QCOMPARE(editor().bytes(), "//xy = xy + ab;\n//b;\n");
    }

    void aKernelAndItsExperimentShareATabUntilSplit()
    {
        QCOMPARE(tabsOnShow(), QStringList{"scale.cl"});
        m_window->press(Qt::ALT | Qt::Key_O);
        QCOMPARE(tabsOnShow(), QStringList{"scale.clyde.toml"});
        m_window->press(Qt::ALT | Qt::Key_O);
        m_window->press(Qt::CTRL | Qt::Key_Backslash);
        QCOMPARE(tabsOnShow().size(), 2);
        Document* experiment = m_window->editors().find(m_folder->path("scale.clyde.toml"));
        QVERIFY(experiment->isVisible() && editor().isVisible());
        experiment->setFocus();
        QCOMPARE(currentName(), "scale.clyde.toml");
        m_window->press(Qt::CTRL | Qt::Key_Backslash);
        m_window->press(Qt::CTRL | Qt::Key_W);
        QVERIFY(m_window->editors().documents().empty());
    }

    void theCurrentTabIsInViewAmongMany()
    {
        constexpr int kernels = 12;
        EditorArea& editors = m_window->editors();
        for (int i = 0; i < kernels; ++i) {
            const std::string stem = fmt::format("a_kernel_with_a_long_name_{}", i);
            const std::string experiment = m_folder->write(stem + ".clyde.toml", "sources = '" + stem + ".cl'\n");
            editors.openForUser(m_folder->write(stem + ".cl", "kernel void k() {}"));
            editors.openForUser(experiment);
        }
        const std::vector<Document*> all = editors.documents();
        QCOMPARE(std::ssize(all), 2 * (kernels + 1));
        const auto* bar = editors.current()->parentWidget()->parentWidget()->findChild<QTabBar*>();
        editors.setCurrent(all.back());
        for (const Document* next : all) {
            editors.showNeighbourTab(1);
            QCOMPARE(editors.current(), next);
            QTRY_VERIFY(bar->rect().contains(bar->tabRect(bar->currentIndex())));
        }
    }

    void findsFilesAndTextInTheFolder()
    {
        m_window->press(Qt::CTRL | Qt::Key_P);
        const auto* popup = m_window->findChild<QuickOpen*>();
        QTest::keyClicks(popup->findChild<QLineEdit*>(), "dpnts:2");
        QTRY_COMPARE(popup->findChild<QTreeWidget*>()->topLevelItemCount(), 1);
        QTest::keyClick(popup->findChild<QLineEdit*>(), Qt::Key_Return);
        QCOMPARE(currentName(), "deep_notes.h");
        QCOMPARE(editor().lineAt(editor().caret()), 2);

        m_window->retype("matters", "unsaved");
        m_window->clickTab("scale.cl");
        m_window->press(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        QTest::keyClicks(m_window->widgetIn<QLineEdit>("search"), "GAIN unsaved");
        auto* rows = m_window->findChild<QTableView*>("searchResults");
        QTRY_COMPARE(rows->model()->index(0, 0).data().toString(), "lib/deep_notes.h:2");
        emit rows->activated(rows->model()->index(0, 0));
        QCOMPARE(editor().bytes(editor().wordAt(editor().caret())), "gain");

        m_window->press(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        const auto* tree = m_window->findChild<QTreeView*>("folderTree");
        QTRY_COMPARE(tree->model()->rowCount(tree->rootIndex()), 3);
    }

    void theManualOpensAtThePanelInUseAndIsSearched()
    {
        m_window->press(Qt::ALT | Qt::Key_1);
        m_window->press(Qt::SHIFT | Qt::Key_F1);
        const auto* manual = m_window->findChild<ManualWindow*>();
        QCOMPARE(manual->page(), "launch-panel.md");
        QTest::keyClicks(manual->findChild<QLineEdit*>(), "slurm shards");
        QCOMPARE(manual->page(), "tuning.md");
    }

    void settingsTakeEffectAtOnce()
    {
        m_window->press(Qt::CTRL | Qt::Key_Comma);
        m_window->findChild<SettingsDialog*>()->findChild<QSpinBox*>()->stepBy(3);
        QCOMPARE(m_window->editors().zoom(), 3);
    }
};

CLYDE_TEST(NavigationTest)
#include "navigation_test.moc"
