#pragma once

#include "workflows/emit.h"

#include <string>
#include <vector>

namespace clyde {

struct Options;
using Command = int (*)(const Options&);

struct SaveRequest {
    std::string buffer;
    std::string path;
};

/// The command line, parsed.
struct Options {
    Command command = nullptr; ///< null where help or the version was printed
    Request request;
    bool json = false;
    bool verbose = false;
    bool allDevices = false;
    std::string log; ///< the path of one to explain, or "-"
    std::optional<Product> emitted;
    std::string output;
    std::vector<std::string> printed;
    std::vector<SaveRequest> saved;
};

/// Even after an error, `options.json` says how the user wants to hear of it.
Result<> parseCommandLine(int argc, char** argv, Options& options);

/// The request, with NAME.clyde.toml in place of a lone NAME.cl that has one beside it.
Request withExperimentBeside(Request request);

} // namespace clyde
