#include "source/headers.h"

#include "base/text.h"
#include "base/units.h"
#include "source/c_tokens.h"

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <unordered_set>

namespace clyde {
namespace {

constexpr std::size_t maxHeaderCount = 10'000;
constexpr std::size_t maxHeaderSearches = 500'000;

struct Include {
    std::string name;
    std::size_t offset = 0;
};

struct IncludeScan {
    std::vector<Include> included;
    std::vector<std::string> macroValues;  ///< the bodies of macros, and the arguments of computed includes
    std::optional<std::size_t> computedAt; ///< the offset of the first computed include
};

std::string_view unquoted(std::string_view name)
{
    const bool quoted = name.size() >= 2 && (name.starts_with('"') || name.starts_with('<'));
    return quoted ? name.substr(1, name.size() - 2) : name;
}

/// `line` has three tokens or more, of which the first is '#'.
void scanDirective(std::span<const Token> line, IncludeScan& scan)
{
    const auto textFrom = [line](std::size_t index) {
        return std::string_view(line[index].text.begin(), line.back().text.end());
    };
    const bool includes = line[1].text == "include" || line[1].text == "include_next" || line[1].text == "import";
    if (line[1].text == "define" && line.size() > 3) {
        scan.macroValues.emplace_back(unquoted(textFrom(3)));
    } else if (includes && line[2].kind != Token::Kind::Identifier) {
        scan.included.push_back(
            {std::string(unquoted(line[2].text == "<" ? textFrom(2) : line[2].text)), line[2].offset});
    } else if (includes) {
        scan.computedAt = scan.computedAt.value_or(line[2].offset);
        if (line.size() > 5) {
            const std::string_view argument = unquoted(unquoted(textFrom(3).substr(1, textFrom(3).size() - 2)));
            scan.macroValues.emplace_back(argument);
            scan.macroValues.emplace_back(argument.substr(argument.rfind('/') + 1)); // as in NAME(FOLDER/file.h)
        }
    }
}

IncludeScan scanIncludes(std::string_view text)
{
    IncludeScan scan;
    if (text.find('#') == std::string_view::npos)
        return scan;
    const std::vector<Token> tokens = tokenize(text);
    for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
        for (end = first + 1; end < tokens.size() && !tokens[end].startsLine;)
            ++end;
        if (tokens[first].inDirective && end - first >= 3)
            scanDirective(std::span(tokens).subspan(first, end - first), scan);
    }
    return scan;
}

class HeaderCollector {
public:
    HeaderCollector(ProgramSource& program, const TextOverlay& overlay) : m_program(program), m_overlay(overlay) {}

    Result<> collect()
    {
        m_program.headers.clear();
        for (const Define& define : m_program.defines)
            addMacroValue(std::string(unquoted(define.value)));
        for (const std::string& name : m_program.computedIncludes)
            addMacroValue(name);
        for (const std::string& path : m_program.forcedIncludes)
            CLYDE_TRY(take(path, false));
        for (std::size_t scanned = 0; scanned < fileCount();) {
            for (; scanned < fileCount(); ++scanned)
                CLYDE_TRY(scanFile(scanned));
            for (auto& [folder, include] : m_computed)
                for (; include.valuesTried < m_macroValues.size(); ++include.valuesTried)
                    CLYDE_TRY(follow(*m_macroValues[include.valuesTried], folder, include.place, true));
        }
        return {};
    }

    bool metComputedInclude() const { return !m_computed.empty(); }

private:
    struct Place {
        std::size_t file = 0;
        std::size_t offset = 0;
    };

    /// Stands for all those of one folder.
    struct ComputedInclude {
        Place place;
        std::size_t valuesTried = 0;
    };

    std::size_t fileCount() const { return m_program.sources.size() + m_program.headers.size(); }

    const SourceFile& fileAt(std::size_t index) const
    {
        const std::size_t sources = m_program.sources.size();
        return index < sources ? m_program.sources[index] : m_program.headers[index - sources];
    }

    void addMacroValue(std::string value)
    {
        if (const auto [entry, isNew] = m_knownValues.insert(std::move(value)); isNew)
            m_macroValues.push_back(&*entry);
    }

    Result<> scanFile(std::size_t index)
    {
        const std::string folder = folderOf(fileAt(index).path);
        IncludeScan scan = scanIncludes(fileAt(index).text);
        for (const Include& include : scan.included)
            CLYDE_TRY(follow(include.name, folder, {index, include.offset}, false));
        for (std::string& value : scan.macroValues)
            addMacroValue(std::move(value));
        if (scan.computedAt)
            m_computed.try_emplace(folder, ComputedInclude{{index, *scan.computedAt}});
        return {};
    }

    Result<> follow(const std::string& name, const std::string& from, Place place, bool isGuess)
    {
        const std::vector<std::string>& folders = m_program.includeFolders;
        for (std::size_t i = 0; i <= folders.size(); ++i) {
            Result<> taken = take(resolvePath(i < folders.size() ? folders[i] : from, name), isGuess);
            if (!taken) {
                const SourceFile& file = fileAt(place.file);
                const LineIndex lines(file.text);
                return locatedAt({file.path, lines.lineAt(place.offset), lines.columnAt(place.offset)}, taken);
            }
        }
        return {};
    }

    Result<> take(const std::string& path, bool isGuess)
    {
        namespace fs = std::filesystem;
        if (++m_searches > maxHeaderSearches)
            return fail("the search for headers tries more than {}, which is the limit",
                        formatCount(maxHeaderSearches, "path"));
        if (!m_tried.insert(path).second || path == "/dev/null")
            return {};
        Result<std::string> text = readText(path, m_overlay);
        if (!text) {
            std::error_code ignored;
            const fs::file_status status = fs::status(path, ignored);
            const bool isTooLarge = fs::is_regular_file(status) && fs::file_size(path, ignored) > maxTextFileSize;
            return fs::is_other(status) || (isTooLarge && !isGuess) ? tl::unexpected(text.error()) : Result<>();
        }
        m_size += text->size();
        if (m_program.headers.size() == maxHeaderCount || m_size > maxProgramTextSize)
            return fail("with '{}', the headers exceed the limit of {} and {} in all", fileNameOf(path),
                        formatCount(maxHeaderCount, "file"), formatBytes(maxProgramTextSize));
        m_program.headers.push_back({path, std::move(*text)});
        return {};
    }

    ProgramSource& m_program;
    const TextOverlay& m_overlay;
    std::unordered_set<std::string> m_tried;
    std::set<std::string> m_knownValues;
    std::vector<const std::string*> m_macroValues; ///< the known ones, in the order of finding
    std::map<std::string, ComputedInclude> m_computed;
    std::size_t m_searches = 0;
    std::uint64_t m_size = 0;
};

} // namespace

Result<std::string> findForcedInclude(const std::string& name, const std::string& folder, const ProgramSource& program,
                                      const TextOverlay& overlay)
{
    for (std::size_t i = 0; i <= program.includeFolders.size(); ++i) {
        std::string path = resolvePath(i == 0 ? folder : program.includeFolders[i - 1], name);
        if (std::error_code ignored; !overlay.contains(path) && !std::filesystem::exists(path, ignored))
            continue;
        if (path.find_first_of("\"\r\n") != std::string::npos)
            return fail("no compiler can include '{}', since its path has a double quote or a line end", path);
        CLYDE_TRY(readText(path, overlay));
        return path;
    }
    return fail("-include names '{}', which is neither in '{}' nor in an include folder", name, absolutePath(folder));
}

Result<> collectHeaders(ProgramSource& program, const TextOverlay& overlay)
{
    HeaderCollector collector(program, overlay);
    Result<> collected = collector.collect();
    program.hasComputedIncludes = collector.metComputedInclude();
    return collected;
}

} // namespace clyde
