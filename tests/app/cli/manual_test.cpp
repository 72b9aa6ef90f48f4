// Keeps the README and docs/ true: their links lead somewhere, and their commands and experiments run.

#include "cli.h"
#include "support/test.h"

#include <QDir>
#include <QRegularExpression>

#include <filesystem>

using namespace clyde::test;

namespace {

QString inCheckout(const QString& relative)
{
    return QString::fromStdString(sourcePath(relative.toStdString()));
}

QString textOf(const QString& page)
{
    QFile file(inCheckout(page));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
}

/// A row for each first group of `pattern` in each page.
void addRowsMatching(const char* pattern)
{
    QTest::addColumn<QString>("page");
    QTest::addColumn<QString>("found");
    QStringList pages{"README.md"};
    for (const QString& name : QDir(inCheckout("docs")).entryList({"*.md"}))
        pages << "docs/" + name;
    for (const QString& page : pages) {
        const QString text = textOf(page);
        for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
            QTest::addRow("%s@%lld", qPrintable(page), match.capturedStart()) << page << match.captured(1);
    }
}

QString anchorOf(const QString& heading)
{
    return heading.toLower().remove(QRegularExpression("[^a-z0-9 _-]")).replace(' ', '-');
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void linksLeadSomewhere_data() { addRowsMatching(R"(\]\((?!http)([^) ]+)\))"); }
    void linksLeadSomewhere()
    {
        QFETCH(QString, page);
        QFETCH(QString, found);
        const QString target = found.section('#', 0, 0);
        QFile file(target.isEmpty() ? inCheckout(page) : QFileInfo(inCheckout(page)).dir().filePath(target));
        QVERIFY2(file.exists(), qPrintable(found));
        if (!found.contains('#'))
            return;
        QVERIFY(file.open(QIODevice::ReadOnly));
        QStringList anchors;
        const QString text = file.readAll();
        for (const auto& heading : QRegularExpression("\n#+ (.*)").globalMatch(text))
            anchors << anchorOf(heading.captured(1));
        QVERIFY2(anchors.contains(found.section('#', 1)), qPrintable(found));
    }

    void commandsWork_data() { addRowsMatching(R"(^(?:\$ )?(?:build/bin/)?clyde ([a-z][^#\n]*))"); }
    /// Of a command on the reader's own files or machines, it sees only that the options exist.
    void commandsWork()
    {
        QFETCH(QString, found);
        const ScratchFolder folder;
        const QStringList words = QProcess::splitCommand(found.replace('\'', '"'));
        const CliResult help = runClyde(folder, {words.front(), "--help"});
        QCOMPARE(help.exitCode, 0);
        for (const QString& word : words.mid(0, words.indexOf("--")).filter(QRegularExpression("^--")))
            CLYDE_VERIFY_CONTAINS(help.out, word.toStdString());
        if (!found.contains(" resources/") || found.contains("--host"))
            return;
        QVERIFY(QFile::link(inCheckout("resources"), folder.path("resources").c_str()));
        const CliResult result = runClyde(folder, words);
        QVERIFY2(result.exitCode == (found.contains("starter.cl") ? 1 : 0), result.err.c_str());
    }

    void pagesCanBeFollowed_data()
    {
        QTest::addColumn<QString>("experiment");
        QTest::newRow("docs/bench.md") << "";
        QTest::newRow("docs/capture.md") << "";
        QTest::newRow("docs/teaching.md") << "lesson.toml";
        QTest::newRow("docs/tuning.md") << "gemm.toml";
    }
    /// Runs a page's commands in order, on small stand-ins for the reader's files. Its TOML goes into `experiment`.
    void pagesCanBeFollowed()
    {
        QFETCH(QString, experiment);
        const QString text = textOf(QTest::currentDataTag());
        const ScratchFolder folder;
        std::filesystem::copy(sourcePath("tests/data/manual"), folder.path(), std::filesystem::copy_options::recursive);
        for (const auto& block : QRegularExpression("```toml\n([^`]*)```").globalMatch(text))
            folder.write(experiment.toStdString(),
                         folder.read(experiment.toStdString()) + block.captured(1).toStdString());

        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("XDG_DATA_HOME", folder.path("data").c_str());
        environment.insert("PATH", "/usr/bin:" + environment.value("PATH")); // the Python that has PyOpenCL
        const QRegularExpression command(R"(^(\$ |\| `)?clyde ([a-z][^#`\n]*)(?=([^`]*)))",
                                         QRegularExpression::MultilineOption);
        int commands = 0;
        for (const auto& match : command.globalMatch(text)) {
            QStringList words = QProcess::splitCommand(match.captured(2));
            if (words.contains("FILE") || words.contains("FOLDER"))
                continue;
            if (words.front() == "bench")
                words.replaceInStrings(QRegularExpression("^gpu$"), "simulator") << "--warm-up=0"
                                                                                 << "--budget=0";
            const CliResult result = runClyde(folder, words, environment);
            const bool judgesWrongAnswers = words.front() == "grade" || words.contains("--goals");
            QVERIFY2(result.exitCode == (judgesWrongAnswers ? 1 : 0),
                     (match.captured(2).toStdString() + result.err).c_str());
            if (match.captured(1) == "$ ")
                QCOMPARE(result.out, match.captured(3).mid(1).toStdString());
            ++commands;
        }
        QVERIFY(commands > 1);
    }

    void wholeExperimentsPass_data()
    {
        addRowsMatching(R"(^```toml\n(format = 1\nsources = \["saxpy\.cl"\][^`]*)```)");
    }
    void wholeExperimentsPass()
    {
        QFETCH(QString, found);
        const ScratchFolder folder;
        QVERIFY(QFile::copy(inCheckout("resources/examples/saxpy/saxpy.cl"), folder.path("saxpy.cl").c_str()));
        folder.write("shown.toml", found.toStdString());
        QFETCH(QString, page);
        folder.write("data.py",
                     QRegularExpression("```python\n([^`]*)```").match(textOf(page)).captured(1).toStdString());
        const CliResult result = runClyde(folder, {"run", "shown.toml", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
    }
};

CLYDE_TEST(ManualTest)
#include "manual_test.moc"
