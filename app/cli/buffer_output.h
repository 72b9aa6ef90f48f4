#pragma once

#include "cli/output.h"

namespace clyde {

/// Numbers that are not finite become strings.
JsonValue numberToJson(const Number& number);

/// Its type, shape and statistics.
JsonValue summaryToJson(const Array& declared, const Statistics& statistics);
std::string summaryToText(const Array& declared, const Statistics& statistics);

/// A flat list of scalars, or for structs a list of objects: the form that `values` has in an experiment.
void streamValuesAsJson(const Array& array, const ByteSink& sink);
/// A line for each row, or for a few elements, behind the index of its first.
void streamValuesAsText(const std::string& name, const Array& array, const ByteSink& sink);

} // namespace clyde
