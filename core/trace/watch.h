#pragma once

// Expressions in C's notation over the variables of a traced work-item.

#include "trace/values.h"

#include <map>

namespace clyde {

/// The text of each macro that takes no arguments.
using PlainMacros = std::map<std::string, std::string, std::less<>>;

/// Leaves out those that the source defines in more than one way.
PlainMacros plainMacrosOf(const ProgramSource& source);

/// `frame` indexes callStackAt(). Integers do not wrap around.
Result<TracedValue> evaluateWatch(const GroupTrace& trace, Cursor cursor, std::size_t frame,
                                  std::string_view expression, const PlainMacros& macros = {});

/// The same for each work-item at its matchingStop(); nothing where it has no value.
std::vector<std::optional<TracedValue>> valueAcrossGroup(const GroupTrace& trace, Cursor cursor,
                                                         std::string_view expression, const PlainMacros& macros = {});

} // namespace clyde
