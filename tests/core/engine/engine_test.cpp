#include "engine/engine.h"
#include "support/drivers.h"
#include "support/processes.h"
#include "support/test.h"

#include <QSemaphore>

#include <unistd.h>

#include <random>
#include <set>
#include <thread>

using namespace clyde;
using namespace clyde::test;

class EngineTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 120'000;

    using Answers = std::vector<std::optional<int>>;
    static inline const JobInfo command{JobInfo::Role::Command};

    Job submit(Engine& engine, const JobInfo& info, const std::function<int(Session&)>& work, Answers& answers)
    {
        return engine.submit(info, work, this, [&answers](std::optional<int> answer) { answers.push_back(answer); });
    }

    static int untilStopped(Session& session)
    {
        while (!session.control().stopRequested)
            std::this_thread::yield();
        return -1;
    }

    static std::function<int(Session&)> giving(int number)
    {
        return [number](Session& session) { return session.control().stopRequested ? -1 : number; };
    }

private slots:
    void initTestCase() { qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8()); }

    void aReplacedJobCompletesWithNothingAndABegunOneIsKept()
    {
        Engine engine;
        QSemaphore gate;
        Answers answers;
        submit(
            engine, {}, [&gate](Session&) { return gate.acquire(), 0; }, answers)
            .cancelIfWaiting();
        submit(engine, {}, giving(1), answers).cancelIfWaiting();
        submit(engine, {}, giving(2), answers);
        submit(engine, {}, giving(3), answers);
        QVERIFY(engine.isBusy() && answers.empty());
        gate.release();
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QCOMPARE(answers, (Answers{std::nullopt, 0, 2, 3}));
    }

    void aStoppedJobGivesWhatItHasAndACancelledOneNothing()
    {
        Engine engine;
        Answers answers;
        for (const auto end : {&Job::stop, &Job::cancel}) {
            const Job job = submit(engine, {}, untilStopped, answers);
            (job.*end)();
            QCOMPARE(job.isPending(), end == &Job::stop);
            QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        }
        QCOMPARE(answers, (Answers{-1, std::nullopt}));
    }

    void stopEndsCommandsAndLeavesUpkeep()
    {
        Engine engine;
        Answers answers;
        submit(engine, command, untilStopped, answers);
        submit(engine, {}, giving(1), answers);
        submit(engine, command, giving(2), answers);
        engine.stop();
        QTRY_COMPARE_WITH_TIMEOUT(answers.size(), 3U, patienceMs);
        std::ranges::sort(answers);
        QCOMPARE(answers, (Answers{std::nullopt, -1, 1}));
    }

    void theEndOfItsReceiverCancelsAJob()
    {
        Engine engine;
        bool answered = false;
        auto receiver = std::make_unique<QObject>();
        engine.submit({}, untilStopped, receiver.get(), [&answered](std::optional<int>) { answered = true; });
        receiver.reset();
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QVERIFY(!answered);
    }

    void lazyWorkIsMadeAfterTheCompletionBeforeIt()
    {
        Engine engine;
        Answers answers;
        submit(engine, {}, giving(7), answers);
        engine.submitLazily(
            {}, [&answers] { return giving(*answers.at(0) + 1); }, this,
            [&answers](std::optional<int> answer) { answers.push_back(answer); });
        QTRY_COMPARE_WITH_TIMEOUT(answers, (Answers{7, 8}), patienceMs);
    }

    void everyJobCompletesOnceAndInOrderUnderRandomUse()
    {
        Engine engine;
        std::mt19937 random(1);
        std::vector<Job> jobs;
        std::vector<int> completions;
        std::set<int> cancelled;
        std::vector<int> answers;
        const auto submitNext = [&] {
            const int number = int(jobs.size());
            const auto work = [number](Session& session) {
                session.control().progressed("Working", -1);
                return number % 50 == 0 ? (session.devices(true), number) : number;
            };
            completions.push_back(0);
            jobs.push_back(engine.submit(command, work, this, [&, number](std::optional<int> answer) {
                ++completions[number];
                if (answer)
                    answers.push_back(*answer);
            }));
        };
        for (int action = 0; action < 2000; ++action) {
            const unsigned choice = random() % 20;
            const int recent = int(jobs.size()) - 1 - int(random() % 3);
            if (choice == 0) {
                engine.stop();
            } else if (choice == 1 && recent >= 0 && jobs[recent].isPending()) {
                jobs[recent].cancel();
                cancelled.insert(recent);
            } else if (choice < 6) {
                QCoreApplication::processEvents(choice == 2 && engine.isBusy() ? QEventLoop::WaitForMoreEvents
                                                                               : QEventLoop::AllEvents);
            } else {
                submitNext();
            }
        }
        submitNext();
        QTRY_VERIFY_WITH_TIMEOUT(!engine.isBusy(), patienceMs);
        QTRY_COMPARE(completions, std::vector(jobs.size(), 1));
        QVERIFY(std::ranges::is_sorted(answers));
        QCOMPARE(answers.back(), int(jobs.size()) - 1);
        QVERIFY(std::ranges::none_of(answers, [&](int answer) { return cancelled.contains(answer); }));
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
                engine.submit(command, job, this,
                              [&outcomes](std::optional<Status> status) { outcomes.push_back(*status); });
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
