#include "plan/launches.h"
#include "support/drivers.h"
#include "support/paths.h"
#include "support/test.h"
#include "tune/contender.h"
#include "workflows/run.h"

using namespace clyde;

class ReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toUtf8());
        m_folder.write("k.cl", "kernel void set(global int* to, int value) { to[get_global_id(0)] = value; }\n"
                               "kernel void set_t(global int* to) { to[get_global_id(0)] = T; }\n"
                               "kernel void add(global int* to, global const int* from) { to[get_global_id(0)] += "
                               "from[get_global_id(0)]; }\n");
    }

    void cleanupTestCase() { m_session.reset(); }

    void untimedStepsRunOnceUnlessAValueReachesThem_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("check");
        QTest::addColumn<QString>("changed");
        QTest::addColumn<int>("launches");
        const QString add = "{ kernel = 'add', global = [4], args = ['y', 'x'] },";
        const auto set = [](const char* buffer, const char* value) {
            return QString("{ kernel = 'set', global = [4], args = ['%1', '%2'], timed = false },").arg(buffer, value);
        };
        const QString setT = "{ kernel = 'set_t', global = [4], args = ['z'], timed = false },";
        QTest::newRow("reference first") << set("z", "1") + add << "equals = 'z'"
                                         << "T" << 1;
        QTest::newRow("reference last") << add + set("z", "1") << "equals = 'z'"
                                        << "T" << 1;
        QTest::newRow("set-up of the output") << set("y", "5") + add << "sum = 24"
                                              << "T" << 1;
        QTest::newRow("define in its code") << setT + set("x", "T") + add << "equals = 'z'"
                                            << "T" << 3;
        QTest::newRow("param in its arguments") << set("x", "p") + add << "sum = '4 * p'"
                                                << "p" << 2;
        QTest::newRow("after a reader of its buffer") << add + set("x", "9") << "sum = 4"
                                                      << "T" << 2;
        QTest::newRow("a formula needs the first contents") << set("x", "3") + add << "formula = 'x[i] + 2'"
                                                            << "T" << 2;
    }

    void untimedStepsRunOnceUnlessAValueReachesThem()
    {
        QFETCH(QString, steps);
        QFETCH(QString, check);
        QFETCH(QString, changed);
        QFETCH(int, launches);
        Request request{{m_folder.write("k.toml", fmt::format(R"(
            sources = ["k.cl"]
            defines.T = 1
            params.p = 1
            buffers.x = {{ type = "int", shape = [4], fill = 1 }}
            buffers.y = {{ type = "int", shape = [4], compare = false }} # the changed value changes it
            buffers.z = {{ type = "int", shape = [4] }}
            steps = [{}]
            checks = [{{ buffer = "y", {} }}])",
                                                              steps.toStdString(), check.toStdString()))}};
        const Report basis = prepareExperiment(*m_session, request);
        QVERIFY(basis.plan);
        const Outcome<TuneReference> reference = TuneReference::make(*m_session, *basis.device, *basis.plan, {});
        QVERIFY(reference);

        request.overrides.settings = {{changed.toStdString(), "2"}};
        const Report other = prepareExperiment(*m_session, request);
        QCOMPARE(launchCount(test::valueOf(reference->adapt(*other.plan)).sequence), std::uint64_t(launches));
        TuneContender contender(0, other, {});
        contender.adopt(*reference);
        contender.time(*m_session, {.leastRepeats = 2, .mostRepeats = 2});
        QVERIFY2(contender.isAlive(), contender.trial().problem.message.c_str());
    }

private:
    test::ScratchFolder m_folder;
    std::optional<Session> m_session{std::in_place};
};

CLYDE_TEST(ReferenceTest)
#include "reference_test.moc"
