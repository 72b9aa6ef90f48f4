#include "cli/commands.h"
#include "cli/output.h"
#include "system/signals.h"

#include <QCoreApplication>

namespace clyde {
namespace {

const std::vector<Command> allCommands{
    {"devices", "List platforms and devices; with none, say why", devicesCommand},
    {"new", "Write a first experiment from a kernel's signature; never overwrites", newCommand},
    {"build", "Build source files or an experiment's program", buildCommand},
    {"explain", "Explain a build log from any vendor's driver", explainCommand},
    {"run", "Run an experiment once and apply its checks", runCommand},
    {"check", "Find races, bad accesses, divergent barriers and uninitialised reads", checkCommand},
    {"trace", "Show one work-item's history, or where one element's value came from", traceCommand},
    {"profile", "Say why a kernel would be slow on a GPU, line by line; needs no GPU", profileCommand},
    {"bench", "Time an experiment, its variants or several devices, repeatedly", benchCommand},
    {"tune", "Search for the fastest local size, defines and params", tuneCommand},
    {"course", "List the lessons, or take one", courseCommand},
    {"goals", "Say which of an experiment's goals its kernel meets", goalsCommand},
    {"grade", "Run each submission against one experiment", gradeCommand},
    {"export", "Write a stand-alone host program in C++ or Python", exportCommand},
    {"capture", "Record a program's launches as experiments", captureCommand},
    {"lsp", "Serve other editors, as a language server on standard input and output", lspCommand},
};

} // namespace
} // namespace clyde

int main(int argc, char** argv)
{
    clyde::surviveFileSizeLimit();
    clyde::Options options;
    const clyde::Result<clyde::Action> action = clyde::parseCommandLine(argc, argv, clyde::allCommands, options);
    if (!action)
        return clyde::finishWithRefusal(options, action.error());
    if (const clyde::Result<> safe = clyde::checkWrittenFiles(options); !safe)
        return clyde::finishWithRefusal(options, safe.error());
    int ownArguments = 1; // Qt would act on some of ours
    const QCoreApplication application(ownArguments, argv);
    return (*action)();
}
