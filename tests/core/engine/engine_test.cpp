#include "engine/engine.h"
#include "support/drivers.h"
#include "support/processes.h"
#include "support/test.h"

#include <QSemaphore>
#include <QThread>

#include <unistd.h>

#include <map>
#include <random>

using namespace clyde;
using namespace clyde::test;

class EngineTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 120'000;

private slots:
    void initTestCase() { qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8()); }

    void aNewerJobReplacesAWaitingOneOfItsKind()
    {
        Engine engine;
        QSemaphore gate;
        std::vector<int> answers;
        const auto note = [&answers](int answer) { answers.push_back(answer); };
        engine.submit(
            "hold", [&gate](Session&) { return gate.acquire(), 0; }, this, note);
        for (const int number : {1, 2})
            engine.submit(
                "run", [number](Session&) { return number; }, this, note);
        engine.submit(
            "other", [](Session&) { return 3; }, this, note);
        QVERIFY(engine.isBusy());
        gate.release();
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QCOMPARE(answers, std::vector({0, 2, 3}));
    }

    void aCancelledJobGivesNoAnswer()
    {
        Engine engine;
        QSemaphore started;
        bool answered = false;
        const auto waitForStop = [&started](Session& session) {
            started.release();
            while (!session.control().stopRequested)
                QThread::msleep(1);
            return 0;
        };
        engine.submit("run", waitForStop, this, [&answered](int) { answered = true; });
        started.acquire();
        engine.cancel("run");
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QVERIFY(!answered);
    }

    void answersKeepTheirOrderUnderRandomUse()
    {
        Engine engine;
        std::mt19937 random(1);
        std::map<QString, int> cancelledUpTo;
        std::vector<int> answers;
        int answersAfterCancel = 0;
        const auto submit = [&](const QString& kind, int number) {
            const auto job = [number](Session& session) {
                session.control().progressed("Working", -1);
                return number % 50 == 0 ? (session.devices(true), number) : number;
            };
            engine.submit(kind, job, this, [&, kind](int answer) {
                answers.push_back(answer);
                answersAfterCancel += answer < cancelledUpTo[kind] ? 1 : 0;
            });
        };
        constexpr int actions = 2000;
        for (int number = 1; number < actions; ++number) {
            const QString kind = QString::number(random() % 3);
            const unsigned choice = random() % 20;
            if (choice == 0) {
                engine.stop();
            } else if (choice == 1) {
                engine.cancel(kind);
                cancelledUpTo[kind] = number;
            } else if (choice < 6) {
                QTest::qWait(choice == 2 ? 1 : 0);
            } else {
                submit(kind, number);
            }
        }
        submit("last", actions);
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QVERIFY(std::ranges::is_sorted(answers));
        QCOMPARE(answers.back(), actions);
        QCOMPARE(answersAfterCancel, 0);
    }

    void stopEndsAnEndlessKernelAndTheNextJobWorks()
    {
        const Plan plan{
            .program = {.source = {.sources = {{"/k.cl", "kernel void k() { volatile int v = 1; while (v) {} }"}}}},
            .steps = {{.kernel = "k", .global = {Number(1)}}},
            .sequence = {.step = 0}};
        std::vector<Status> outcomes;
        {
            Engine engine;
            const auto run = [&](std::uint64_t launches) {
                const auto job = [&plan, launches](Session& session) {
                    const auto answer =
                        session.execute(session.devices().devices.at(0), {.plan = plan, .endLaunch = launches}).answer;
                    return answer ? Status::Ok : answer.error().status;
                };
                engine.submit("run", job, this, [&outcomes](Status status) { outcomes.push_back(status); });
            };
            connect(&engine, &Engine::progressed, &engine, [&engine](const QString& activity) {
                if (activity == "Running k")
                    engine.stop();
            });
            for (const std::uint64_t launches : {1, 0}) {
                run(launches);
                QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
            }
            QTRY_COMPARE_WITH_TIMEOUT(childrenNamed(getpid(), "clyde-runner").size(), 2U, patienceMs); // with the spare
            run(1);
        }
        QCOMPARE(outcomes, std::vector({Status::Stopped, Status::Ok}));
        QVERIFY(childrenNamed(getpid(), "clyde-runner").empty());
    }
};

CLYDE_TEST(EngineTest)
#include "engine_test.moc"
