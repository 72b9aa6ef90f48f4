#include "cli/commands.h"
#include "cli/output.h"
#include "plan/draft.h"

#include <filesystem>

namespace clyde {
namespace {

int writeFirstExperiment(const Options& options)
{
    const std::string source = absolutePath(options.request.files.front());
    const std::string path = isExperimentFile(source) ? source : experimentPathFor(source);
    Report report;
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
        refuse(report, {.message = fmt::format("'{}' exists already, and was left as it is", displayPath(path)),
                        .help = "Move it away to get a new one."});
        return finish(options, report);
    }

    Session session;
    report = draftExperimentFor(session, options.request);
    if (report.status == Status::Ok)
        if (const Result<> written = writeFile(path, report.experimentText); !written)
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
    return [&options] { return writeFirstExperiment(options); };
}

} // namespace clyde
