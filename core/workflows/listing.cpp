#include "workflows/listing.h"

#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace clyde {
namespace {

/// The number that follows `key` in `text`, or 0.
int numberAfter(std::string_view text, std::string_view key)
{
    const std::size_t at = text.find(key);
    const std::string_view rest = at == text.npos ? "" : trimmed(text.substr(at + key.size()));
    int number = 0;
    std::from_chars(rest.data(), rest.data() + rest.size(), number);
    return number;
}

/// The strings between double quotes. LLVM IR escapes bytes in hexadecimal, and the others in octal.
std::vector<std::string> quotedStrings(std::string_view text, int base)
{
    std::vector<std::string> strings;
    for (std::size_t i = text.find('"'); i != text.npos; i = text.find('"', i + 1)) {
        std::string& string = strings.emplace_back();
        for (++i; i < text.size() && text[i] != '"'; ++i) {
            unsigned char byte = text[i];
            if (byte == '\\' && i + 1 < text.size()) {
                const std::string_view digits = text.substr(i + 1, base == 16 ? 2 : 3);
                byte = digits[0];
                i += std::max<std::size_t>(1, std::from_chars(digits.begin(), digits.end(), byte, base).ptr -
                                                  digits.begin());
            }
            string += static_cast<char>(byte);
        }
    }
    return strings;
}

class ListingWriter {
public:
    ListingWriter(const ProgramSource& program, bool isJoined, std::string_view comment)
        : m_program(program), m_isJoined(isJoined), m_comment(comment)
    {
    }

    /// Where a line of a file, as the compiler names it, lies in the user's files.
    SourceLocation locate(const std::string& name, int line)
    {
        if (name.empty() || line <= 0)
            return {};
        const auto [entry, isNew] = m_places.try_emplace({name, line});
        if (isNew)
            entry->second = findPlace(name, line);
        return entry->second;
    }

    void add(std::string_view line, const SourceLocation& origin = {})
    {
        if (trimmed(line).empty() && (m_listing.text.empty() || m_listing.text.ends_with("\n\n")))
            return;
        if (!m_comment.empty() && origin.line > 0 && std::exchange(m_last, origin) != origin)
            append(fmt::format("  {} {}:{}", m_comment, replaceAll(fileNameOf(origin.file), "\n", " "), origin.line),
                   origin);
        append(trimmed(line).empty() ? "" : line, origin);
    }

    Listing finish(std::string language)
    {
        m_listing.language = std::move(language);
        return std::move(m_listing);
    }

private:
    void append(std::string_view line, const SourceLocation& origin)
    {
        m_listing.text.append(line).append("\n");
        m_listing.origins.push_back(origin);
    }

    SourceLocation findPlace(const std::string& name, int line) const
    {
        if (const SourceFile* file = m_program.findFile(resolvePath("/", name)))
            return {file->path, line};
        // Drivers read copies of the headers, in other folders.
        const auto sharedEnd = [&name](const SourceFile& file) {
            return std::mismatch(name.rbegin(), name.rend(), file.path.rbegin(), file.path.rend()).first -
                   name.rbegin();
        };
        const auto header = std::ranges::max_element(m_program.headers, {}, sharedEnd);
        if (header != m_program.headers.end() && fileNameOf(header->path) == fileNameOf(name))
            return {header->path, line};
        return m_isJoined && !name.ends_with(".h") ? m_program.locateJoinedLine(line) : SourceLocation();
    }

    const ProgramSource& m_program;
    bool m_isJoined;
    std::string_view m_comment;
    std::map<std::pair<std::string, int>, SourceLocation> m_places;
    SourceLocation m_last;
    Listing m_listing;
};

std::vector<std::string_view> splitLines(std::string_view text)
{
    const LineIndex index(text);
    std::vector<std::string_view> lines(index.lineCount());
    for (int i = 0; i < index.lineCount(); ++i)
        lines[i] = index.line(i + 1);
    return lines;
}

/// The source line of one of a module's numbered debug nodes. Code that was inlined from a file that is not the
/// user's counts for the line that called it.
SourceLocation originOfNode(const std::map<int, std::string_view>& nodes, int number, ListingWriter& writer)
{
    const auto node = [&nodes](int key) { return nodes.contains(key) ? nodes.at(key) : std::string_view(); };
    constexpr int maxInlining = 256;
    std::string_view location = node(number);
    for (int depth = 0; depth < maxInlining && !location.empty(); ++depth) {
        const std::string_view scope =
            location.find("file: !") == location.npos ? node(numberAfter(location, "scope: !")) : location;
        const std::vector<std::string> file = quotedStrings(node(numberAfter(scope, "file: !")), 16);
        SourceLocation origin = writer.locate(file.empty() ? "" : file[0],
                                              numberAfter(location, " line: ") + numberAfter(location, "(line: "));
        if (origin.line > 0 || location.find("inlinedAt: !") == location.npos)
            return origin;
        location = node(numberAfter(location, "inlinedAt: !"));
    }
    return {};
}

} // namespace

Listing readPreprocessed(std::string_view text, const ProgramSource& program)
{
    ListingWriter writer(program, false, "");
    std::string file;
    int number = 0;
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with("# ") && line.find('"') != line.npos) {
            file = quotedStrings(line, 8)[0];
            number = numberAfter(line, "# ");
        } else if (const SourceLocation origin = writer.locate(file, number++); origin.line > 0) {
            writer.add(line, origin);
        }
    }
    return writer.finish("OpenCL C");
}

Listing readLlvmIr(std::string_view text, const ProgramSource& program, bool isJoined)
{
    const std::vector<std::string_view> lines = splitLines(text);
    std::map<int, std::string_view> nodes;
    for (const std::string_view line : lines)
        if (line.starts_with('!') && line.find("!DI") != line.npos)
            nodes[numberAfter(line, "!")] = line;

    ListingWriter writer(program, isJoined, ";");
    for (const std::string_view line : lines) {
        const bool isDebugging = line.find("@llvm.dbg.") != line.npos || trimmed(line).starts_with("#dbg_");
        const bool isPreamble =
            line.starts_with("; ModuleID") || line.starts_with("source_filename") || line.starts_with("target ");
        if (line.starts_with('!') || isDebugging || isPreamble)
            continue;
        const std::size_t mark = line.find(" !dbg !");
        if (mark == line.npos) {
            writer.add(line);
            continue;
        }
        const std::size_t end = std::min(line.find_first_not_of("0123456789", mark + 7), line.size());
        writer.add(
            fmt::format("{}{}", line.substr(0, mark - (line.substr(0, mark).ends_with(',') ? 1 : 0)), line.substr(end)),
            originOfNode(nodes, numberAfter(line, " !dbg !"), writer));
    }
    return writer.finish("LLVM IR");
}

Listing readAssembly(std::string_view text, const ProgramSource& program, bool isJoined)
{
    const std::vector<std::string_view> lines = splitLines(text);
    const auto isDirective = [](std::string_view line, std::string_view name) {
        line = trimmed(line);
        return line.starts_with(name) && line.find_first_of(" \t") == name.size();
    };
    // PTX names its files last.
    std::map<int, std::string> files;
    for (const std::string_view line : lines) {
        if (isDirective(line, ".file") && line.find('"') != line.npos) {
            const std::vector<std::string> parts = quotedStrings(line, 8); // a folder may come first
            files[numberAfter(line, ".file")] = parts.size() > 1 ? resolvePath(parts[0], parts[1]) : parts[0];
        }
    }

    const bool isPtx =
        std::ranges::any_of(lines, [](std::string_view line) { return line.starts_with(".target sm_"); });
    ListingWriter writer(program, isJoined, isPtx ? "//" : "#");
    SourceLocation origin;
    bool inDebugSection = false;
    for (const std::string_view line : lines) {
        const std::string_view words = trimmed(line);
        if (isDirective(line, ".section") || words == ".text")
            inDebugSection = words.find(".debug_") != words.npos;
        if (isDirective(line, ".loc")) {
            const int file = numberAfter(words, ".loc");
            origin = writer.locate(files[file], numberAfter(words, std::to_string(file)));
        } else if (words == "}" || words.starts_with(".Lfunc_end")) {
            origin = line.starts_with('\t') ? origin : SourceLocation();
        }
        if (!inDebugSection && !isDirective(line, ".loc") && !isDirective(line, ".file") &&
            !words.starts_with(".cfi_") && !words.starts_with(".Ltmp"))
            writer.add(line, words.empty() ? SourceLocation() : origin);
    }
    return writer.finish(isPtx ? "PTX" : "assembly");
}

Listing readDisassembly(std::string_view text, const ProgramSource& program, bool isJoined)
{
    ListingWriter writer(program, isJoined, "#");
    SourceLocation origin;
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with(' ')) {
            writer.add(line, origin);
        } else if (line.ends_with(">:")) {
            origin = {};
            writer.add("");
            writer.add(line);
        } else if (const std::size_t colon = line.rfind(':'); colon != line.npos && !line.ends_with(':')) {
            origin = writer.locate(std::string(line.substr(0, colon)), numberAfter(line.substr(colon), ":"));
        }
    }
    return writer.finish("assembly");
}

} // namespace clyde
