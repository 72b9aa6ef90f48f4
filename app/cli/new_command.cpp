#include "cli/commands.h"
#include "cli/output.h"
#include "teaching/goals.h"

#include <filesystem>

namespace clyde {
namespace {

int writeFirstExperiment(const Options& options)
{
    const std::string source = absolutePath(options.request.files.front());
    const std::string path = isExperimentFile(source) ? source : experimentPathFor(source);
    if (std::error_code ignored; std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
        return finishWithRefusal(
            options, {.message = fmt::format("'{}' exists already, and was left as it is", displayPath(path)),
                      .help = "Move it away to get a new one."});

    Session session;
    // Only planning can tell whether settings are right.
    const Trial settings{options.request.overrides.settings};
    Report report = (settings.settings.empty() ? draftExperimentFor : prepareExperiment)(session, options.request);
    const auto save = [&path](const std::string& text) { return writeFile(path, text); };
    if (report.status == Status::Ok)
        if (const Result<> written = settings.writtenInto(report.experimentText).and_then(save); !written)
            refuse(report, written.error());
    if (report.status != Status::Ok)
        return finish(options, report);
    return finish(options, report, {fmt::format("Wrote {}\n", displayPath(path)), {{"experiment", displayPath(path)}}});
}

} // namespace

Action newCommand(Syntax& syntax, Options& options)
{
    syntax.positionals("KERNEL.cl", "The source files", options.request.files);
    syntax.text("--kernel", "NAME", "The kernel to launch, where there are several", options.request.kernel);
    addBuildOptions(syntax, options);
    addSetOption(syntax, options);
    return [&options] { return writeFirstExperiment(options); };
}

} // namespace clyde
