#include "app/cli/cli.h"
#include "base/text.h"
#include "support/test.h"
#include "system/files.h"

#include <QXmlStreamReader>

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string answerWith(std::string_view statement)
{
    return fmt::format("kernel void k(volatile global int* y, int n) {{ long i = get_global_id(0); {} }}\n", statement);
}

const std::string rightAnswer = answerWith("if (i < n) y[i] = 3 * i;");

void writeTripling(const ScratchFolder& folder, std::string_view goals = {})
{
    folder.write("k.cl", answerWith(""));
    folder.write("k.toml", "sources = ['k.cl']\nparams.n = 10\nbuffers.y = { type = 'int', shape = ['n'] }\n"
                           "steps = [{ kernel = 'k', global = [16], local = [16] }]\n"
                           "checks = [{ buffer = 'y', formula = '3 * i' }]\n" +
                               std::string(goals));
}

QStringList statusesIn(const CliResult& result)
{
    QStringList statuses;
    for (const auto& entry : result.json["submissions"].toArray())
        statuses << entry.toObject()["status"].toString();
    return statuses;
}

} // namespace

class GradeTest : public QObject {
    Q_OBJECT

private slots:
    void aForcedIncludeOpensNoOtherFile()
    {
        const ScratchFolder folder;
        writeTripling(folder);
        folder.write("k.toml", "options = '-include lib/given.h'\n" + folder.read("k.toml"));
        folder.write("lib/given.h", "#define GAIN 3\n");
        const std::string secret = folder.write("lib/secret.h", rightAnswer);
        folder.write("class/a.cl", answerWith("if (i < n) y[i] = GAIN * i;"));
        folder.write("class/b.cl", "#include \"lib/secret.h\"\n");
        folder.write("class/c.cl", "#include \"root" + secret + "\"\n");
        QCOMPARE(statusesIn(runClyde(folder, {"grade", "k.toml", "class", "--json"})).join(' '),
                 "ok build-failed build-failed");
    }

    void aCrashOnTheDeviceAffectsNoOther()
    {
        const ScratchFolder folder;
        writeTripling(folder);
        folder.write("class/1.cl", answerWith("y[i + (1L << 40)] = 1;"));
        folder.write("class/2.cl", rightAnswer);
        folder.write("class/3.cl", answerWith("y[i] = 3 * i;"));
        const QStringList grade{"grade", "k.toml", "class", "absent.cl", "--jobs", "1", "--timeout", "0", "--json"};
        const CliResult result = runClyde(folder, grade + QStringList{"--device", "cpu"});
        QCOMPARE(statusesIn(result), QStringList({"crashed", "ok", "faults-found", "build-failed"}));
        // Unless a device is asked for, the stray write reaches nothing, and no driver is needed.
        QCOMPARE(statusesIn(runClyde(folder, grade, withDrivers({}))),
                 QStringList({"faults-found", "ok", "faults-found", "build-failed"}));
        QCOMPARE(result.exitCode, 1);
    }

    void judgesTheAnswerHoweverTheExerciseIsOrdered_data()
    {
        QTest::addColumn<QString>("sources");
        QTest::addColumn<QString>("check");
        QTest::addColumn<bool>("isReferenceTimed");
        QTest::newRow("the reference's source first") << "'ref.cl', 'k.cl'"
                                                      << "buffer = 'y', equals = 'r'" << false;
        QTest::newRow("the reference's buffer first") << "'k.cl', 'ref.cl'"
                                                      << "buffer = 'r', equals = 'y'" << false;
        QTest::newRow("and its step timed") << "'k.cl', 'ref.cl'"
                                            << "buffer = 'r', equals = 'y'" << true;
    }

    void judgesTheAnswerHoweverTheExerciseIsOrdered()
    {
        QFETCH(QString, sources);
        QFETCH(QString, check);
        QFETCH(bool, isReferenceTimed);
        const ScratchFolder folder;
        folder.write("k.cl", rightAnswer);
        folder.write("ref.cl", "kernel void ref(global int* r) { r[get_global_id(0)] = 3 * get_global_id(0); }");
        folder.write("k.toml", fmt::format("sources = [{}]\nparams.n = 10\nchecks = [{{ {} }}]\n"
                                           "buffers.y = {{ type = 'int', shape = ['n'] }}\n"
                                           "buffers.r = {{ type = 'int', shape = ['n'] }}\n"
                                           "steps = [{{ kernel = 'k', global = [16], local = [16] }},"
                                           "{{ kernel = 'ref', global = ['n'], timed = {} }}]",
                                           sources.toStdString(), check.toStdString(), isReferenceTimed));
        folder.write("class/1.cl", rightAnswer);
        folder.write("class/2.cl", answerWith("if (i < n) y[i] = 42;"));
        folder.write("class/3.cl", "\n");
        const CliResult result = runClyde(folder, {"grade", "k.toml", "class", "--timeout", "0", "--json"});
        QCOMPARE(statusesIn(result), QStringList({"ok", "check-failed", "build-failed"}));
    }

    void anEndlessKernelRunsOutOfTime()
    {
        const ScratchFolder folder;
        writeTripling(folder, "goals.clean = true");
        folder.write("endless.cl", answerWith("while (y[0] == 0) {}"));
        folder.write("right.cl", rightAnswer);
        const CliResult result =
            runClyde(folder, {"grade", "k.toml", "endless.cl", "right.cl", "--jobs", "1", "--timeout", "4", "--json"});
        QCOMPARE(statusesIn(result), QStringList({"timed-out", "ok"}));
        QCOMPARE(result.exitCode, 1);
    }

    void sheetsKeepNamesAndFeedbackAsText()
    {
        const ScratchFolder folder;
        writeTripling(folder, "goals.clean = true");
        folder.write("class/=1+\"<b>\".cl", "#error ]]> & \x01 \xff\n");
        folder.write("class/ann/k.cl", "\xEF\xBB\xBF" + replaceAll(rightAnswer, " ", "\r\n"));
        std::filesystem::create_symlink("ann/k.cl", folder.path("class/link.cl"));
        const CliResult result = runClyde(folder, {"grade", "k.toml", "class", "--csv", "m.csv", "--junit", "m.xml"});
        CLYDE_VERIFY_CONTAINS(result.out, "1 of 3 submissions passes");
        CLYDE_VERIFY_CONTAINS(result.out, "symbolic link");
        CLYDE_VERIFY_CONTAINS(folder.read("m.csv"),
                              "\r\n\"'=1+\"\"<b>\"\".cl\",\"false\",\"build-failed\",\"0\",\"3\"");
        CLYDE_VERIFY_CONTAINS(folder.read("m.csv"), "\r\n\"ann/k.cl\",\"true\",\"ok\",\"3\",\"3\",\"holds\"");

        QXmlStreamReader xml(QByteArray::fromStdString(folder.read("m.xml")));
        QStringList seen;
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::StartElement)
                seen << (xml.name() == u"testcase" ? xml.attributes().value("name") : xml.name()).toString();
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QCOMPARE(seen, QStringList({"testsuites", "testsuite", "=1+\"<b>\".cl", "failure", "ann/k.cl", "system-out",
                                    "link.cl", "failure"}));
    }

    void everyStudentHasARowWithItsCause()
    {
        const ScratchFolder folder;
        writeTripling(folder);
        folder.write("class/ann/add.cl.txt", rightAnswer);
        folder.write("class/cy/report.pdf", "");
        folder.write("class/dee.zip", "PK");
        folder.write("class/notes.txt", "");
        for (const char* latin1 : {"/m\xF6ller", "/m\xFCller"}) {
            std::filesystem::create_directory(folder.path("class") + latin1);
            QVERIFY(writeFile(folder.path("class") + latin1 + "/add.cl", rightAnswer));
        }
        std::filesystem::create_directory_symlink("ann", folder.path("class/bob"));
        const CliResult result = runClyde(folder, {"grade", "k.toml", "class", "--csv", "marks.csv", "--timeout", "0"});
        for (const char* part :
             {"ann/add.cl.txt\",\"true", "bob\",\"false", "symbolic link", "cy\",\"false", "only report.pdf",
              "dee.zip\",\"false", "archive", "m\\xF6ller/add.cl\",\"true", "m\\xFCller/add.cl\",\"true"})
            CLYDE_VERIFY_CONTAINS(folder.read("marks.csv"), part);
        CLYDE_VERIFY_CONTAINS(result.out, "3 of 6 submissions pass");
        CLYDE_VERIFY_CONTAINS(result.err, "class/notes.txt");
    }

    void stoppingKeepsTheEarlierMarks()
    {
        const ScratchFolder folder;
        writeTripling(folder);
        folder.write("class/1.cl", rightAnswer);
        folder.write("marks.csv", "earlier");
        pollfd opened{inotify_init1(IN_CLOEXEC), POLLIN};
        inotify_add_watch(opened.fd, folder.write("class/2.cl", answerWith("while (y[0] == 0) {}")).c_str(), IN_OPEN);
        QProcess grading;
        grading.setWorkingDirectory(folder.path().c_str());
        grading.setProcessEnvironment(withDrivers({"pocl"}));
        grading.start(buildPath("bin/clyde").c_str(), {"grade", "k.toml", "class", "-j", "1", "--timeout", "0", "--csv",
                                                       "marks.csv", "--junit", "new.xml"});
        QVERIFY(grading.waitForStarted());
        QCOMPARE(poll(&opened, 1, 300'000), 1);
        close(opened.fd);
        kill(pid_t(grading.processId()), SIGINT);
        QVERIFY(grading.waitForFinished(300'000));
        QCOMPARE(folder.read("marks.csv"), "earlier");
        CLYDE_VERIFY_CONTAINS(grading.readAllStandardError().toStdString(), "keeps its earlier marks");
        CLYDE_VERIFY_CONTAINS(folder.read("new.xml"), "<skipped/>");
    }

    void exitsWithZeroForAllAndTwoForABadExercise()
    {
        const ScratchFolder folder;
        writeTripling(folder, "goals.clean = true");
        folder.write("right.cl", rightAnswer);
        QCOMPARE(runClyde(folder, {"grade", "k.toml", "right.cl"}).exitCode, 0);
        QCOMPARE(runClyde(folder, {"grade", "k.toml", "--csv", "right.cl", "k.cl"}).exitCode, 2);
        writeTripling(folder, "goals.budgets = [{ global_reads = 0 }]");
        folder.write("k.cl", "unfinished");
        const CliResult broken = runClyde(folder, {"grade", "k.toml", "right.cl", "--json"});
        QCOMPARE(broken.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(broken.messages(), "solution = ");
    }

    void anExerciseWithoutChecksIsRefused()
    {
        const ScratchFolder folder;
        folder.write("k.cl", answerWith(""));
        folder.write("k.toml", "sources = ['k.cl']\nparams.n = 1\nbuffers.y = { type = 'int', shape = [1] }\n"
                               "steps = [{ kernel = 'k', global = [1] }]\n");
        const CliResult result = runClyde(folder, {"grade", "k.toml", "k.cl", "--json"});
        QCOMPARE(result.exitCode, 2);
        CLYDE_VERIFY_CONTAINS(result.messages(), "no [[checks]]");
    }

    void theStarterNeedNotBuild_data()
    {
        QTest::addColumn<QString>("starter");
        QTest::newRow("a gap") << answerWith("y[i] = ____;").c_str();
        QTest::newRow("no kernel") << "// Write k here.\n";
        QTest::newRow("prose") << "Write k here.\n";
    }

    void theStarterNeedNotBuild()
    {
        QFETCH(QString, starter);
        const ScratchFolder folder;
        writeTripling(folder, "goals = { clean = true, cases = [{ n = 3 }] }");
        folder.write("k.cl", starter.toStdString());
        folder.write("right.cl", rightAnswer);
        folder.write("wrong.cl", answerWith("if (i < n) y[i] = i;"));
        const CliResult result = runClyde(folder, {"grade", "k.toml", "right.cl", "wrong.cl", "k.cl", "--json"});
        QCOMPARE(statusesIn(result), QStringList({"ok", "check-failed", "build-failed"}));
    }

    void aReferenceKeepsItsCodeBesideAnUnfinishedKernel()
    {
        const ScratchFolder folder;
        folder.write("k.cl", "int triple(int i) { return 3 * i; }\n"
                             "kernel void ref(global int* r) { r[get_global_id(0)] = triple(get_global_id(0)); }\n" +
                                 answerWith("____"));
        folder.write("k.toml",
                     "sources = ['k.cl']\nparams.n = 4\ngoals.clean = true\nchecks = [{ buffer = 'y', equals = 'r' }]\n"
                     "buffers = { y = { type = 'int', shape = [4] }, r = { type = 'int', shape = [4] } }\n"
                     "steps = [{ kernel = 'k', global = [4] }, { kernel = 'ref', global = [4], timed = false }]");
        folder.write("right.cl", rightAnswer);
        folder.write("idle.cl", answerWith(""));
        const CliResult result = runClyde(folder, {"grade", "k.toml", "right.cl", "idle.cl", "--json", "--print", "y"});
        QCOMPARE(statusesIn(result), QStringList({"ok", "check-failed"}));
        QCOMPARE(result.json["submissions"][0]["buffers"]["y"]["values"].toArray(), QJsonArray({0, 3, 6, 9}));
        QCOMPARE(result.json["submissions"][1]["buffers"]["y"]["values"].toArray(), QJsonArray({0, 0, 0, 0}));
    }

    void aStudentTakesALesson()
    {
        const ScratchFolder folder;
        const auto stateOfLesson = [&] {
            return runClyde(folder, {"course", "--json"})
                .json["lessons"]
                .toArray()
                .at(4)
                .toObject()["state"]
                .toString();
        };
        QCOMPARE(stateOfLesson(), "new");
        const CliResult begun = runClyde(folder, {"course", "5", "--hint", "--json"});
        QCOMPARE(begun.json["hints"].toArray().size(), 1);
        const QString kernel = begun.json["kernel"].toString();

        const CliResult judged = runClyde(folder, {"goals", kernel});
        QCOMPARE(judged.exitCode, 1);
        const QString advice = QString::fromStdString(judged.out).section("accesses: clyde ", 1).section('\n', 0, 0);
        CLYDE_VERIFY_CONTAINS(runClyde(folder, advice.split(' ')).out, "in[0]");

        QVERIFY(writeFile(kernel.toStdString(),
                          valueOf(readFile(sourcePath("resources/lessons/05-vector-types/solution.cl")))));
        CLYDE_VERIFY_CONTAINS(runClyde(folder, {"course", "05-vector-types", "--goals"}).out, "All 6 goals hold");
        QCOMPARE(stateOfLesson(), "passed");
        QCOMPARE(runClyde(folder, {"course", "19"}).exitCode, 2);
    }
};

CLYDE_TEST(GradeTest)
#include "grade_test.moc"
