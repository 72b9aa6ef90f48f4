#pragma once

#include "trace/provenance.h"
#include "trace/stepping.h"
#include "trace/watch.h"

#include <map>

namespace clyde {

/// What one function of one work-item knows at a stop.
struct FrameState {
    TracePointer trace;
    std::vector<CallFrame> stack;
    std::size_t frame = 0; ///< index into `stack`; the rest is about this call
    std::vector<TracedValue> variables;
    std::vector<TracedValue> watches;    ///< one that has no value has no type, and its text says why
    std::vector<std::uint32_t> accesses; ///< the first of those that its line is about to make
    /// For lines of its file, what each wrote when it last ran in this call: "sum = 5".
    std::map<int, std::string> written;

    Cursor cursor() const { return stack[frame].cursor; }
    const SourceLocation& location() const { return trace->locationAt(cursor()); }
};

using FrameStatePointer = std::shared_ptr<const FrameState>;

/// Takes time in proportion to the trace, so it is not for the GUI thread.
FrameStatePointer readFrameState(const TracePointer& trace, Cursor cursor, std::size_t frame,
                                 const std::vector<std::string>& watches, const PlainMacros& macros);

/// The path of a part, as valueAcrossGroup() takes it. A variable's `parent` is empty.
std::string pathOfPart(const std::string& parent, const TracedValue& part);

/// The values of the variables that the text of the present line names, and what it is about to write to memory.
std::string describePresentLine(const FrameState& state, std::string_view text);

} // namespace clyde
