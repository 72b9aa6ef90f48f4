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

struct TraceOptions {
    std::optional<std::string> item;
    std::optional<std::string> element;
    std::string step;
    std::optional<std::uint64_t> iteration;
    std::optional<std::uint64_t> launch; ///< from 0
    std::uint64_t depth = 2;
    std::uint64_t limit = 1000;
    bool counts = false;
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
    std::optional<std::uint64_t> groups; ///< to check of each launch
    std::string output;
    std::vector<std::string> printed;
    std::vector<SaveRequest> saved;
    TraceOptions trace;
};

/// Even after an error, `options.json` says how the user wants to hear of it.
Result<> parseCommandLine(int argc, char** argv, Options& options);

/// The request, with NAME.clyde.toml in place of a lone NAME.cl that has one beside it.
Request withExperimentBeside(Request request);

} // namespace clyde
