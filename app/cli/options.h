#pragma once

#include "cli/syntax.h"
#include "workflows/run.h"

namespace clyde {

struct SaveRequest {
    std::string buffer;
    std::string path;
};

/// The options that several commands share.
struct Options {
    Request request;
    bool json = false;
    bool verbose = false;
    std::string output;
    std::vector<std::string> printed;
    std::vector<SaveRequest> saved;
    std::vector<std::string> writtenFiles; ///< those of all output options
};

constexpr double defaultTimeoutSeconds = 30;

/// `-D`, `-I`
void addPreprocessorOptions(Syntax& syntax, Options& options);
/// `--host`
void addHostOption(Syntax& syntax, Options& options);
/// `--timeout`. It takes Syntax::onChosen() for the default.
void addTimeoutOption(Syntax& syntax, Options& options, double defaultSeconds,
                      const char* help = "Stop a build or a run after this long");
/// All of those, and `--device`, `--options`
void addBuildOptions(Syntax& syntax, Options& options, double timeoutSeconds = defaultTimeoutSeconds);
/// `--set`
void addSetOption(Syntax& syntax, Options& options);
/// That, and `--variant`, `--seed`
void addExperimentOptions(Syntax& syntax, Options& options);
/// `FILE`, `--kernel`
void addFileOptions(Syntax& syntax, Options& options);
/// `--print`, `--save`
void addBufferOptions(Syntax& syntax, Options& options);
/// All of the above, and `--stop-after`, `--verbose`
void addRunOptions(Syntax& syntax, Options& options, double timeoutSeconds = defaultTimeoutSeconds);

/// Refuses a file for results that cannot be meant, or cannot be written, before the work and not after it.
Result<> checkResultPath(const std::string& path);
/// An option that names such a file.
void addResultFileOption(Syntax& syntax, Options& options, const std::string& name, const std::string& help,
                         std::string& path);

/// Refuses an output option that would replace a file which the command reads.
Result<> checkWrittenFiles(const Options& options, const std::vector<std::string>& furtherInputs = {});

/// A lone kernel stands for the experiment beside it, if there is one and no `--kernel` was given.
Request withExperimentBeside(Request request);

} // namespace clyde
