#include "base/text.h"
#include "core/teaching/teaching_fixture.h"
#include "teaching/student_work.h"

using namespace clyde;
using namespace clyde::test;

namespace {

std::string lessonFile(const QString& lesson, std::string_view name)
{
    return fmt::format("{}/{}/{}", bundledCourseFolder(), lesson.toStdString(), name);
}

} // namespace

class CourseTest : public QObject {
    Q_OBJECT

private slots:
    void everyLessonHasATaskAndHints()
    {
        const std::vector<Lesson> lessons = valueOf(readCourse(bundledCourseFolder()));
        QCOMPARE(lessons.size(), 18U);
        for (const Lesson& lesson : lessons) {
            CLYDE_VERIFY_CONTAINS(lesson.text, "## Your task");
            QCOMPARE(lesson.hints.size(), 3U);
            QVERIFY(lesson.text.find(lesson.hints.front()) == std::string::npos);
        }
    }

    void theStarterFailsAsIntendedAndTheSolutionPasses_data()
    {
        QTest::addColumn<QString>("reason");
        QTest::newRow("01-work-items") << "'y' still holds what it held before the run";
        QTest::newRow("02-range-guards") << "work-item 100 reads a[100], but a has 100 elements";
        QTest::newRow("03-2d-ranges") << "'out' still holds what it held before the run";
        QTest::newRow("04-build-errors") << "must reside in";
        QTest::newRow("05-vector-types") << "global reads; the budget is 1";
        QTest::newRow("06-local-memory") << "work-group 0 makes 48 global reads; the budget is 18";
        QTest::newRow("07-finding-a-race") << "race";
        QTest::newRow("08-reduction") << "work-item 0 makes 127 local reads; the budget is 16";
        QTest::newRow("09-atomics") << "race";
        QTest::newRow("10-transpose") << "moves 160 memory sectors; the budget is 96";
        QTest::newRow("11-images") << "check of 'out' failed for 240 of 240 elements";
        QTest::newRow("12-matrix-product") << "makes 32 global reads; the budget is 4";
        QTest::newRow("13-scan") << "work-item 31 makes 31 local reads; the budget is 16";
        QTest::newRow("14-tuning") << "EACH = 4: check of 'y' failed";
        QTest::newRow("15-divergence") << "work-group 0 has 2 warp splits; the budget is 0";
        QTest::newRow("16-sub-groups") << "work-group 0 makes 64 global atomics; the budget is 2";
        QTest::newRow("17-reading-a-profile") << "moves 1,152 memory sectors; the budget is 256";
        QTest::newRow("18-host-code") << "parameter 'a' has the type float, not int";
    }

    void theStarterFailsAsIntendedAndTheSolutionPasses()
    {
        QFETCH(QString, reason);
        const QString lesson = QTest::currentDataTag();
        const Grades grades =
            gradeSubmissions(m_fixture.session, {.files = {lessonFile(lesson, "lesson.toml")}},
                             {.submissions = {lessonFile(lesson, "starter.cl"), lessonFile(lesson, "solution.cl")}});
        QCOMPARE(grades.status, Status::CheckFailed);
        CLYDE_VERIFY_CONTAINS(grades.verdicts[0].reason(), reason.toStdString());
        CLYDE_VERIFY_VERDICT(grades.verdicts[1], Status::Ok);
        QCOMPARE(grades.verdicts[1].goalsHeld(), grades.verdicts[1].goals.size());
    }

    void typicalMistakesAreExplained_data()
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<QString>("feedback");
        const auto add = [](const char* name, const char* lesson, const char* right, const char* wrong,
                            const char* feedback) { QTest::newRow(name) << lesson << right << wrong << feedback; };
        add("constant output", "01-work-items", "x[i] * x[i]", "49", "Every element of 'y' has the same value");
        add("one work-item does it all", "01-work-items", "y[i] =",
            "if (i == get_global_size(0) - 1) for (; i >= 0; --i) y[i] =", "work-item 15 makes 16 global writes");
        add("guard for one size", "02-range-guards", "i < n", "i < 100", "Every element before number 100 is right");
        add("guard off by one", "02-range-guards", "i < n", "i <= n", "writes sum[100], but sum has 100 elements");
        add("missing guard", "12-matrix-product", "if (row < n && col < n)", "", "but c has 121 elements");
        add("transposed store", "12-matrix-product", "c[row * n + col]", "c[col * n + row]", "but transposed");
        add("copy in place of a transpose", "10-transpose", "out[oy * height + ox]", "out[ox * width + oy]",
            "but transposed");
        add("missing barrier", "06-local-memory", "barrier(CLK_LOCAL_MEM_FENCE);", "", "race");
        add("missing second barrier", "12-matrix-product", "barrier(CLK_LOCAL_MEM_FENCE); // all", "// all", "race");
        add("barrier in a guard", "08-reduction", "part[me + s];\n        barrier", "part[me + s],\n        barrier",
            "work-items of work-group 0 reach it");
        add("local memory not cleared", "09-atomics", "counts[me] = 0;", ";", "uninitialised");
        add("wrong sampler", "11-images", "CLAMP_TO_EDGE", "CLAMP", "failed for 60 of 240 elements");
        add("elements in a row", "14-tuning", "get_global_id(0) + k * get_global_size(0)",
            "get_global_id(0) * EACH + k", "memory sectors; the budget is 32");
        add("halves of warps", "15-divergence", "2 * (me % 32) + me / 32", "(me & 32) + 2 * (me % 16) + me / 16 % 2",
            "2 warp splits");
        add("tile not padded", "17-reading-a-profile", "[33]", "[32]", "992 bank conflicts");
        add("types exchanged", "18-host-code", "int n, float a", "float n, int a", "has the type float, not int");
    }

    void typicalMistakesAreExplained()
    {
        QFETCH(QString, lesson);
        QFETCH(QString, right);
        QFETCH(QString, wrong);
        QFETCH(QString, feedback);
        const std::string solution = valueOf(readFile(lessonFile(lesson, "solution.cl")));
        const Verdict verdict = m_fixture.judge(lessonFile(lesson, "lesson.toml"),
                                                replaceAll(solution, right.toStdString(), wrong.toStdString()));
        QVERIFY(verdict.status != Status::Ok);
        CLYDE_VERIFY_CONTAINS(feedbackOf(verdict), feedback.toStdString());
    }

    void theSubGroupLessonIsJudgedOnAnyDevice()
    {
        const StudentWork work(valueOf(readLesson(bundledCourseFolder() + "/16-sub-groups")));
        const std::string solution = valueOf(readFile(lessonFile("16-sub-groups", "solution.cl")));
        const auto judge = [&](const std::string& text) {
            return work.judge(m_fixture.session,
                              {.unsaved = {{work.kernelPath(), text}}, .device = "cpu", .subGroupSize = 8});
        };
        CLYDE_VERIFY_VERDICT(judge(solution), Status::Ok);
        CLYDE_VERIFY_CONTAINS(judge(replaceAll(solution, "== 0", ">= 0")).reason(), "check of 'total' failed");
    }

private:
    TeachingFixture m_fixture;
};

CLYDE_TEST(CourseTest)
#include "course_test.moc"
