#include "base/text.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "export/host_program.h"

namespace clyde {
namespace {

struct ExportOptions {
    HostLanguage language = HostLanguage::Cpp;
    bool overwrite = false;
};

Result<CommandOutput> writeHostProgram(const Options& options, const ExportOptions& wishes, const Report& report)
{
    const std::vector<HostFile> files = CLYDE_TRY(generateHostProgram(report, wishes.language));
    if (const std::string path = wishes.overwrite ? "" : findEndangeredFile(files, options.output); !path.empty())
        return tl::unexpected(Error{
            .message = fmt::format("'{}' holds work that would be lost, so nothing was written", displayPath(path)),
            .help = "Choose another folder, or give --force."});
    CLYDE_TRY(saveHostProgram(files, options.output, {options.request.files, options.request.overrides}));

    const std::string folder = displayPath(absolutePath(options.output));
    const std::string command = commandToRun(wishes.language, folder);
    CommandOutput output{fmt::format("Wrote {}/{} and {} that it needs. To run it:\n  {}\n", folder, files.front().path,
                                     formatCount(files.size() - 1, "file"), command),
                         {{"folder", folder}, {"command", command}}};
    for (const HostFile& file : files)
        output.json["files"].push_back(file.path);
    return output;
}

int exportExperiment(const Options& options, const ExportOptions& wishes)
{
    Session session;
    Report report = prepareExperiment(session, withExperimentBeside(options.request));
    if (report.status != Status::Ok)
        return finish(options, report);
    const Result<CommandOutput> output = writeHostProgram(options, wishes, report);
    if (!output)
        refuse(report, output.error());
    return finish(options, report, output.value_or(CommandOutput()));
}

} // namespace

Action exportCommand(Syntax& syntax, Options& options)
{
    const auto wishes = std::make_shared<ExportOptions>();
    addFileOptions(syntax, options);
    syntax.value("--to", "cpp|python", "C++ with OpenCL-CLHPP and CMake, or Python with PyOpenCL",
                 [wishes](const std::string& text) -> Result<> {
                     if (lowerCase(text) != "cpp" && lowerCase(text) != "python")
                         return fail("'{}' is neither cpp nor python", text);
                     wishes->language = lowerCase(text) == "cpp" ? HostLanguage::Cpp : HostLanguage::Python;
                     return {};
                 });
    syntax.require("--to");
    syntax.text("-o,--output", "FOLDER", "Where to write the program", options.output);
    syntax.require("--output");
    syntax.flag("--force", "Overwrite files there, even those that were edited", wishes->overwrite);
    addBuildOptions(syntax, options);
    addExperimentOptions(syntax, options);
    return [&options, wishes] { return exportExperiment(options, *wishes); };
}

} // namespace clyde
