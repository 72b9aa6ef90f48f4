#include "gui/debugger/frame_state.h"

#include "trace/traffic.h"

#include <QRegularExpression>

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace clyde {
namespace {

constexpr std::size_t mostLinesNoted = 80;
constexpr std::size_t mostWritesNoted = 3;
constexpr std::size_t mostAccessesListed = 64;

std::string asAssignment(const TracedValue& value)
{
    return value.name + " = " + value.text;
}

/// A pointer to the start of a buffer of its own name tells nothing, and local arrays have a view of their own.
bool isWorthNoting(const TracedValue& value)
{
    return value.text != "?" && !value.type.starts_with("local ") && !value.text.starts_with('&' + value.name + "[0");
}

std::vector<std::string> describeWrites(const GroupTrace& trace, const std::vector<std::uint32_t>& accesses)
{
    std::vector<std::string> writes;
    for (const std::uint32_t index : accesses)
        if (const MemoryAccess& access = trace.accesses[index]; access.writes() && writes.size() < mostWritesNoted)
            writes.push_back(describeTarget(trace, access) + (access.isValid ? " = " : " is ") +
                             describeValue(trace, access));
    return writes;
}

std::map<int, std::string> noteEarlierLines(const FrameState& state)
{
    const GroupTrace& trace = *state.trace;
    std::map<int, std::string> notes;
    std::set<int> seen;
    for (Cursor cursor = state.cursor(); cursor.stop > 0 && seen.size() < mostLinesNoted;) {
        --cursor.stop;
        const SourceLocation& location = trace.locationAt(cursor);
        if (trace.stopAt(cursor).frame != trace.stopAt(state.cursor()).frame ||
            location.file != state.location().file || !seen.insert(location.line).second)
            continue;
        std::vector<std::string> parts = describeWrites(trace, accessesAt(trace, cursor));
        for (const TracedValue& value : variablesWrittenAt(trace, cursor))
            if (isWorthNoting(value))
                parts.push_back(asAssignment(value));
        if (!parts.empty())
            notes[location.line] = fmt::to_string(fmt::join(parts, ", "));
    }
    // Parameters get their values from no line of the function.
    for (const TracedValue& value : state.variables)
        if (!seen.contains(value.line) && isWorthNoting(value) && !value.text.starts_with('&'))
            notes[value.line] += (notes[value.line].empty() ? "" : ", ") + asAssignment(value);
    return notes;
}

} // namespace

FrameStatePointer readFrameState(const TracePointer& trace, Cursor cursor, std::size_t frame,
                                 const std::vector<std::string>& watches, const PlainMacros& macros)
{
    FrameState state{trace, callStackAt(*trace, cursor), frame, variablesAt(*trace, cursor, frame)};
    for (const std::string& watch : watches) {
        const Result<TracedValue> value = evaluateWatch(*trace, cursor, frame, watch, macros);
        state.watches.push_back(value ? *value : TracedValue{.name = watch, .text = value.error().message});
    }
    state.accesses = accessesAt(*trace, state.cursor());
    state.accesses.resize(std::min(state.accesses.size(), mostAccessesListed));
    state.written = noteEarlierLines(state);
    return std::make_shared<const FrameState>(std::move(state));
}

std::string pathOfPart(const std::string& parent, const TracedValue& part)
{
    return parent + (parent.empty() || part.name.starts_with('[') ? "" : ".") + part.name;
}

std::string describePresentLine(const FrameState& state, std::string_view text)
{
    static const QRegularExpression name(R"((?<![.\w])[A-Za-z_]\w*)");
    std::vector<std::string> values;
    for (const auto& match : name.globalMatch(QString::fromUtf8(text.substr(0, text.find("//"))))) {
        // The innermost of a name comes last.
        const auto found = std::ranges::find(state.variables.rbegin(), state.variables.rend(),
                                             match.captured().toStdString(), &TracedValue::name);
        if (found != state.variables.rend() && isWorthNoting(*found) && !found->type.ends_with('*') &&
            std::ranges::find(values, asAssignment(*found)) == values.end())
            values.push_back(asAssignment(*found));
    }
    const std::vector<std::string> writes = describeWrites(*state.trace, state.accesses);
    return fmt::format("{}{}{}{}", fmt::join(values, ", "), values.empty() || writes.empty() ? "" : " ",
                       writes.empty() ? "" : "→ ", fmt::join(writes, ", "));
}

} // namespace clyde
