#pragma once

#include "teaching/goals.h"

#include <string>

namespace clyde {

/// Fails unless the name ends in .html or .htm, so that a slip cannot replace a kernel.
Result<> checkReportPath(const std::string& path);
/// A run, finished or not, as one page that loads nothing and runs no script. Files are named relative to the
/// experiment. Only buffers whose data the report holds get a figure.
Result<> writeHtmlReport(const std::string& path, const Report& report, const std::optional<Verdict>& goals);

} // namespace clyde
