#include "base/hash.h"
#include "export/host_program.h"

#include <filesystem>

namespace clyde {
namespace {

/// Lists what exports have written to a folder, so that an untouched file can be told from the user's work.
constexpr const char* manifestName = ".clyde-export";

std::string manifestLine(const std::string& path, std::string_view contents)
{
    return fmt::format("{} {}\n", hashHex(contents), path);
}

} // namespace

std::string findEndangeredFile(const std::vector<HostFile>& files, const std::string& folder)
{
    const std::string manifest = readFile(resolvePath(folder, manifestName)).value_or("");
    for (const HostFile& file : files) {
        std::string path = resolvePath(folder, file.path);
        if (std::error_code absent; !std::filesystem::exists(path, absent))
            continue;
        const Result<std::string> old = readFile(path, UINT64_MAX);
        if (!old || (*old != file.contents.text() && manifest.find(manifestLine(file.path, *old)) == manifest.npos))
            return path;
    }
    return {};
}

Result<> saveHostProgram(const std::vector<HostFile>& files, const std::string& folder)
{
    const std::string manifestPath = resolvePath(folder, manifestName);
    std::string manifest = readFile(manifestPath).value_or("");
    std::error_code error;
    for (const HostFile& file : files) {
        const std::string path = resolvePath(folder, file.path);
        if (std::filesystem::create_directories(folderOf(path), error); error)
            return fail("cannot make the folder '{}': {}", folderOf(path), error.message());
        CLYDE_TRY(writeFile(path, file.contents.text()));
        if (const std::string line = manifestLine(file.path, file.contents.text());
            manifest.find(line) == manifest.npos)
            manifest += line;
    }
    return writeFile(manifestPath, manifest);
}

} // namespace clyde
