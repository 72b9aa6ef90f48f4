#pragma once

#include "tune/record.h"

namespace clyde {

/// Gives `record` the trials of the shards in these results files. It refuses unless they are all there, each once
/// and finished, and all from the record's device and one driver.
Result<> mergeShards(TuneRecord& record, const std::vector<std::string>& paths);

} // namespace clyde
