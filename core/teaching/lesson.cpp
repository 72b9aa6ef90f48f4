#include "teaching/lesson.h"

#include "base/text.h"
#include "system/files.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace clyde {
namespace {

constexpr std::uint64_t largestLessonText = 1 << 20;
constexpr std::string_view traceDiagramMark = "<!-- diagram: trace -->";
constexpr std::string_view simulatorMark = "<!-- device: simulator -->";

bool isHintHeading(std::string_view line)
{
    static const QRegularExpression heading(R"(^##\s+hint\b)", QRegularExpression::CaseInsensitiveOption);
    return heading.match(QString::fromUtf8(line.data(), std::ssize(line))).hasMatch();
}

void splitMarkdown(std::string_view markdown, Lesson& lesson)
{
    const LineIndex lines(markdown);
    bool isInHint = false;
    bool isInCode = false;
    for (int number = 1; number <= lines.lineCount(); ++number) {
        const std::string_view line = lines.line(number);
        if (trimmed(line).starts_with("```") || trimmed(line).starts_with("~~~"))
            isInCode = !isInCode;
        const std::string_view prose = isInCode ? "" : line;
        if (prose.starts_with("# ") || prose.starts_with("## "))
            isInHint = isHintHeading(prose);

        if (isHintHeading(prose))
            lesson.hints.emplace_back();
        else if (prose.starts_with("# ") && lesson.title.empty())
            lesson.title = trimmed(prose.substr(2));
        else if (trimmed(prose) == traceDiagramMark)
            lesson.diagram = Lesson::Diagram::Trace;
        else if (trimmed(prose) == simulatorMark)
            lesson.needsSimulator = true;
        else
            (isInHint ? lesson.hints.back() : lesson.text).append(line).append("\n");
    }
    lesson.text = trimmed(lesson.text);
    for (std::string& hint : lesson.hints)
        hint = trimmed(hint);
    std::erase(lesson.hints, "");
}

bool holdsLesson(const QDir& folder)
{
    return folder.exists("lesson.md") || folder.exists("lesson.toml");
}

/// Pads numbers, so that "2-guards" comes before "10-images" in every locale.
QString naturalKey(const QString& name)
{
    static const QRegularExpression digits(R"(\d+)");
    constexpr int longestNumber = 20;
    QString key;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& number : digits.globalMatch(name)) {
        key += name.mid(copied, number.capturedStart() - copied) + number.captured().rightJustified(longestNumber, '0');
        copied = number.capturedEnd();
    }
    return (key + name.mid(copied)).toLower();
}

} // namespace

std::string bundledCourseFolder()
{
    return absolutePath(QCoreApplication::applicationDirPath().toStdString() + "/../share/clyde/lessons");
}

Result<Lesson> readLesson(const std::string& folder)
{
    Lesson lesson{QDir::cleanPath(QString::fromStdString(absolutePath(folder))).toStdString()};
    lesson.name = fileNameOf(lesson.folder);
    const std::string path = lesson.folder + "/lesson.md";
    const std::string markdown = CLYDE_TRY(readFile(path, largestLessonText));
    // A terminal would act on these. UTF-16 is full of zeros.
    if (markdown.find_first_of(std::string_view("\0\x1b", 2)) != std::string::npos)
        return failAt({path}, "this is not plain UTF-8 text: save it as that");
    CLYDE_TRY(readFile(lesson.experimentPath()));
    splitMarkdown(withoutBom(markdown), lesson);
    if (lesson.title.empty())
        lesson.title = lesson.name;
    return lesson;
}

Result<std::vector<Lesson>> readCourse(const std::string& folder)
{
    const QDir course(QString::fromStdString(folder));
    if (holdsLesson(course))
        return readLesson(folder).map([](Lesson lesson) { return std::vector{std::move(lesson)}; });
    QStringList names = course.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
    std::ranges::stable_sort(names, {}, naturalKey);
    std::vector<Lesson> lessons;
    for (const QString& name : names)
        if (holdsLesson(course.filePath(name)))
            lessons.push_back(CLYDE_TRY(readLesson(course.filePath(name).toStdString())));
    if (lessons.empty())
        return tl::unexpected(Error{.message = fmt::format("there is no lesson in '{}'", folder),
                                    .help = "A lesson is a folder with lesson.md, lesson.toml and a starter kernel."});
    return lessons;
}

} // namespace clyde
