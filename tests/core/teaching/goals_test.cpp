#include "base/text.h"
#include "core/teaching/teaching_fixture.h"

using namespace clyde;
using namespace clyde::test;

class GoalsTest : public QObject {
    Q_OBJECT

private slots:
    void valuesLearnedByHeartFailOnTheNextSeed()
    {
        const std::string exercise = writeDoubling("goals = { seeds = 2, clean = true }");
        const Array answers = *runExperiment(m_fixture.session, {.files = {exercise}}).run->buffers[1].after;
        std::string table;
        for (std::uint64_t index = 0; index < answers.count(); ++index)
            table += answers.valueAt(index, columnsOf(answers.type).front()).toString() + ',';
        const Verdict verdict = m_fixture.judge(exercise, "constant int t[] = {" + table + "};\n" +
                                                              replaceAll(doublingKernel, "2 * x", "t"));
        QCOMPARE(failedGoal(verdict, Goal::Kind::Values).evidence->trial.describe(), "seed 1");
    }

    void aFailedGoalLeadsToItsMismatch()
    {
        const std::string exercise = writeDoubling("goals = { cases = [{ n = 20 }], seeds = 2, clean = true }");
        m_fixture.folder.write("k.cl", replaceAll(doublingKernel, "2 * x[i]", "i == 17 ? -5 : 2 * x[i]"));
        const Request request{.files = {exercise}, .overrides = {.seed = 7}};
        const Verdict verdict = judgeGoals(m_fixture.session, request);
        const Evidence& evidence = *failedGoal(verdict, Goal::Kind::Values).evidence;
        QCOMPARE(evidence.trial.describe(), "n = 20, seed 7");
        const TraceReport traced =
            traceElement(m_fixture.session, evidence.trial.appliedTo(request), *evidence.mismatch);
        QCOMPARE(traced.provenance->target, "y[17]");
        QCOMPARE(traced.provenance->value, "-5");

        const std::string text = valueOf(evidence.trial.writtenInto(valueOf(readFile(exercise))));
        const Report repeated = runExperiment(m_fixture.session, {.files = {exercise}, .unsaved = {{exercise, text}}});
        QCOMPARE(repeated.diagnostics.front().message, evidence.diagnostics.front().message);
    }

    void budgetsCountEveryWorkItemOfEveryLaunch_data()
    {
        QTest::addColumn<QString>("budget");
        QTest::addColumn<QString>("note");
        QTest::addColumn<int>("line");
        QTest::newRow("reads") << "global_reads = 2"
                               << "work-item 70 makes 6 global reads; the budget is 2" << 6;
        QTest::newRow("writes") << "global_writes = 1"
                                << "work-item 0 makes 2 global writes" << 7;
        QTest::newRow("atomics") << "global_atomics = 1, per = 'work-group'"
                                 << "makes 32 global atomics" << 8;
        QTest::newRow("local writes") << "local_writes = 0"
                                      << "work-item 0 makes 1 local write;" << 3;
        QTest::newRow("barriers") << "barriers = 'n / 128'"
                                  << "work-item 0 passes 2 barriers; the budget is 1" << 4;
        QTest::newRow("banks") << "bank_conflicts = 0, per = 'work-group'"
                               << "has 62 bank conflicts" << 3;
    }

    void budgetsCountEveryWorkItemOfEveryLaunch()
    {
        QFETCH(QString, budget);
        QFETCH(QString, note);
        QFETCH(int, line);
        const std::string exercise = m_fixture.writeExercise(
            R"(kernel void k(global const int* x, global int* y, global int* count, int pass) {
                   local int t[1024]; int i = get_global_id(0), me = get_local_id(0), sum = 0;
                   t[me * 32] = me;
                   for (int b = 0; b < 2; ++b) barrier(CLK_LOCAL_MEM_FENCE);
                   if (i == 70 && pass == 1)
                       for (int k = 0; k < 5; ++k) sum += x[k];
                   y[i] = sum + t[me * 32];
                   atomic_inc(count);
               })",
            "params.n = 128\nbuffers.count = { type = 'int', shape = [1] }\n"
            "buffers.x = { type = 'int', shape = ['n'] }\nbuffers.y = { type = 'int', shape = ['n'] }\n"
            "steps = [{ kernel = 'k', global = ['n'], local = [32], repeat = 2, args = { pass = 'iteration' } }]\n"
            "goals.budgets = [{ " +
                budget.toStdString() + " }]");
        const Verdict verdict = judgeGoals(m_fixture.session, {.files = {exercise}});
        const Goal& goal = failedGoal(verdict, Goal::Kind::Budget);
        CLYDE_VERIFY_CONTAINS(goal.note, note.toStdString());
        QCOMPARE(goal.evidence->diagnostics.front().location, SourceLocation({verdict.path, line}));
        QCOMPARE(goal.evidence->item->iteration, budget.startsWith("global_reads") ? 1U : 0U);
    }

    void rightValuesDoNotCountBesideAFault()
    {
        const Verdict verdict =
            m_fixture.judge(writeDoubling("goals.clean = true"), replaceAll(doublingKernel, "if (i < n)", ""));
        CLYDE_VERIFY_VERDICT(verdict, Status::FaultsFound);
        QCOMPARE(verdict.goals.back().state, Goal::State::Untried);
    }

    void budgetsWaitForRightValues()
    {
        const Verdict verdict = m_fixture.judge(writeDoubling("goals.budgets = [{ global_reads = 1 }]"),
                                                "kernel void k(global const int* x, global int* y) {}");
        QCOMPARE(verdict.goals.back().title, "At most 1 global read for each work-item");
        QCOMPARE(verdict.goals.back().state, Goal::State::Untried);
    }

    void aFaultyExerciseBlamesNoSubmission_data()
    {
        QTest::addColumn<QString>("goals");
        QTest::addColumn<QString>("message");
        QTest::newRow("key") << "seed = 2"
                             << "'seeds'";
        QTest::newRow("seeds") << "seeds = 0"
                               << "1 to 100";
        QTest::newRow("runs") << "seeds = 60, cases = [{ n = 1 }]"
                              << "make 120 runs";
        QTest::newRow("name") << "cases = [{ m = 1 }]"
                              << "unknown param or define 'm'";
        QTest::newRow("size") << "clean = true, cases = [{ n = 0 }]"
                              << "a size in 'shape'";
        QTest::newRow("source") << "source = 'other.cl'"
                                << "must be one of";
        QTest::newRow("solution") << "solution = 'absent.cl'"
                                  << "absent.cl";
        QTest::newRow("empty") << "budgets = [{ per = 'work-group' }]"
                               << "a budget needs";
        QTest::newRow("shared") << "budgets = [{ global_sectors = 1 }]"
                                << "per = \"work-group\"";
        QTest::newRow("kernel") << "budgets = [{ barriers = 1, kernel = 'q' }]"
                                << "unknown launched kernel 'q'";
        QTest::newRow("unclean") << "clean = false, budgets = [{ barriers = 1 }]"
                                 << "that is clean";
    }

    void aFaultyExerciseBlamesNoSubmission()
    {
        QFETCH(QString, goals);
        QFETCH(QString, message);
        const Verdict verdict =
            m_fixture.judge(writeDoubling("goals = { " + goals.toStdString() + " }"), doublingKernel);
        CLYDE_VERIFY_VERDICT(verdict, Status::Invalid);
        CLYDE_VERIFY_CONTAINS(verdict.reason(), message.toStdString());
    }

private:
    std::string writeDoubling(const std::string& goals) const
    {
        return m_fixture.writeExercise(doublingKernel, std::string(doublingLaunch) + goals);
    }

    TeachingFixture m_fixture;
};

CLYDE_TEST(GoalsTest)
#include "goals_test.moc"
