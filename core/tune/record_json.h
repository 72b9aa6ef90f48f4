#pragma once

#include "tune/record.h"

#include <nlohmann/json_fwd.hpp>

namespace clyde {

/// The object that `--json` prints and results files hold, without its "results".
nlohmann::ordered_json summaryAsJson(const TuneRecord& record);
/// Those, as JSON text, one at a time.
void streamResults(const TuneRecord& record, const ByteSink& sink);
Result<> writeResults(const std::string& path, const TuneRecord& record);
/// Reads such an object. It must be of a search with the key of `like`, whose space it gets.
Result<TuneRecord> readResults(const std::string& path, const TuneRecord& like);

/// Fails if the file holds the results of another shard than `record`'s, whatever their experiment.
Result<> refuseOtherShard(const std::string& path, const TuneRecord& record);

/// Writes the results in T4, the open auto-tuning format, version 1.0.0.
Result<> writeT4(const std::string& path, const TuneRecord& record);

} // namespace clyde
