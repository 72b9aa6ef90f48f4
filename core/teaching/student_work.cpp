#include "teaching/student_work.h"

#include "base/hash.h"
#include "device/simulator_device.h"
#include "draft/draft.h"
#include "teaching/exercise.h"
#include "toml/editor.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QStandardPaths>

#include <filesystem>
#include <mutex>

namespace clyde {
namespace {

constexpr const char* progressFile = "progress.toml";
constexpr std::size_t mostLessonFiles = 1000;

std::string workRoot()
{
    return absolutePath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() +
                        "/clyde/lessons");
}

bool isPresent(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

Result<> writeWithFolders(const std::string& path, std::string_view bytes)
{
    QDir().mkpath(QString::fromStdString(folderOf(path)));
    return writeFile(path, bytes);
}

/// A bundled lesson keeps its work wherever Clyde is installed. Two lecturers may give their lessons one name.
std::string workFolderName(const Lesson& lesson)
{
    std::error_code ignored;
    if (std::filesystem::equivalent(folderOf(lesson.folder), bundledCourseFolder(), ignored))
        return lesson.name;
    return lesson.name + '-' + hashHex(std::filesystem::weakly_canonical(lesson.folder, ignored).string()).substr(0, 8);
}

/// A damaged file counts as an empty one.
Value readProgressFile(const std::string& folder)
{
    const std::string path = resolvePath(folder, progressFile);
    return readText(path, {})
        .and_then([&path](const std::string& text) { return parseToml(path, text); })
        .value_or(Value());
}

Result<Experiment> readLessonExperiment(const Lesson& lesson, const std::string& text)
{
    return loadExperiment(lesson.experimentPath(), {{lesson.experimentPath(), text}});
}

/// The lesson's experiment, with the student's kernel in place of the starter and no word of the solution.
Result<std::string> experimentForStudent(std::string text, const Experiment& experiment, const std::string& starter,
                                         const std::string& kernelName)
{
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(std::move(text)));
    std::vector<std::string> sources;
    for (const Word& source : experiment.sources) {
        const auto relative = std::filesystem::path(source.text).lexically_relative(folderOf(experiment.path));
        sources.push_back(tomlString(source.text == starter ? kernelName : relative.string()));
    }
    CLYDE_TRY(editor.set({"sources"}, tomlList(sources)));
    CLYDE_TRY(editor.remove({"goals", "solution"}));
    if (experiment.goals.source)
        CLYDE_TRY(editor.set({"goals", "source"}, tomlString(kernelName)));
    return editor.text();
}

/// What a fresh copy holds, by absolute path.
Result<std::map<std::string, std::string>> freshFiles(const StudentWork& work)
{
    const Lesson& lesson = work.lesson();
    const std::string text = CLYDE_TRY(readFile(lesson.experimentPath()));
    const Experiment experiment = CLYDE_TRY(readLessonExperiment(lesson, text));
    const std::string starter = CLYDE_TRY(exerciseSourceOf(experiment));
    const std::set<std::string> leftOut{starter,
                                        lesson.experimentPath(),
                                        lesson.folder + "/lesson.md",
                                        lesson.folder + "/solution.cl",
                                        resolvePath(lesson.folder, progressFile),
                                        experiment.goals.solution.value_or(Word()).text};

    std::map<std::string, std::string> files;
    const QDir from(QString::fromStdString(lesson.folder));
    for (QDirIterator found(from.path(), QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         found.hasNext();) {
        const QString path = found.next();
        if (files.size() == mostLessonFiles)
            return failAt({lesson.folder}, "a lesson may have at most {} files", mostLessonFiles);
        if (!leftOut.contains(path.toStdString()))
            files[resolvePath(work.folder(), from.relativeFilePath(path).toStdString())] =
                CLYDE_TRY(readFile(path.toStdString()));
    }
    files[work.kernelPath()] = CLYDE_TRY(readFile(starter));
    files[work.experimentPath()] =
        CLYDE_TRY(experimentForStudent(text, experiment, starter, fileNameOf(work.kernelPath())));
    return files;
}

} // namespace

StudentWork::StudentWork(Lesson lesson)
    : m_lesson(std::move(lesson)), m_folder(resolvePath(workRoot(), workFolderName(m_lesson)))
{
}

std::optional<StudentWork> StudentWork::owning(const std::string& path)
{
    const std::string root = workRoot() + '/';
    const std::string file = absolutePath(path);
    if (!file.starts_with(root))
        return std::nullopt;
    const std::string folder = file.substr(0, file.find('/', root.size()));
    const Value progress = readProgressFile(folder);
    const Value* noted = progress.find("lesson");
    for (const std::string& origin : {resolvePath(bundledCourseFolder(), fileNameOf(folder)), noted ? noted->text : ""})
        if (Result<Lesson> lesson = readLesson(origin))
            if (StudentWork work(std::move(*lesson)); work.folder() == folder)
                return work;
    return std::nullopt;
}

std::string StudentWork::kernelPath() const
{
    static const QRegularExpression number(R"(^\d+[-_. ]+(?=.))");
    return fmt::format("{}/{}.cl", m_folder, QString::fromStdString(m_lesson.name).remove(number).toStdString());
}

std::string StudentWork::experimentPath() const
{
    return experimentPathFor(kernelPath());
}

Result<> StudentWork::start() const
{
    const auto files = CLYDE_TRY(freshFiles(*this));
    for (const auto& [path, bytes] : files)
        if (!isPresent(path))
            CLYDE_TRY(writeWithFolders(path, bytes));
    return updateProgress([](LessonProgress&) {});
}

Result<std::string> StudentWork::reset() const
{
    const auto files = CLYDE_TRY(freshFiles(*this));
    std::string keptFolder;
    for (int number = 1; keptFolder.empty() || isPresent(keptFolder); ++number)
        keptFolder = fmt::format("{}/before-reset-{}", m_folder, number);
    for (const auto& [path, bytes] : files) {
        const std::string present = isPresent(path) ? CLYDE_TRY(readFile(path)) : bytes;
        if (present != bytes)
            CLYDE_TRY(writeWithFolders(keptFolder + path.substr(m_folder.size()), present));
        CLYDE_TRY(writeWithFolders(path, bytes));
    }
    CLYDE_TRY(updateProgress([](LessonProgress& progress) { progress = {}; }));
    return isPresent(keptFolder) ? keptFolder : "";
}

LessonProgress StudentWork::progress() const
{
    const Value file = readProgressFile(m_folder);
    const auto numberAt = [&file](std::string_view key) {
        const Value* value = file.find(key);
        return value ? value->number.toWhole().value_or(0) : 0;
    };
    return {isPresent(kernelPath()), numberAt("passed") == 1,
            static_cast<std::size_t>(std::clamp<Int128>(numberAt("hints_shown"), 0, m_lesson.hints.size()))};
}

Result<> StudentWork::showNextHint() const
{
    return updateProgress([this](LessonProgress& progress) {
        progress.hintsShown = std::min(progress.hintsShown + 1, m_lesson.hints.size());
    });
}

Result<std::string> StudentWork::experimentTextFor(const Trial& trial) const
{
    return trial.writtenInto(CLYDE_TRY(freshFiles(*this)).at(experimentPath()));
}

std::vector<Goal> StudentWork::goals() const
{
    return readFile(m_lesson.experimentPath())
        .and_then([this](const std::string& text) { return readLessonExperiment(m_lesson, text); })
        .map(listGoals)
        .value_or(std::vector<Goal>());
}

Verdict StudentWork::judge(Session& session, Request request) const
{
    request.files = {m_lesson.experimentPath()};
    request.overrides = {};
    if (m_lesson.needsSimulator) {
        request.device = simulatorId;
        request.subGroupSize.reset();
    }
    request.timeout = request.timeout.value_or(defaultGoalTimeout);
    Verdict verdict = judgeGoals(session, request, kernelPath());
    if (verdict.status != Status::Ok)
        return verdict;
    if (const Result<> noted = updateProgress([](LessonProgress& progress) { progress.isPassed = true; }); !noted) {
        verdict.problems.push_back(toDiagnostic(noted.error()));
        verdict.problems.back().severity = Severity::Warning;
    }
    return verdict;
}

Result<> StudentWork::updateProgress(const std::function<void(LessonProgress&)>& change) const
{
    static std::mutex mutex; // a pass is noted on the engine's thread
    const std::scoped_lock lock(mutex);
    LessonProgress now = progress();
    change(now);
    return writeWithFolders(resolvePath(m_folder, progressFile),
                            fmt::format("lesson = {}\npassed = {}\nhints_shown = {}\n", tomlString(m_lesson.folder),
                                        now.isPassed, now.hintsShown));
}

} // namespace clyde
