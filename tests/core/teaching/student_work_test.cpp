#include "base/text.h"
#include "core/teaching/teaching_fixture.h"
#include "teaching/student_work.h"

#include <QDir>

using namespace clyde;
using namespace clyde::test;

class StudentWorkTest : public QObject {
    Q_OBJECT

private slots:
    void readsALessonAsPeopleSaveIt()
    {
        const ScratchFolder course;
        const std::string markdown =
            "# Twice\n\nText.\n```sh\n## Hint\n```\n## HINT 1\nFirst.\n## Hint\n\nSecond.\n## More\nEnd.";
        for (const char* name : {"10-last", "2-first"}) {
            course.write(fmt::format("{}/lesson.md", name), "\xEF\xBB\xBF" + replaceAll(markdown, "\n", "\r\n"));
            course.write(fmt::format("{}/lesson.toml", name), "");
        }
        course.write("notes/readme.txt", "");
        const std::vector<Lesson> lessons = valueOf(readCourse(course.path()));
        QCOMPARE(lessons.size(), 2U);
        QCOMPARE(lessons[0].name, "2-first");
        QCOMPARE(lessons[0].title, "Twice");
        QCOMPARE(lessons[0].text, "Text.\n```sh\n## Hint\n```\n## More\nEnd.");
        QCOMPARE(lessons[0].hints, std::vector<std::string>({"First.", "Second."}));
        QCOMPARE(valueOf(readCourse(course.path("10-last/"))).front().name, "10-last");
        CLYDE_VERIFY_CONTAINS(readCourse(course.path("notes")).error().message, "there is no lesson");
    }

    void anUpdateLeavesWorkAlone()
    {
        const ScratchFolder folder;
        const StudentWork work(writeLesson(folder));
        QVERIFY(!work.progress().isStarted);
        QVERIFY(work.start());
        QCOMPARE(QDir(work.folder().c_str()).entryList(QDir::Files),
                 QStringList({"progress.toml", "twice.cl", "twice.clyde.toml"}));
        QVERIFY(writeFile(work.kernelPath(), "mine"));
        QVERIFY(work.showNextHint() && work.showNextHint());

        folder.write("3-twice/starter.cl", "newer");
        folder.write("3-twice/extra.h", "new");
        const StudentWork reopened = StudentWork::owning(work.experimentPath()).value();
        QVERIFY(reopened.start());
        QCOMPARE(valueOf(readFile(work.kernelPath())), "mine");
        QCOMPARE(valueOf(readFile(work.folder() + "/extra.h")), "new");
        QCOMPARE(reopened.progress(), LessonProgress({true, false, 1}));

        const ScratchFolder otherCourse;
        QVERIFY(!StudentWork(writeLesson(otherCourse)).progress().isStarted);
    }

    void aResetKeepsWhatItReplaces()
    {
        const ScratchFolder folder;
        const StudentWork work(writeLesson(folder));
        QVERIFY(work.start());
        QCOMPARE(valueOf(work.reset()), "");
        std::vector<std::string> kept;
        for (const char* text : {"first", "second"}) {
            QVERIFY(writeFile(work.kernelPath(), text));
            kept.push_back(valueOf(work.reset()));
        }
        QCOMPARE(valueOf(readFile(kept[0] + "/twice.cl")), "first");
        QCOMPARE(valueOf(readFile(kept[1] + "/twice.cl")), "second");
        QCOMPARE(valueOf(readFile(work.kernelPath())), folder.read("3-twice/starter.cl"));
    }

    void goalsAreTheLessonsOwnAndAPassIsNoted()
    {
        const ScratchFolder folder;
        const StudentWork work(writeLesson(folder));
        QVERIFY(work.start());
        QCOMPARE(prepareExperiment(m_fixture.session, {.files = {work.experimentPath()}}).status, Status::Ok);
        QVERIFY(writeFile(work.experimentPath(), "sources = ['twice.cl']"));
        QCOMPARE(work.judge(m_fixture.session, {}).status, Status::CheckFailed);
        QVERIFY(!work.progress().isPassed);
        const Request edited{.unsaved = {{work.kernelPath(), std::string(doublingKernel)}}};
        QCOMPARE(work.judge(m_fixture.session, edited).status, Status::Ok);
        QVERIFY(work.progress().isPassed);
    }

private:
    static Lesson writeLesson(const ScratchFolder& folder)
    {
        folder.write("3-twice/lesson.md", "# Twice\n## Hint\nMultiply.\n");
        folder.write("3-twice/starter.cl", "kernel void k(global const int* x, global int* y, int n) {}\n");
        folder.write("3-twice/model.cl", doublingKernel);
        folder.write("3-twice/lesson.toml", "sources = ['starter.cl']\n" + std::string(doublingLaunch) +
                                                "goals = { solution = 'model.cl', clean = true }\n");
        return valueOf(readLesson(folder.path("3-twice")));
    }

    TeachingFixture m_fixture;
};

CLYDE_TEST(StudentWorkTest)
#include "student_work_test.moc"
