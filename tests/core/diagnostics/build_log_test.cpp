#include "base/text.h"
#include "diagnostics/diagnose_build.h"
#include "diagnostics/render.h"
#include "support/paths.h"
#include "support/test.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clyde;

namespace {

std::string readSample(const QString& name)
{
    return test::valueOf(readFile(test::sourcePath("tests/data/build-logs/" + name.toStdString())));
}

QJsonObject readLabels()
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(readSample("expected.json"))).object();
}

} // namespace

class BuildLogTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryDialect_data()
    {
        QTest::addColumn<QString>("name");
        const QDir folder(QString::fromStdString(test::sourcePath("tests/data/build-logs")));
        for (QDirIterator files(folder.path(), {"*.log"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString name = folder.relativeFilePath(files.next());
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void readsEveryDialect()
    {
        QFETCH(QString, name);
        QVERIFY(readLabels().contains(name));
        const QJsonArray labels = readLabels()[name].toArray();
        const std::string log = readSample(name);
        for (const std::string& saved :
             {log, "\xEF\xBB\xBF" + replaceAll(log, "\n", "\r\n"),
              replaceAll(log, "error: ", "\x1b[1;31merror: \x1b[0m"), replaceAll(log, " ", "\u00A0")}) {
            const Diagnostics diagnostics = diagnoseForeignLog(saved, {});
            const auto found = flattened(diagnostics);
            QCOMPARE(std::ssize(found), labels.size());
            for (int i = 0; i < labels.size(); ++i) {
                const QJsonValue label = labels[i];
                CLYDE_VERIFY_CONTAINS(found[i]->message, label["message_contains"].toString().toStdString());
                QCOMPARE(fileNameOf(found[i]->location.file), label["file"].toString().toStdString());
                QCOMPARE(found[i]->location.line, label["line"].toInt());
                QCOMPARE(found[i]->location.column, label["column"].toInt());
                QCOMPARE(nameOf(found[i]->severity), label["severity"].toString().toStdString());
            }
        }
    }

    void goesByTheShapeOfALine_data()
    {
        QTest::addColumn<QString>("log");
        QTest::addColumn<QString>("file");
        for (const char* place : {"program_source:9:27", "BC-src-code:9:27", "3:9:27", ":9:27", "9:27",
                                  "kernel.cl(9,27)", "(9:27) ", "  <stdin>:9:27"})
            QTest::newRow(place) << QString(place) + ": error: it broke"
                                 << "";
        QTest::newRow("severity first") << "ERROR: 0:9:27: it broke"
                                        << "";
        QTest::newRow("odd header") << "/a b/error: \"x\"/t.h:9:27: error: it broke"
                                    << "/a b/error: \"x\"/t.h";
        QTest::newRow("odd header, severity first") << "error: /a: b/t.h:9:27: it broke"
                                                    << "/a: b/t.h";
    }

    void goesByTheShapeOfALine()
    {
        QFETCH(QString, log);
        QFETCH(QString, file);
        const Diagnostics found = diagnoseForeignLog(log.toStdString(), {});
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].location, (SourceLocation{file.toStdString(), 9, 27}));
        QCOMPARE(found[0].message, "it broke");
    }

    void takesQuotedSourceForWhatItIs()
    {
        const Diagnostics found =
            diagnoseForeignLog("k.cl:1:1: error: one\nprintf(\"a.cl:2:2: error: two\");\n^\n", {});
        QCOMPARE(found.size(), 1U);
    }

    void takesACaretUnderNoLine() { QCOMPARE(diagnoseForeignLog("k.cl:9:1: error: expected '}'\n^\n", {}).size(), 1U); }

    void findsTheCallThatRusticlCannotLink()
    {
        const Diagnostics found = diagnoseForeignLog(
            "(file=input,line=0,column=0,index=0): Unresolved external reference to \"f\".\n",
            {.sources = {{"/p/k.cl", "int f(int);\nkernel void k(global int* o)\n{ o[0] = f(1); }"}}});
        QCOMPARE(found.at(0).severity, Severity::Error);
        QCOMPARE(found.at(0).location.line, 3);
    }

    void keepsLinesThatItDoesNotKnow()
    {
        const Diagnostics found =
            diagnoseBuild("12:30:45: the gremlins are back\nIn file included from a.cl:3:\n", {}, true);
        QCOMPARE(found.size(), 3U);
        QCOMPARE(found[0].message, "12:30:45: the gremlins are back");
        QCOMPARE(found[1].message, "In file included from a.cl:3:");
        QCOMPARE(found[2].severity, Severity::Error);
    }

    void flagsNoise()
    {
        const Diagnostics found = diagnoseBuild(readSample("recorded/nvidia_warning_only.log"), {}, false);
        QVERIFY(!found[0].isNoise);
        QVERIFY(found[1].isNoise);
    }

    void locatesTenThousandErrorsInALongSource()
    {
        std::string source = "#define AT(i) data[i]\nkernel void k(global float* data) {\n";
        std::string log;
        for (int line = 3; line < 50'003; ++line) {
            source += fmt::format("    float value{0} = AT(1) + missing{0};\n", line);
            if (line % 5 == 0)
                log += fmt::format("input.cl:{0}:{1}: error: use of undeclared identifier 'missing{0}'\n", line,
                                   27 + std::to_string(line).size());
        }
        const Diagnostics found = diagnoseBuild(log, {{{"/k/a.cl", source + "}\n"}}}, true);
        QCOMPARE(found.size(), 10'000U);
        QCOMPARE(found.back().location, (SourceLocation{"/k/a.cl", 50'000, 32, 12}));
        QVERIFY(!found.back().help.empty());
    }
};

CLYDE_TEST(BuildLogTest)
#include "build_log_test.moc"
