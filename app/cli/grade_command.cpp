#include "cli/commands.h"
#include "cli/goal_output.h"
#include "cli/long_work.h"
#include "teaching/grade_sheets.h"

#include <QFileInfo>

namespace clyde {
namespace {

struct GradeOptions {
    std::string experiment;
    std::vector<std::string> submissions;
    std::string csvPath;
    std::string junitPath;
    unsigned jobs = 0;
};

CommandOutput describeGrades(const Grades& grades, bool verbose)
{
    CommandOutput output;
    output.json["passed"] = grades.passed();
    output.json["failed"] = grades.verdicts.size() - grades.passed() - grades.unjudged();
    output.json["submissions"] = JsonValue::array();
    for (const Verdict& verdict : grades.verdicts) {
        JsonValue json{{"file", displayPath(verdict.path)},
                       {"status", nameOf(verdict.status)},
                       {"diagnostics", diagnosticsAsJson(findingsOf(verdict))}};
        json.update(verdictAsJson(verdict));
        output.json["submissions"].push_back(std::move(json));
    }
    if (!grades.verdicts.empty())
        output.text = (verbose || grades.verdicts.size() == 1 ? gradesAsFeedback(grades) : "") + gradesAsTable(grades);
    return output;
}

int gradeAll(const Options& options, const GradeOptions& wanted)
{
    const Result<std::vector<std::string>> files = findSubmissions(wanted.submissions);
    Report report;
    if (!files) {
        refuse(report, files.error());
        return finish(options, report, describeGrades({}, false));
    }
    Request request = options.request;
    request.files = {wanted.experiment};
    Session session;
    const Grades grades = [&] {
        const LongWork work(session, "Ctrl+C stops");
        return gradeSubmissions(session, withExperimentBeside(request), *files, wanted.jobs);
    }();

    report = {grades.status, grades.problems};
    for (const auto& [path, sheet] : {std::pair(wanted.csvPath, &gradesAsCsv), {wanted.junitPath, &gradesAsJUnit}})
        if (!path.empty() && !grades.verdicts.empty())
            if (const Result<> written = writeFile(path, sheet(grades)); !written)
                refuse(report, written.error());
    return finish(options, report, describeGrades(grades, options.verbose));
}

} // namespace

Action gradeCommand(Syntax& syntax, Options& options)
{
    constexpr std::uint64_t mostJobs = 256;
    const auto wanted = std::make_shared<GradeOptions>();
    syntax.positional("FILE", "The exercise: an experiment", wanted->experiment);
    syntax.positionals("SUBMISSION", "Kernel files, or folders of them", wanted->submissions);
    addResultFileOption(syntax, "--csv", "Write the marks and the feedback as CSV", wanted->csvPath);
    addResultFileOption(syntax, "--junit", "Write them as JUnit XML", wanted->junitPath);
    syntax.flag("-v,--verbose", "Print each submission's feedback in full", options.verbose);
    syntax.count("-j,--jobs", "COUNT", "Grade this many at a time (default: one for each core)", 1, mostJobs,
                 [wanted](std::uint64_t jobs) { wanted->jobs = unsigned(jobs); });
    addBuildOptions(syntax, options, double(defaultGoalTimeout.count()));
    addExperimentOptions(syntax, options);
    return [&options, wanted] { return gradeAll(options, *wanted); };
}

} // namespace clyde
