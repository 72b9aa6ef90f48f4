#pragma once

#include "cli/output.h"
#include "workflows/trace.h"

namespace clyde {

/// Which launch, group and work-item a trace's cursor is in.
JsonValue itemToJson(const GroupTrace& trace, std::uint32_t item);
/// Its target, value and line.
JsonValue accessToJson(const GroupTrace& trace, const MemoryAccess& access);
/// A number or a list of numbers where the text of a value is that, else the text.
JsonValue valueTextToJson(std::string_view text);

/// "saxpy.cl:8"
std::string lineToText(const SourceLocation& location);
/// The source's text on that line, without its indentation.
std::string codeAt(const Report& report, const SourceLocation& location);

/// The lines that the cursor's work-item ran, each with what it did, up to `limit` of them.
void addHistory(CommandOutput& output, const TraceReport& traced, std::uint64_t limit);
/// Each line's executions and accesses. Only `asText` puts them in the text too.
void addLineCounts(CommandOutput& output, const TraceReport& traced, bool asText);

} // namespace clyde
