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

Result<> saveHostProgram(const std::vector<HostFile>& files, const std::string& folder, bool overwrite)
{
    namespace fs = std::filesystem;
    const std::string manifestPath = resolvePath(folder, manifestName);
    std::string manifest = readFile(manifestPath).value_or("");
    std::error_code error;
    for (const HostFile& file : files) {
        const std::string path = resolvePath(folder, file.path);
        if (overwrite || !fs::exists(path, error))
            continue;
        const std::string old = CLYDE_TRY(readFile(path, UINT64_MAX));
        if (old != file.contents.text() && manifest.find(manifestLine(file.path, old)) == std::string::npos)
            return tl::unexpected(Error{.message = fmt::format("'{}' holds work that the export would overwrite", path),
                                        .help = "Choose another folder, or give --force."});
    }
    for (const HostFile& file : files) {
        const std::string path = resolvePath(folder, file.path);
        if (fs::create_directories(folderOf(path), error); error)
            return fail("cannot make the folder '{}': {}", folderOf(path), error.message());
        CLYDE_TRY(writeFile(path, file.contents.text()));
        if (const std::string line = manifestLine(file.path, file.contents.text()); manifest.find(line) == manifest.npos)
            manifest += line;
    }
    return writeFile(manifestPath, manifest);
}

} // namespace clyde
