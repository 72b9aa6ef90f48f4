#pragma once

#include "cli/options.h"

#include <nlohmann/json.hpp>

namespace clyde {

using JsonValue = nlohmann::ordered_json;

/// What a command has to say beyond the report's status and diagnostics, in both forms.
struct CommandOutput {
    /// Writes something too large to hold as text or JSON, in the form that the options ask for.
    using Producer = std::function<void(const ByteSink&)>;

    /// Puts it at the present end of `text`, and gives the value that stands for it in `json`.
    JsonValue stream(Producer producer);

    std::string text;
    JsonValue json = JsonValue::object();
    std::vector<std::pair<std::size_t, Producer>> streamed; ///< with their offsets in `text`
};

/// Prints the outcome as the options ask, and returns the exit code. As text, diagnostics go to standard error.
int finish(const Options& options, const Report& report, const CommandOutput& output = {});

/// As above, for a request that is invalid.
int finishWithRefusal(const Options& options, Error error, const CommandOutput& output = {});

/// The flat list that `--json` gives as "diagnostics".
JsonValue diagnosticsAsJson(Diagnostics diagnostics);

/// Adds an error that makes the request invalid.
void refuse(Report& report, Error error);

/// Relative to the working directory if it lies below that.
std::string displayPath(const std::string& path);

} // namespace clyde
