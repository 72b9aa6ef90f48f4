// What release 0.1.0 stored, as the command line opens it.

#include "base/text.h"
#include "cli.h"
#include "support/test.h"

#include <QJsonDocument>

using namespace clyde;
using namespace clyde::test;

namespace {

/// Tune refuses the results of another device, so the stored ones are given the name of this machine's.
void claimResultsForThisDevice(const ScratchFolder& project)
{
    runClyde(project, {"tune", "add.cl", "--budget", "1", "-o", "here.json"});
    const QJsonValue search = QJsonDocument::fromJson(project.read("here.json").c_str())["search"];
    for (const char* name : {"results.json", "shard-1.json", "shard-2.json"})
        project.write(
            name, replaceAll(replaceAll(project.read(name), "3.1+debian", search["driver"].toString().toStdString()),
                             "pthread-skylake-avx512-AMD EPYC", search["device"].toString().toStdString()));
}

QJsonObject resultsByStep(const QJsonValue& results)
{
    QJsonObject byStep;
    for (const QJsonValue result : results.toArray())
        byStep[QString::number(result["config"]["STEP"].toInt())] = result;
    return byStep;
}

} // namespace

class ReleasedTest : public QObject {
    Q_OBJECT

    ScratchFolder m_project;

    QJsonObject storedResults(const char* name) const
    {
        return resultsByStep(QJsonDocument::fromJson(m_project.read(name).c_str())["results"]);
    }

private slots:
    void initTestCase() { m_project.copyIn("tests/data/released/0.1.0/project"); }

    void aDraftedExperimentGivesTheSameValues()
    {
        const CliResult result = runClyde(m_project, {"run", "add.cl", "--print", "b"});
        CLYDE_VERIFY_CONTAINS(result.out, "1.4227507 1.9966115 1.9032111 1.9110581");
    }

    void aWrittenExperimentKeepsItsDataEditsChecksAndVariants()
    {
        const CliResult plain = runClyde(m_project, {"run", "scale.cl", "--print", "y", "--json"});
        CLYDE_VERIFY_STATUS(plain, "ok");
        QCOMPARE(plain.values("y"), (std::vector<double>{13, 15, 17, 26}));
        QCOMPARE(plain.json["checks"].toArray().size(), 1);
        QCOMPARE(runClyde(m_project, {"run", "scale.cl", "--variant", "loud", "--print", "y", "--json"}).values("y"),
                 (std::vector<double>{160, 260, 360, 810}));
    }

    void savedBuffersAreRead()
    {
        for (const char* name : {"y.npy", "y.csv"})
            QCOMPARE(runKernel(m_project, "kernel void k(global float* y) {}",
                               fmt::format("buffers.y = {{ type = 'float', file = '{}' }}\n"
                                           "steps = [{{ kernel = 'k', global = 1 }}]",
                                           name),
                               {"--print", "y"})
                         .values("y"),
                     (std::vector<double>{13, 15, 17, 26}));
    }

    void aCapturedLaunchRunsAndItsCheckStillJudges()
    {
        const QStringList run{"run", "captured/relax-2/relax.cl", "--print", "x", "--json"};
        const CliResult result = runClyde(m_project, run);
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("x"), (std::vector<double>{0.5, 1, 1.5, 2}));
        m_project.write("captured/relax-2/relax.cl", "kernel void relax(global float* x) {}");
        CLYDE_VERIFY_STATUS(runClyde(m_project, run), "check-failed");
    }

    /// The leaders are timed again, so the time of each build is what shows that nothing was tried anew.
    void tuneResultsResumeAndShardsMerge()
    {
        claimResultsForThisDevice(m_project);
        QJsonObject shards = storedResults("shard-1.json");
        const QJsonObject second = storedResults("shard-2.json");
        for (const QString& step : second.keys())
            shards[step] = second[step];
        for (const auto& [options, stored] :
             {std::pair(QStringList{"-o", "results.json", "--resume"}, storedResults("results.json")),
              {{"--merge", "shard-1.json", "shard-2.json"}, shards}}) {
            const CliResult result = runClyde(m_project, QStringList{"tune", "scale.cl", "--json"} + options);
            CLYDE_VERIFY_STATUS(result, "ok");
            const QJsonObject found = resultsByStep(result.json["results"]);
            QCOMPARE(found.keys(), QStringList({"1", "2", "3", "4"}));
            for (const QString& step : found.keys()) {
                QCOMPARE(found[step]["status"], "ok");
                QCOMPARE(found[step]["build_ns"].toInteger(), stored[step]["build_ns"].toInteger(-1));
            }
        }
    }

    void aLessonKeepsItsWorkPassAndHints()
    {
        const ScratchFolder data;
        data.copyIn("tests/data/released/0.1.0/data");
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("XDG_DATA_HOME", data.path().c_str());
        const QJsonValue lessons = runClyde(data, {"course", "--json"}, environment).json["lessons"];
        QCOMPARE(lessons[0]["state"], "passed");
        QCOMPARE(lessons[1]["state"], "new");
        const CliResult lesson = runClyde(data, {"course", "1", "--json"}, environment);
        QCOMPARE(lesson.json["hints"].toArray().size(), 1);
        const QString kernel = lesson.json["kernel"].toString();
        QVERIFY(kernel.endsWith("clyde/lessons/01-work-items/work-items.cl"));
        CLYDE_VERIFY_CONTAINS(data.read("clyde/lessons/01-work-items/work-items.cl"), "y[i] = x[i] * x[i];");
        CLYDE_VERIFY_STATUS(runClyde(data, {"run", kernel, "--json"}, environment), "ok");
    }
};

CLYDE_TEST(ReleasedTest)
#include "released_test.moc"
