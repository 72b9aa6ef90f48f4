#pragma once

#include "data/formats/data_file.h"
#include "plan/script.h"
#include "toml/value.h"

namespace clyde {

/// readDataFile() for the path that a string in an experiment names. Recent results are kept, so a file that has
/// not changed gives the very same Bytes again.
Result<Array> readDataFileCached(const Value& path, const DataRequest& request);

/// The same for the array of the request's name that a script's `function` returned. Errors are placed at `use`.
Result<Array> readScriptArray(const ScriptArrays& returned, std::string_view function, const DataRequest& request,
                              const SourceLocation& use);

} // namespace clyde
