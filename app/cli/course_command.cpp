#include "cli/commands.h"
#include "cli/goal_output.h"
#include "cli/long_work.h"
#include "experiment/suggestion.h"
#include "teaching/student_work.h"

namespace clyde {
namespace {

struct CourseOptions {
    std::vector<std::string> lesson;
    std::string folder;
    bool judges = false;
    bool hints = false;
    bool resets = false;
};

std::string_view stateOf(const LessonProgress& progress)
{
    return progress.isPassed ? "passed" : progress.isStarted ? "started" : "new";
}

JsonValue lessonAsJson(const StudentWork& work)
{
    const LessonProgress progress = work.progress();
    return {{"name", work.lesson().name},
            {"title", work.lesson().title},
            {"state", stateOf(progress)},
            {"kernel", progress.isStarted ? JsonValue(work.kernelPath()) : JsonValue()}};
}

CommandOutput listLessons(const std::vector<Lesson>& lessons)
{
    CommandOutput output;
    for (std::size_t index = 0; index < lessons.size(); ++index) {
        const StudentWork work(lessons[index]);
        output.text += fmt::format("{:>2}  {:<8} {}\n", index + 1, stateOf(work.progress()), lessons[index].title);
        output.json["lessons"].push_back(lessonAsJson(work));
    }
    output.text += "Add a lesson's number to begin it.\n";
    return output;
}

Result<Lesson> findLesson(const std::vector<Lesson>& lessons, const std::string& wanted)
{
    for (std::size_t index = 0; index < lessons.size(); ++index)
        if (lessons[index].name == wanted || wanted == std::to_string(index + 1) ||
            wanted == fmt::format("{:02}", index + 1))
            return lessons[index];
    Error error = unknownName("lesson", wanted, namesOf(lessons, &Lesson::name)).value();
    error.help = fmt::format("Give its name, or its number from 1 to {}.", lessons.size());
    return tl::unexpected(std::move(error));
}

CommandOutput describeLesson(const StudentWork& work, bool onlyHints)
{
    const Lesson& lesson = work.lesson();
    const std::vector shown(lesson.hints.begin(), lesson.hints.begin() + std::ptrdiff_t(work.progress().hintsShown));
    CommandOutput output{onlyHints ? "" : fmt::format("# {}\n\n{}\n\n", lesson.title, lesson.text), lessonAsJson(work)};
    output.json["text"] = lesson.text;
    output.json["hints"] = shown;
    output.json["hints_left"] = lesson.hints.size() - shown.size();
    for (std::size_t index = 0; index < shown.size(); ++index)
        output.text += fmt::format("## Hint {} of {}\n\n{}\n\n", index + 1, lesson.hints.size(), shown[index]);
    output.text += fmt::format("Your kernel is {}\nAdd --goals to see which goals it meets{}.\n", work.kernelPath(),
                               shown.size() < lesson.hints.size() ? ", or --hint for a hint" : "");
    return output;
}

int judgeLesson(const Options& options, const StudentWork& work)
{
    Session session;
    const Verdict verdict = [&] {
        const LongWork progress(session, "Ctrl+C stops");
        return work.judge(session, options.request);
    }();
    return finishWithVerdict(options, verdict, {.files = {work.experimentPath()}, .device = options.request.device});
}

Result<int> followCourse(const Options& options, const CourseOptions& wanted)
{
    const auto lessons = CLYDE_TRY(readCourse(wanted.folder.empty() ? bundledCourseFolder() : wanted.folder));
    if (wanted.lesson.empty() && !wanted.judges && !wanted.hints && !wanted.resets)
        return finish(options, {}, listLessons(lessons));
    if (wanted.lesson.size() != 1)
        return fail("name one lesson, by its number or its name");
    const StudentWork work(CLYDE_TRY(findLesson(lessons, wanted.lesson.front())));
    const std::string keptFolder = wanted.resets ? CLYDE_TRY(work.reset()) : "";
    CLYDE_TRY(work.start());
    if (wanted.judges)
        return judgeLesson(options, work);
    if (wanted.hints)
        CLYDE_TRY(work.showNextHint());
    CommandOutput output = describeLesson(work, wanted.hints);
    if (!keptFolder.empty()) {
        output.text += fmt::format("Your earlier work is in {}\n", keptFolder);
        output.json["earlier_work"] = keptFolder;
    }
    return finish(options, {}, output);
}

} // namespace

Action courseCommand(Syntax& syntax, Options& options)
{
    const auto wanted = std::make_shared<CourseOptions>();
    syntax.positionals("LESSON", "Its number or its name; without one, the lessons are listed", wanted->lesson, false);
    syntax.text("--from", "FOLDER", "Use the lessons in this folder, not the built-in course", wanted->folder);
    syntax.flag("--goals", "Judge your kernel by the lesson's goals", wanted->judges);
    syntax.flag("--hint", "Show one more hint", wanted->hints);
    syntax.flag("--reset", "Start the lesson afresh; your files are kept in a folder of their own", wanted->resets);
    syntax.exclude("--goals", "--hint");
    syntax.exclude("--goals", "--reset");
    syntax.text("--device", "DEVICE", "The device to judge for", options.request.device);
    addHostOption(syntax, options);
    addTimeoutOption(syntax, options, double(defaultGoalTimeout.count()));
    return [&options, wanted] {
        const Result<int> exitCode = followCourse(options, *wanted);
        if (exitCode)
            return *exitCode;
        return finishWithRefusal(options, exitCode.error());
    };
}

} // namespace clyde
