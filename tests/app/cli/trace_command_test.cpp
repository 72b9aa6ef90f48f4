#include "cli.h"
#include "support/test.h"

using namespace clyde::test;

class TraceCommandTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    QString m_shapes = QString::fromStdString(sourcePath("tests/data/trace/shapes.toml"));
    QString m_transpose = QString::fromStdString(sourcePath("tests/data/trace/transpose.toml"));

private slots:
    void tellsAWorkItemsHistory()
    {
        const CliResult text = runClyde(m_folder, {"trace", m_shapes, "--item", "6", "--counts"});
        QCOMPARE(text.exitCode, 0);
        for (const char* part : {"Work-item 6 of kernel 'shapes' (step 1): local id 2 in group 1",
                                 "reads in[6] = (6, 16, 26, 36); v = (6, 16, 26, 36)", "shapes.h:8", "doubled = 12",
                                 "writes points[6].at.y = 36", "Bank conflicts"})
            CLYDE_VERIFY_CONTAINS(text.out, part);

        const CliResult result = runClyde(m_folder, {"trace", m_shapes, "--item", "6", "--print", "out", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
        const QJsonArray history = result.json["trace"]["history"].toArray();
        QCOMPARE(history[0]["variables"]["i"].toInt(), 6);
        QCOMPARE(history[history.size() - 2]["writes"][0]["value"].toDouble(), result.values("out").at(6));
        QCOMPARE(result.json["lines"][0]["executions"].toInt(), 4);
    }

    void followsAnElementBack()
    {
        const CliResult result =
            runClyde(m_folder, {"trace", m_transpose, "--element", "again[70][5]", "--depth", "9", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QStringList path;
        for (QJsonValue origin = result.json["origin"]; origin.isObject(); origin = origin["reads"][0]["origin"])
            path.append(origin["element"].toString() + ' ' + origin["kernel"].toString());
        QCOMPARE(path.join("; "), "again[70, 5] tiled; tile[5, 6] tiled; out[710] naive; in[70, 5] count");
        CLYDE_VERIFY_CONTAINS(
            runClyde(m_folder, {"trace", m_transpose, "--element", "again[3]", "--step", "naive"}).out,
            "again[0, 3] = 0 is as declared");
    }

    void aFailedCheckNamesTheCommandThatExplainsIt()
    {
        const CliResult failed = runKernel(
            m_folder, "kernel void k(global int* y) {\nint i = get_global_id(0);\ny[i] = i == BAD ? 9 : i;\n}",
            R"(buffers.y = { type = "int", shape = [8] }
                                              steps = [{ kernel = "k", global = [8] }]
                                              checks = [{ buffer = "y", formula = "i" }])",
            {"-D", "BAD=5"});
        CLYDE_VERIFY_CONTAINS(failed.messages(), "clyde trace k.toml -D BAD=5 --element 'y[5]'");
        CLYDE_VERIFY_CONTAINS(runClyde(m_folder, {"trace", "k.toml", "-D", "BAD=5", "--element", "y[5]"}).out,
                              "y[5] = 9 was written by work-item 5 of kernel 'k' (step 1) at k.cl:3");
    }

    void refusesWhatItCannotTrace_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("nothing") << "--counts"
                                 << "say what to trace";
        QTest::newRow("both") << "--item 1 --element out[1]"
                              << "excludes";
        QTest::newRow("not an id") << "--item 1,x"
                                   << "'1,x' is not a global id";
        QTest::newRow("four axes") << "--item 1,0,0,0"
                                   << "is not a global id";
        QTest::newRow("past the end") << "--item 8"
                                      << "has no work-item 8: its global ids go from 0 to 7";
        QTest::newRow("further axis") << "--item 1,1"
                                      << "has no work-item (1, 1)";
        QTest::newRow("step") << "--item 1 --step 2"
                              << "no step '2'; it has 1 (shapes)";
        QTest::newRow("iteration") << "--item 1 --iteration 1"
                                   << "step 1 has no iteration 1";
        QTest::newRow("launch") << "--element out[1] --launch 2"
                                << "there is no launch 2";
        QTest::newRow("no index") << "--element out"
                                  << "'out' is not an element";
        QTest::newRow("buffer") << "--element y[1]"
                                << "no buffer named 'y'";
        QTest::newRow("index") << "--element out[8]"
                               << "'8' is not an index from 0 to 7";
        QTest::newRow("field") << "--element points[1].at"
                               << "name one of them, such as .at.x";
    }

    void refusesWhatItCannotTrace()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, message);
        const CliResult result = runClyde(m_folder, QStringList{"trace", m_shapes, "--json"} + arguments.split(' '));
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), message.toStdString());
    }
};

CLYDE_TEST(TraceCommandTest)
#include "trace_command_test.moc"
