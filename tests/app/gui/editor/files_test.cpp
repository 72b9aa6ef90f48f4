#include "gui/editor/recent_files.h"
#include "gui/editor/recovery.h"
#include "shown_area.h"

#include <QApplication>
#include <QDirIterator>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QSignalSpy>
#include <QTimer>

#include <filesystem>

using namespace clyde;
using namespace clyde::test;
using namespace std::string_literals;

namespace {

QStringList recoveryCopies()
{
    QStringList paths;
    for (QDirIterator copies(Recovery::folder(), {"*.unsaved"}, QDir::Files, QDirIterator::Subdirectories);
         copies.hasNext();)
        paths << copies.next();
    return paths;
}

void answerNextQuestion(QMessageBox::StandardButton answer)
{
    QTimer::singleShot(
        0, [answer] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(answer)->click(); });
}

/// Leaves unsaved text behind, as an instance that ends without quitting does.
void abandonEdit(const std::string& path, const std::string& text)
{
    EditorArea area;
    valueOf(area.open(path))->replaceText(text);
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void savesUneditedBytesAsTheyWere()
    {
        ShownArea shown;
        const std::string tail = "b\r\nc\nd\re // gr\xF6\xDF \0 end\r\n\xFF"s;
        Document* document = shown.open("a.cl", "\xEF\xBB\xBF"
                                                "a\r\n" +
                                                    tail);
        moveCaret(document, 1, 2);
        typeInto(document, "\nx");
        QCOMPARE(shown.area.overlay().at(document->path()), "a\r\nx\r\n" + tail);
        QTest::keyClick(document->editor(), 's', Qt::ControlModifier);
        QCOMPARE(shown.folder.read("a.cl"), "\xEF\xBB\xBF"
                                            "a\r\nx\r\n" +
                                                tail);
        QVERIFY(!document->isModified() && shown.area.overlay().empty());
    }

    void losesNothingWhenASaveFails()
    {
        ShownArea shown;
        Document* document = shown.open("gone/a.cl", "a");
        typeInto(document, "x");
        std::filesystem::remove_all(shown.folder.path("gone"));
        document->checkDisk();
        answerNextQuestion(QMessageBox::Save);
        QVERIFY(!shown.area.closeDocument(document));
        CLYDE_VERIFY_CONTAINS(document->notice()->text().toStdString(), "Not saved");
        QVERIFY(document->isModified());
        QCOMPARE(shown.area.current()->text(), "xa");
    }

    void followsTheDiskWhileUnedited()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "zero");
        for (const std::string text : {"one", "two", "three"}) {
            QVERIFY(writeFile(document->path(), text));
            QTRY_COMPARE_WITH_TIMEOUT(document->text(), text, patience);
            QVERIFY(!document->isModified());
        }
        std::filesystem::remove(document->path());
        QTRY_VERIFY_WITH_TIMEOUT(document->isModified(), patience);
        clickButton(document->notice(), "Save Again");
        QCOMPARE(shown.folder.read("a.cl"), "three");
    }

    void neverOverwritesAnotherVersionUnasked()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "base");
        document->replaceText("mine");
        shown.folder.write("a.cl", "theirs");
        QVERIFY(!shown.area.save(document));
        shown.folder.write("a.cl", "theirs again");
        clickButton(document->notice(), "Overwrite with Mine");
        QCOMPARE(shown.folder.read("a.cl"), "theirs again");
        clickButton(document->notice(), "Overwrite with Mine");
        QCOMPARE(shown.folder.read("a.cl"), "mine");

        document->replaceText("mine again");
        shown.folder.write("a.cl", "theirs");
        QTRY_VERIFY_WITH_TIMEOUT(document->hasConflict(), patience);
        clickButton(document->notice(), "Load from Disk");
        QCOMPARE(document->text(), "theirs");
        QVERIFY(!document->isModified());
        document->undo();
        QCOMPARE(document->text(), "mine again");
    }

    void draftsStayOffTheDiskUntilSaved()
    {
        ShownArea shown;
        Document* kernel = shown.open("a.cl", "k");
        const std::string path = shown.folder.path("a.clyde.toml");
        const std::uint64_t before = shown.area.revision();
        Document* draft = valueOf(shown.area.openOrDraft(path, "n = 1\n", EditorArea::Tab::Background));
        QCOMPARE(shown.area.current(), kernel);
        QVERIFY(shown.area.revision() > before);
        QCOMPARE(shown.area.overlay().at(path), "n = 1\n");
        QVERIFY(shown.area.saveAll() && shown.area.confirmQuit() && !std::filesystem::exists(path));

        draft->replaceText("n = 2\n");
        shown.folder.write("a.clyde.toml", "n = 3\n");
        QVERIFY(!shown.area.saveAll());
        QCOMPARE(shown.folder.read("a.clyde.toml"), "n = 3\n");
    }

    void namesAnUntitledKernelWhenSaved()
    {
        ShownArea shown;
        Document* first = shown.area.newKernel();
        QVERIFY(first->isUntitled() && shown.area.newKernel()->path() != first->path());
        const QSignalSpy renames(&shown.area, &EditorArea::documentRenamed);
        QTimer::singleShot(0, [&shown] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            dialog->findChild<QLineEdit*>()->setText(QString::fromStdString(shown.folder.path("mine")));
            dialog->accept();
        });
        QVERIFY(shown.area.save(first));
        QCOMPARE(shown.folder.read("mine.cl"), first->text());
        QCOMPARE(renames.size(), 1);
        first->editor()->viewport()->grab();
        QVERIFY(first->editor()->send(CodeEditor::SCI_GETSTYLEAT, first->text().find("void")) != 0);
        QCOMPARE(recentFiles().first().toStdString(), first->path());
    }

    void opensNoStrayWindowWhenANoticeIsReplacedAtOnce()
    {
        ShownArea shown;
        NoticeBar* bar = shown.area.notice();
        bar->tell(Severity::Note, "shown");
        bar->tell(Severity::Note, "first", {{"Choice", [] {}}});
        bar->tell(Severity::Note, "second");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
        QCOMPARE(std::ranges::count(QApplication::topLevelWidgets(), true, &QWidget::isVisible), 1);
    }

    void asksBeforeClosing()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "a");
        typeInto(document, "x");
        answerNextQuestion(QMessageBox::Cancel);
        QVERIFY(!shown.area.confirmQuit());
        answerNextQuestion(QMessageBox::Discard);
        QVERIFY(shown.area.closeDocument(document));
        QCOMPARE(shown.folder.read("a.cl"), "a");
        QVERIFY(!shown.area.current() && !shown.area.commands().save->isEnabled());
    }

    void opensFilesDroppedOnTheText()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "a");
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(shown.folder.write("b & c.cl", "b").c_str()),
                       QUrl::fromLocalFile(shown.folder.path("missing.cl").c_str())});
        QDragEnterEvent enter({90, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({90, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(document->editor()->viewport(), &enter);
        QApplication::sendEvent(document->editor()->viewport(), &drop);
        QCOMPARE(shown.area.current()->text(), "b");
        QCOMPARE(document->text(), "a");
        CLYDE_VERIFY_CONTAINS(shown.area.notice()->text().toStdString(), "missing.cl");
    }

    /// Runs a second copy of this test, which edits and waits to be killed.
    void bringsTextBackAfterAKill()
    {
        ShownArea shown;
        if (qEnvironmentVariableIsSet("CLYDE_EDITED_FILE")) {
            qputenv("XDG_DATA_HOME", qgetenv("CLYDE_DATA_HOME"));
            typeInto(valueOf(shown.area.open(qgetenv("CLYDE_EDITED_FILE").toStdString())), "x");
            QEventLoop().exec();
        }
        const std::string path = shown.folder.write("a.cl", "gr\xF6\r\n");
        QProcess other;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("CLYDE_EDITED_FILE", path.c_str());
        environment.insert("CLYDE_DATA_HOME", qEnvironmentVariable("XDG_DATA_HOME"));
        environment.insert("TMPDIR", shown.folder.path().c_str());
        other.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        other.setProcessEnvironment(environment);
        other.start(QCoreApplication::applicationFilePath(), {"files_test", QTest::currentTestFunction()});
        QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies().size(), 1, patience);
        QVERIFY(shown.area.restoreUnsaved().empty());

        other.kill();
        QVERIFY(other.waitForFinished(patience));
        QCOMPARE(shown.area.restoreUnsaved().size(), 1U);
        QCOMPARE(shown.area.current()->text(), "xgr\xF6\r\n");
        QCOMPARE(shown.folder.read("a.cl"), "gr\xF6\r\n");
        QCOMPARE(recoveryCopies().size(), 1);
        QVERIFY(shown.area.saveAll());
        QTRY_VERIFY_WITH_TIMEOUT(recoveryCopies().isEmpty(), patience);
    }

    void recoversEveryVersionAndRespectsTheDisk()
    {
        ShownArea shown;
        const std::string path = shown.folder.write("a.cl", "base");
        abandonEdit(path, "first");
        abandonEdit(path, "second");
        shown.folder.write("a.cl", "theirs");
        const std::vector<Document*> restored = shown.area.restoreUnsaved();
        QCOMPARE(restored.size(), 2U);
        QCOMPARE((std::set{restored[0]->text(), restored[1]->text()}), (std::set{"first"s, "second"s}));
        QVERIFY(restored[0]->hasConflict() && !restored[0]->save());
        QVERIFY(restored[1]->isUntitled() && restored[1]->isModified());
    }

    void setsADamagedCopyAside()
    {
        ShownArea shown;
        abandonEdit(shown.folder.write("a.cl", "base"), "a long edit");
        QFile copy(recoveryCopies().first());
        QVERIFY(copy.resize(copy.size() - 3));
        QVERIFY(shown.area.restoreUnsaved().empty());
        CLYDE_VERIFY_CONTAINS(shown.area.notice()->text().toStdString(), "damaged-");
        QVERIFY(recoveryCopies().isEmpty());
    }
};

CLYDE_TEST(FilesTest)
#include "files_test.moc"
