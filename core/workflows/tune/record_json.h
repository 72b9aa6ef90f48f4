#pragma once

#include "workflows/tune/record.h"

#include <nlohmann/json_fwd.hpp>

namespace clyde {

/// The object with "results" and "best" that `--json` prints and results files hold.
nlohmann::ordered_json recordAsJson(const TuneRecord& record);

Result<> writeResults(const std::string& path, const TuneRecord& record);
/// Reads such an object. It must be of a search with the key of `like`, whose space it gets.
Result<TuneRecord> readResults(const std::string& path, const TuneRecord& like);

/// Writes the results in T4, the open auto-tuning format, version 1.0.0.
Result<> writeT4(const std::string& path, const TuneRecord& record);

} // namespace clyde
