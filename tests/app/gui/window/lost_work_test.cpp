#include "gui/editor/recovery.h"
#include "support/window/gestures.h"

#include <QDirIterator>
#include <QProcess>
#include <QScopeGuard>
#include <QSettings>

#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <set>

using namespace clyde;
using test::Workbench;

namespace {

bool isKeptForRecovery(const std::string& text)
{
    for (QDirIterator files(Recovery::folder(), {"*.unsaved"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();)
        if (readFile(files.next().toStdString()).value_or("").ends_with(text))
            return true;
    return false;
}

/// Longer than any file that fillDisk() leaves room for. That room is for the test's own output.
const std::string longComment = "/*" + QString("a line of a long comment\n").repeated(40'000).toStdString() + "*/";

[[nodiscard]] auto fillDisk()
{
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit little{longComment.size() - 1, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &little);
    return qScopeGuard([usual] { setrlimit(RLIMIT_FSIZE, &usual); });
}

/// It binds root too, since this thread gives up the right to override permissions.
[[nodiscard]] auto makeReadOnly(const std::string& folder)
{
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> usual{};
    syscall(SYS_capget, &header, usual.data());
    auto fewer = usual;
    fewer[0].effective &= ~(1U << CAP_DAC_OVERRIDE);
    syscall(SYS_capset, &header, fewer.data());
    chmod(folder.c_str(), 0500);
    return qScopeGuard([=]() mutable {
        chmod(folder.c_str(), 0700);
        syscall(SYS_capset, &header, usual.data());
    });
}

/// The real program, which types a space at the start of `file`.
void startTypingInstance(QProcess& program, const std::string& file)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LD_PRELOAD", test::buildPath("tests/libclyde_typist.so").c_str());
    program.setProcessEnvironment(environment);
    program.start(test::buildPath("bin/clyde-gui").c_str(), {file.c_str()});
    test::waitUntil([&] { return isKeptForRecovery(" " + test::valueOf(readFile(file))); }, "the typed text");
}

std::string noticeOf(const Document* document)
{
    return document->notice()->text().toStdString();
}

} // namespace

class LostWorkTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Workbench::resetUser(); }

    void keepsTextOnAFullDiskAndCatchesUpWhenThereIsRoom()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("a.h", "old")});
        Document* document = window.editors().current();
        {
            const auto full = fillDisk();
            document->replaceText(longComment);
            window.press(Qt::CTRL | Qt::Key_S);
            CLYDE_VERIFY_CONTAINS(noticeOf(document), "Not saved");
            QTRY_VERIFY_WITH_TIMEOUT(window.editors().notice()->text().contains("not survive"), test::patienceMs);
            QCOMPARE(folder.read("a.h"), "old");
            QCOMPARE(QDir(folder.path().c_str()).entryList(QDir::Files | QDir::Hidden), QStringList{"a.h"});
        }
        QTRY_COMPARE_WITH_TIMEOUT(window.editors().notice()->text(), "", test::patienceMs);
        QVERIFY(isKeptForRecovery(longComment));
        window.press(Qt::CTRL | Qt::Key_S);
        QVERIFY(folder.read("a.h") == longComment && noticeOf(document).empty());
    }

    void recoversOnAFullDiskUntilTheTextIsDropped()
    {
        const test::ScratchFolder folder;
        const std::string header = folder.write("a.h", "old");
        Workbench({header}).editors().current()->replaceText(longComment);
        const auto full = fillDisk();
        QVERIFY(Workbench({header}).editors().current()->text() == longComment);
        {
            Workbench window({header});
            QVERIFY(window.editors().current()->text() == longComment);
            window.press(Qt::CTRL | Qt::Key_Z);
            QVERIFY(window.close());
        }
        QCOMPARE(Workbench({header}).editors().current()->text(), "old");
    }

    void goesOnSayingThatOverwritingInAReadOnlyFolderFailed()
    {
        const test::ScratchFolder folder;
        Workbench window({folder.write("shared/a.h", "old")});
        Document* document = window.editors().current();
        document->replaceText("mine");
        folder.write("shared/a.h", "theirs");
        const auto readOnly = makeReadOnly(folder.path("shared"));
        test::clickButton(*document, "&Overwrite");
        document->checkDisk();
        CLYDE_VERIFY_CONTAINS(noticeOf(document), "Permission denied");
        QVERIFY(test::findButton(*document, "Save &As") && document->isModified());
        QCOMPARE(folder.read("shared/a.h"), "theirs");
        QVERIFY(document->saveAs(folder.path("a.h")));
        QCOMPARE(folder.read("a.h"), "mine");
    }

    void startsAndRunsWithDamagedSettings()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        QVERIFY(Workbench({kernel}).close());
        QSettings settings;
        for (const char* key : {"window/layout", "window/geometry"})
            settings.setValue(key, settings.value(key).toByteArray().chopped(21));
        for (const char* key : {"editor/zoom", "editor/recentFiles", "session/current", "device/id"})
            settings.setValue(key, 99999);
        settings.sync();
        const std::string file = settings.fileName().toStdString();
        QVERIFY(writeFile(file, test::valueOf(readFile(file)) + std::string("\0\xFF[=\"\n@Variant(\\x7f", 19)));

        Workbench window({});
        QCOMPARE(window.editors().current()->path(), kernel);
        QVERIFY(window.editors().zoom() <= 30);
        QVERIFY(window.isInFront("launch") && window.isInFront("data"));
        QCOMPARE(window.run(), Status::Ok);
    }

    void bringsBackUnsavedTextAfterTheProgramIsKilled()
    {
        const test::ScratchFolder folder;
        const std::string kernel = test::writeScale(folder);
        const std::string onDisk = folder.read("scale.cl");
        QProcess program;
        startTypingInstance(program, kernel);
        program.kill();
        QVERIFY(program.waitForFinished(test::patienceMs));

        Workbench window({});
        QCOMPARE(window.editors().current()->path(), kernel);
        QCOMPARE(window.editors().current()->text(), " " + onDisk);
        QVERIFY(window.editors().current()->isModified());
        QCOMPARE(folder.read("scale.cl"), onDisk);
    }

    void keepsEveryVersionOfTwoInstancesOnOneFile()
    {
        const test::ScratchFolder folder;
        const std::string header = folder.write("a.h", "old");
        QProcess other;
        startTypingInstance(other, header);
        {
            Workbench window({header});
            QCOMPARE(window.editors().current()->text(), "old");
            window.retype("old", "1");
            window.press(Qt::CTRL | Qt::Key_S);
            window.retype("1", "2");
        }
        other.kill();
        QVERIFY(other.waitForFinished(test::patienceMs));

        Workbench window({header});
        std::set<std::string> texts;
        for (const Document* document : window.editors().documents())
            texts.insert(document->text());
        QCOMPARE(texts, (std::set<std::string>{" old", "2"}));
        QCOMPARE(folder.read("a.h"), "1");
    }
};

CLYDE_TEST(LostWorkTest)
#include "lost_work_test.moc"
