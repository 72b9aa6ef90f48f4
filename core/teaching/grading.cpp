#include "teaching/grading.h"

#include "base/text.h"
#include "base/units.h"
#include "device/simulator_device.h"
#include "teaching/judge.h"

#include <QThread>

#include <fmt/ranges.h>

#include <mutex>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds watchInterval{20};

/// Threads that take submissions in turn. On a real device, a kernel can damage its driver's process, so a submission
/// that fails there is judged again in a new Session.
class GradingPool {
public:
    GradingPool(const Exercise& exercise, const std::vector<std::string>& paths)
        : m_exercise(exercise), m_paths(paths), m_verdicts(paths.size())
    {
    }

    std::vector<Verdict> run(JobControl& control, std::size_t jobs)
    {
        std::vector<std::unique_ptr<QThread>> threads;
        while (threads.size() < std::min(jobs, m_paths.size()))
            threads.emplace_back(QThread::create([this] { work(); }))->start();
        std::optional<std::size_t> reported;
        for (const std::unique_ptr<QThread>& thread : threads) {
            while (!thread->wait(QDeadlineTimer(watchInterval))) {
                if (control.stopRequested)
                    stop();
                if (const std::size_t done = m_done; std::exchange(reported, done) != done)
                    control.progressed(fmt::format("Graded {} of {}", done, m_paths.size()),
                                       double(done) / double(m_paths.size()));
            }
        }
        return std::move(m_verdicts);
    }

private:
    void work()
    {
        Session warm;
        const bool isIsolated = m_exercise.target() == Preparation::Target::Simulator;
        for (std::size_t index = m_next++; index < m_paths.size(); index = m_next++) {
            Verdict& verdict = m_verdicts[index] = judge(warm, m_paths[index]);
            if (Session fresh; !isIsolated && verdict.status != Status::Ok && verdict.isJudged())
                verdict = judge(fresh, m_paths[index]);
            ++m_done;
        }
    }

    Verdict judge(Session& session, const std::string& path)
    {
        if (const Result<> isKernel = checkIsKernelFile(path); !isKernel)
            return rejectSubmission(m_exercise.experiment, {path}, {toDiagnostic(isKernel.error())});
        session.control().isInteractive = true; // no later process needs these programs
        {
            const std::scoped_lock lock(m_mutex);
            if (m_isStopped)
                return {.path = path, .status = Status::Stopped, .goals = listGoals(m_exercise.experiment)};
            m_running.insert(&session.control());
        }
        Verdict verdict = judgeSubmission(session, m_exercise, path);
        const std::scoped_lock lock(m_mutex);
        m_running.erase(&session.control());
        m_isStopped |= !verdict.isJudged(); // the next would only find the same machine missing
        return verdict;
    }

    void stop()
    {
        const std::scoped_lock lock(m_mutex);
        m_isStopped = true;
        for (JobControl* control : m_running)
            control->stopRequested = true;
    }

    const Exercise& m_exercise;
    const std::vector<std::string>& m_paths;
    std::vector<Verdict> m_verdicts;
    std::atomic<std::size_t> m_next = 0;
    std::atomic<std::size_t> m_done = 0;
    std::mutex m_mutex; ///< for the two below
    std::set<JobControl*> m_running;
    bool m_isStopped = false;
};

} // namespace

std::string escapedName(std::string_view name)
{
    std::string escaped;
    for (std::size_t size = 0; !name.empty(); name.remove_prefix(size)) {
        size = byteCount(name, 1);
        if (const auto byte = static_cast<unsigned char>(name[0]); size == 1 && (byte < ' ' || byte > '~'))
            escaped += fmt::format("\\x{:02X}", byte);
        else
            escaped += name.substr(0, size);
    }
    return escaped;
}

std::size_t Grades::passed() const
{
    return std::ranges::count(verdicts, Status::Ok, &Verdict::status);
}

std::size_t Grades::unjudged() const
{
    return verdicts.size() - std::ranges::count_if(verdicts, &Verdict::isJudged);
}

std::string Grades::summary() const
{
    std::string text = fmt::format("{} of {} pass{}", formatCount(passed()), formatCount(verdicts.size(), "submission"),
                                   passed() == 1 || verdicts.size() == 1 ? "es" : "");
    if (unjudged() > 0)
        text += fmt::format("; stopped with {} to go", formatCount(unjudged()));
    return text;
}

std::string Grades::nameOf(const Verdict& verdict) const
{
    std::size_t shared = verdict.path.size();
    for (const Verdict& other : verdicts)
        shared =
            std::min<std::size_t>(shared, std::ranges::mismatch(verdict.path, other.path).in1 - verdict.path.begin());
    return escapedName(verdict.path.substr(std::string_view(verdict.path).substr(0, shared).rfind('/') + 1));
}

std::optional<std::string> Grades::describeLeftOut() const
{
    std::vector<std::string> names;
    for (const std::string& path : leftOut)
        names.push_back(escapedName(fileNameOf(folderOf(path)) + '/' + fileNameOf(path)));
    if (names.empty())
        return std::nullopt;
    return fmt::format("not taken for a student's work: {}", fmt::join(names, ", "));
}

Grades gradeSubmissions(Session& session, Request request, const HandedIn& handedIn, unsigned jobs)
{
    if (request.device.empty() && request.host.empty())
        request.device = simulatorId;
    const tl::expected<Exercise, Report> exercise = prepareExercise(session, request);
    if (!exercise)
        return {exercise.error().status == Status::Stopped ? Status::Stopped : Status::Invalid,
                problemsOfExercise(exercise.error())};

    if (exercise->experiment.checks.empty())
        return {Status::Invalid,
                {toDiagnostic({"the exercise has no [[checks]], so a kernel that does nothing would pass",
                               {exercise->experiment.path},
                               "Say what is right with a check's 'formula', 'values' or 'file', or with 'equals' and a "
                               "reference kernel."})}};
    Grades grades{.experimentPath = exercise->experiment.path, .leftOut = handedIn.leftOut};
    grades.verdicts = GradingPool(*exercise, handedIn.submissions)
                          .run(session.control(), jobs > 0 ? jobs : QThread::idealThreadCount());
    if (const auto cut = std::ranges::find(grades.verdicts, Status::Invalid, &Verdict::status);
        cut != grades.verdicts.end()) {
        grades.status = Status::DriverError;
        grades.problems = cut->problems;
    } else if (grades.passed() < grades.verdicts.size()) {
        grades.status = grades.unjudged() > 0 ? Status::Stopped : Status::CheckFailed;
    }
    return grades;
}

} // namespace clyde
