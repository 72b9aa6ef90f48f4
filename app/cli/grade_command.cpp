#include "cli/commands.h"
#include "cli/goal_output.h"
#include "cli/long_work.h"
#include "cli/run_output.h"
#include "teaching/grade_sheets.h"

#include <filesystem>

namespace clyde {
namespace {

struct GradeOptions {
    std::string experiment;
    std::vector<std::string> submissions;
    std::string csvPath;
    std::string junitPath;
    unsigned jobs = 0;
};

/// Any trouble with printing or saving buffers goes into `report`.
CommandOutput describeGrades(const Grades& grades, const Options& options, Report& report)
{
    CommandOutput output;
    output.json["passed"] = grades.passed();
    output.json["failed"] = grades.verdicts.size() - grades.passed() - grades.unjudged();
    output.json["submissions"] = JsonValue::array();
    if (options.verbose || grades.verdicts.size() == 1)
        output.text = gradesAsFeedback(grades);
    for (const Verdict& verdict : grades.verdicts) {
        JsonValue json{{"file", escapedName(displayPath(verdict.path))},
                       {"status", nameOf(verdict.status)},
                       {"diagnostics", diagnosticsAsJson(findingsOf(verdict))}};
        json.update(verdictAsJson(verdict));
        if (verdict.firstRun) {
            if (!options.printed.empty())
                output.text += fmt::format("== Buffers of {}\n", printableNameOf(grades, verdict));
            report.plan = verdict.firstRun->plan;
            report.run = verdict.firstRun->run;
            addNamedBuffers(output, json["buffers"] = JsonValue::object(), report, options);
        } else if (!options.saved.empty()) {
            report.diagnostics.push_back({.severity = Severity::Warning,
                                          .origin = Origin::Run,
                                          .message = "nothing was saved, since the submission did not run to its end"});
        }
        output.json["submissions"].push_back(std::move(json));
    }
    if (!grades.verdicts.empty())
        output.text += gradesAsTable(grades);
    return output;
}

Result<HandedIn> findWork(const Options& options, const GradeOptions& wanted)
{
    HandedIn found = CLYDE_TRY(findSubmissions(wanted.submissions));
    if (found.submissions.size() > 1 && !options.saved.empty())
        return fail("--save takes one submission, but there are {}", found.submissions.size());
    CLYDE_TRY(checkWrittenFiles(options, found.submissions));
    std::erase_if(found.leftOut, [&options](const std::string& path) {
        return std::ranges::count(options.writtenFiles, path, absolutePath) > 0;
    });
    return found;
}

/// The marks of some of the class never take the place of earlier ones.
void writeSheets(const Grades& grades, const GradeOptions& wanted, Report& report)
{
    for (const auto& [path, sheet] : {std::pair(wanted.csvPath, &gradesAsCsv), {wanted.junitPath, &gradesAsJUnit}}) {
        if (path.empty() || grades.verdicts.empty())
            continue;
        if (std::error_code ignored; grades.unjudged() > 0 && std::filesystem::exists(path, ignored))
            report.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .origin = Origin::Run,
                 .message = fmt::format("'{}' keeps its earlier marks, since grading did not finish", path)});
        else if (const Result<> written = writeFile(path, sheet(grades)); !written)
            refuse(report, written.error());
    }
}

int gradeAll(const Options& options, const GradeOptions& wanted)
{
    const Result<HandedIn> files = findWork(options, wanted);
    Report report;
    if (!files)
        return finishWithRefusal(options, files.error(), describeGrades({}, options, report));
    Session session;
    const Grades grades = [&] {
        const LongWork work(session, "Ctrl+C stops");
        return gradeSubmissions(session, requestToRun(options), *files, wanted.jobs);
    }();

    report = {grades.status, grades.problems};
    if (const std::optional<std::string> leftOut = grades.describeLeftOut())
        report.diagnostics.push_back({.severity = Severity::Note, .origin = Origin::Run, .message = *leftOut});
    writeSheets(grades, wanted, report);
    const CommandOutput output = describeGrades(grades, options, report);
    return finish(options, report, output);
}

} // namespace

Action gradeCommand(Syntax& syntax, Options& options)
{
    constexpr std::uint64_t mostJobs = 256;
    const auto wanted = std::make_shared<GradeOptions>();
    syntax.positional("FILE", "The exercise: an experiment", wanted->experiment);
    syntax.positionals("SUBMISSION", "Kernel files, or folders of them", wanted->submissions);
    addResultFileOption(syntax, options, "--csv", "Write the marks and the feedback as CSV", wanted->csvPath);
    addResultFileOption(syntax, options, "--junit", "Write them as JUnit XML", wanted->junitPath);
    syntax.flag("-v,--verbose", "Print each submission's feedback in full", options.verbose);
    syntax.count("-j,--jobs", "COUNT", "Grade this many at a time (default: one for each core)", 1, mostJobs,
                 [wanted](std::uint64_t jobs) { wanted->jobs = unsigned(jobs); });
    addBufferOptions(syntax, options);
    addBuildOptions(syntax, options, double(defaultGoalTimeout.count()));
    addExperimentOptions(syntax, options);
    return [&options, wanted] {
        options.request.files = {wanted->experiment};
        return gradeAll(options, *wanted);
    };
}

} // namespace clyde
