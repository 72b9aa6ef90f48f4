#pragma once

#include "data/formats/data_file.h"
#include "toml/value.h"

namespace clyde {

/// readDataFile() for the path that a string in an experiment names. Recent results are kept, so a file that has
/// not changed gives the very same Bytes again.
Result<Array> readDataFileCached(const Value& path, const DataRequest& request);

} // namespace clyde
