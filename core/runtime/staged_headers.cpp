#include "runtime/staged_headers.h"

#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>

namespace clyde {
namespace {

/// Relative, so that the options, and with them the keys of drivers' own caches, are the same in every process.
const std::string stage = "clyde-headers";

std::string stagedFolder(std::size_t index)
{
    return fmt::format("{}/{}", stage, index);
}

} // namespace

StagedHeaders::StagedHeaders(const ProgramSource& program) : m_hasForcedIncludes(!program.forcedIncludes.empty())
{
    namespace fs = std::filesystem;
    if (program.headers.empty())
        return;
    m_folders = program.includeFolders;
    fs::remove_all(stage);
    // The files keep their places relative to each other, so "../common.h" still leads to the right one.
    for (const SourceFile& header : program.headers) {
        const std::string path = stage + "/root" + header.path;
        fs::create_directories(folderOf(path));
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(path, std::ios::binary);
        file << header.text << std::flush;
    }
    for (std::size_t index = 0; index < m_folders.size(); ++index) {
        fs::create_directories(stage + "/root" + m_folders[index]);
        fs::create_directory_symlink("root" + m_folders[index], stagedFolder(index));
    }
}

StagedHeaders::~StagedHeaders()
{
    std::error_code ignored;
    std::filesystem::remove_all(stage, ignored);
}

std::string StagedHeaders::includeOptions() const
{
    std::string options;
    for (std::size_t index = 0; index < m_folders.size(); ++index)
        options += " -I " + stagedFolder(index);
    return m_hasForcedIncludes ? options + " -I " + stage : options;
}

std::string preambleOf(const ProgramSource& program)
{
    std::string text;
    for (const std::string& path : program.forcedIncludes)
        text += fmt::format("#include \"root{}\"\n", path);
    return text.empty() ? text : text + "#line 1\n";
}

std::string withoutPreambleLines(std::string_view log, const ProgramSource& program)
{
    constexpr std::string_view name = "<kernel>:";
    const auto preambleLines = std::ranges::count(preambleOf(program), '\n');
    std::string result;
    for (std::size_t found = 0; (found = log.find(name)) != log.npos;) {
        result += log.substr(0, found + name.size());
        log.remove_prefix(found + name.size());
        if (std::ptrdiff_t line = 0;
            const auto digits = std::from_chars(log.begin(), log.end(), line).ptr - log.begin()) {
            result += std::to_string(std::max<std::ptrdiff_t>(line - preambleLines, 1));
            log.remove_prefix(digits);
        }
    }
    return result.append(log);
}

std::string withRealPaths(std::string log, const std::vector<std::string>& folders)
{
    for (const std::string& prefix : {absolutePath(".") + '/', std::string("./")})
        log = replaceAll(log, prefix + stage, stage);
    for (std::size_t index = 0; index < folders.size(); ++index)
        log = replaceAll(log, stagedFolder(index) + '/', folders[index] + '/');
    return replaceAll(log, stage + "/root/", "/");
}

} // namespace clyde
