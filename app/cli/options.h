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
};

constexpr double defaultTimeoutSeconds = 30;

/// `-D`, `-I`
void addPreprocessorOptions(Syntax& syntax, Options& options);
/// `--host`
void addHostOption(Syntax& syntax, Options& options);
/// All of those, and `--device`, `--options`, `--timeout`. It takes Syntax::onChosen() for the default timeout.
void addBuildOptions(Syntax& syntax, Options& options, double timeoutSeconds = defaultTimeoutSeconds);
/// `--set`, `--variant`, `--seed`
void addExperimentOptions(Syntax& syntax, Options& options);
/// `FILE`, `--kernel`
void addFileOptions(Syntax& syntax, Options& options);
/// `--print`, `--save`
void addBufferOptions(Syntax& syntax, Options& options);
/// All of the above, and `--stop-after`, `--verbose`
void addRunOptions(Syntax& syntax, Options& options, double timeoutSeconds = defaultTimeoutSeconds);

/// An option that names a file to write. A path that cannot be meant is refused before the work, not after it.
void addResultFileOption(Syntax& syntax, const std::string& name, const std::string& help, std::string& path);

/// A lone kernel stands for the experiment beside it, if there is one and no `--kernel` was given.
Request withExperimentBeside(Request request);

} // namespace clyde
