#include "diagnostics/log_line.h"

#include "base/text.h"
#include "base/wildcard.h"

#include <charconv>

namespace clyde {
namespace {

using LineKind = LogLine::Kind;

/// A place and a severity come this early in a line, or not at all.
constexpr std::size_t maxPrefixSize = 2'048;
constexpr std::size_t maxToolNameSize = 60;
/// Leaves room for sums of lines, columns and lengths.
constexpr int maxPlaceNumber = 1 << 30;

constexpr std::pair<std::string_view, Severity> severityWords[] = {
    {"fatal error", Severity::Error}, {"catastrophic error", Severity::Error}, {"error", Severity::Error},
    {"fatal", Severity::Error},       {"warning", Severity::Warning},          {"note", Severity::Note},
    {"remark", Severity::Note}};

// These patterns are matched in lower case, and only against lines that have no place.
constexpr std::string_view progressPatterns[] = {"compilation started",
                                                 "ignoring debug info with an invalid version*",
                                                 "compilation done",
                                                 "linking started",
                                                 "linking done",
                                                 "device build started",
                                                 "device build done",
                                                 "done.",
                                                 "options used by backend compiler:*",
                                                 "kernel * was *vectorized*",
                                                 "ptxas info *",
                                                 "ptxas  * . *",
                                                 "aoc: *..",
                                                 "aoc: * successfully.",
                                                 "remark: *",
                                                 "* warning generated.",
                                                 "* warnings generated."};
constexpr std::string_view trailerPatterns[] = {"* error generated.",
                                                "* errors generated.",
                                                "* detected in the compilation of *",
                                                "error(s) while linking:",
                                                "error: compiling cl to ir",
                                                "error executing llvm compilation action.",
                                                "refer to * for details.",
                                                "*compilation failed",
                                                "*compilation failed.",
                                                "*compilation failed!",
                                                "*failed compilation.",
                                                "*failed to compile *source*",
                                                "*failed to build *program*",
                                                "*failed build.",
                                                "*build failed",
                                                "*invocation failed.",
                                                "*frontend failed*",
                                                "error: optimizer failed.",
                                                "error: creating the executable * failed.",
                                                "*clbuildprogram failed*",
                                                "*build_program_failure",
                                                "*compile_program_failure",
                                                "*_program_failure when calling *",
                                                "*cl2metal failed",
                                                "*unimplemented function(s) used:",
                                                "*failed to lookup symbol *",
                                                "failed to materialize symbols*",
                                                "oclgrind fatal error (*)",
                                                "ptxas fatal *aborted due to errors",
                                                "*too many errors emitted*"};
constexpr std::string_view detailPatterns[] = {">>> *", "in function: *", "in kernel: *", "- '*'",
                                               "when creating kernel *"};
constexpr std::string_view bareErrorPatterns[] = {
    "error *",        "cannot *",     "invalid *",     "undefined *",
    "unrecognized *", "unresolved *", "unsupported *", "linking globals named *",
    "* is undefined", "cvms_error*"};

/// Takes `separator` and a number off the end of `text`.
std::optional<int> takeNumber(std::string_view& text, char separator)
{
    const std::size_t at = text.rfind(separator);
    const std::string_view digits = text.substr(at + 1);
    int number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc() || end != digits.end() || number < 0 || number > maxPlaceNumber)
        return std::nullopt;
    text = text.substr(0, at == std::string_view::npos ? 0 : at);
    return number;
}

/// A host program often prints its own words, or a time, before the first line of a log.
std::string withoutHostsWords(std::string_view file)
{
    if (!matchAny({"/*", "\\\\*"}, file) && file.find(':') != 1)
        for (const std::string_view end : {": ", "] ", "| ", "og:", "\"", "'"})
            if (const std::size_t at = file.rfind(end); at != std::string_view::npos)
                file.remove_prefix(at + end.size());
    return std::string(trimmed(file));
}

/// `FILE:LINE:COLUMN` or `FILE:LINE`, where the file may be a number, or missing.
std::optional<SourceLocation> readColonPlace(std::string_view text)
{
    const bool hasColon = text.find(':') != std::string_view::npos;
    const auto last = takeNumber(text, ':');
    if (!last || !hasColon)
        return std::nullopt;
    const auto first = takeNumber(text, ':');
    return SourceLocation{withoutHostsWords(text), first.value_or(*last), first ? *last : 0};
}

/// As above, or `FILE(LINE)`, `FILE(LINE,COLUMN)`, `(LINE:COLUMN)` or `"FILE", line LINE`.
std::optional<SourceLocation> readPlace(std::string_view text)
{
    if (const auto parts = matchWildcards("*\"<file>\", line <line>", text)) {
        auto place = readColonPlace(":" + parts->at("line"));
        if (place)
            place->file = withoutHostsWords(parts->at("file"));
        return place;
    }
    if (const std::size_t open = text.rfind('('); open != std::string_view::npos && text.ends_with(')')) {
        auto place = readColonPlace(":" + replaceAll(text.substr(open + 1, text.size() - open - 2), ",", ":"));
        if (place)
            place->file = withoutHostsWords(text.substr(0, open));
        return place;
    }
    return readColonPlace(text);
}

/// `PLACE: TEXT` or `PLACE <Spelling=PLACE>: TEXT`, where the place has a column.
std::optional<LogLine> readPlacedText(std::string_view line, Severity severity)
{
    constexpr std::string_view spellingMark = " <Spelling=";
    for (std::size_t at = line.find(": "); at < maxPrefixSize; at = line.find(": ", at + 1)) {
        std::string_view prefix = line.substr(0, at);
        std::optional<SourceLocation> spelling;
        if (const std::size_t mark = prefix.find(spellingMark); mark != prefix.npos && prefix.ends_with('>')) {
            spelling = readColonPlace(prefix.substr(0, at - 1).substr(mark + spellingMark.size()));
            prefix = prefix.substr(0, mark);
        } else if (mark != prefix.npos) {
            continue;
        }
        if (const auto place = readColonPlace(prefix); place && (place->column > 0 || place->line == 0))
            return LogLine{LineKind::Message, severity, *place, spelling.value_or(SourceLocation{}),
                           std::string(trimmed(line.substr(at + 2)))};
    }
    return std::nullopt;
}

/// A line cut at a word such as "error:".
struct SeverityCut {
    std::string_view before;
    Severity severity;
    std::string_view after;
};

/// `lower` is the start of `line` in lower case. A number may follow the word, as in "warning #68-D:".
std::optional<SeverityCut> cutAt(std::string_view line, std::string_view lower, std::size_t at)
{
    if (at > 0 && lower[at - 1] != ' ' && lower[at - 1] != ':')
        return std::nullopt;
    for (const auto& [word, severity] : severityWords) {
        if (!lower.substr(at).starts_with(word))
            continue;
        const std::size_t colon = lower.find_first_not_of(" #0123456789-d", at + word.size());
        if (colon == std::string_view::npos || lower[colon] != ':')
            continue;
        const std::string_view before = line.substr(0, at);
        return SeverityCut{before.substr(0, before.find_last_not_of(": ") + 1), severity,
                           trimmed(line.substr(colon + 1))};
    }
    return std::nullopt;
}

/// A line that names its severity. Without a place, it may begin with the name of a tool.
std::optional<LogLine> readMessage(std::string_view line, std::string_view lower)
{
    std::optional<LogLine> unplaced;
    for (std::size_t at = 0; at < lower.size(); ++at) {
        const auto cut = cutAt(line, lower, at);
        if (!cut)
            continue;
        if (auto placed = at == 0 ? readPlacedText(cut->after, cut->severity) : std::nullopt) {
            auto repeated = cutAt(placed->text, lowerCase(placed->text), 0);
            if (repeated) {
                placed->severity = repeated->severity;
                placed->text = std::string(repeated->after);
            }
            return placed;
        }
        if (const auto place = readPlace(cut->before))
            return LogLine{LineKind::Message,
                           cut->severity,
                           *place,
                           {},
                           std::string(cut->after),
                           cut->before.find("\", line ") != std::string_view::npos};
        if (!unplaced && cut->before.size() <= maxToolNameSize)
            unplaced = LogLine{LineKind::Message, cut->severity, {}, {}, std::string(cut->after)};
    }
    return unplaced;
}

std::optional<LogLine> readIncludedFrom(std::string_view line)
{
    const auto parts = matchAny(
        {"*In file included from <place>:", "*In file included from <place>,", "from <place>:", "from <place>,"}, line);
    auto place = parts ? readColonPlace(parts->at("place")) : std::nullopt;
    if (!place)
        return std::nullopt;
    // These lines seldom have a column, so "1:7" is line 7 of a source called 1.
    if (std::ranges::count(parts->at("place"), ':') == 1 && place->column > 0)
        place = SourceLocation{std::to_string(place->line), place->column};
    return LogLine{LineKind::IncludedFrom, Severity::Note, *place};
}

} // namespace

bool isCaretLine(std::string_view line)
{
    return line.find('^') != std::string_view::npos && line.find_first_not_of(" \t~^") == std::string_view::npos;
}

LogLine readLogLine(std::string_view line)
{
    line = trimmed(line);
    // rusticl's linker gives a place in SPIR-V.
    if (const auto linked = matchWildcards("(file=*,line=*,index=*): <message>", line))
        return {LineKind::Message, Severity::Error, {}, {}, linked->at("message")};
    if (auto included = readIncludedFrom(line))
        return *included;
    const std::string lower = lowerCase(line.substr(0, maxPrefixSize));
    const auto message = readMessage(line, lower);
    if (message && message->place.line > 0)
        return *message;

    const auto whole = [line](LineKind kind, Severity severity) {
        return LogLine{kind, severity, {}, {}, std::string(line)};
    };
    if (matchAny(trailerPatterns, lower))
        return whole(LineKind::Trailer, Severity::Error);
    if (line.empty() || matchAny(progressPatterns, lower))
        return whole(LineKind::Progress, Severity::Note);
    if (matchAny(detailPatterns, lower))
        return whole(LineKind::Detail, Severity::Note);
    if (message)
        return *message;
    // A time of day has the shape of a place in a numbered source.
    if (auto placed = readPlacedText(line, Severity::Error);
        placed && placed->place.file.find_first_of("./<") != std::string::npos)
        return *placed;
    return matchAny(bareErrorPatterns, lower) ? whole(LineKind::Message, Severity::Error)
                                              : whole(LineKind::Unknown, Severity::Note);
}

} // namespace clyde
