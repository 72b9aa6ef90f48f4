#include "system/files.h"

#include "base/text.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace clyde {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

tl::unexpected<Error> systemFailure(std::string_view action, const std::string& path)
{
    return fail("cannot {} '{}': {}", action, path, std::strerror(errno));
}

} // namespace

std::string resolvePath(std::string_view folder, std::string_view path)
{
    std::error_code ignored;
    const fs::path joined = fs::path(folder.empty() ? "." : folder) / path;
    const fs::path normal = fs::absolute(joined, ignored).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

std::string absolutePath(std::string_view path)
{
    return resolvePath(".", path);
}

std::string folderOf(std::string_view path)
{
    return fs::path(path).parent_path();
}

std::string fileNameOf(std::string_view path)
{
    return fs::path(path).filename();
}

std::string extensionOf(std::string_view path)
{
    return lowerCase(fs::path(path).extension().string());
}

Result<std::string> readFile(const std::string& path, std::uint64_t limit)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return systemFailure("read", path);
    if (!S_ISREG(status.st_mode))
        return fail("cannot read '{}': it is not a regular file", path);
    const auto size = static_cast<std::uint64_t>(status.st_size);
    if (size > limit)
        return fail("cannot read '{}': it holds {}, and the limit is {}", path, formatBytes(size), formatBytes(limit));
    const OpenFile file(std::fopen(path.c_str(), "rbe"));
    if (!file)
        return systemFailure("read", path);
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0)
        return systemFailure("read", path);
    return bytes;
}

Result<std::string> readText(const std::string& path, const TextOverlay& overlay)
{
    const auto unsaved = overlay.find(path);
    std::string text = unsaved != overlay.end() ? unsaved->second : CLYDE_TRY(readFile(path));
    return text.erase(0, text.size() - withoutBom(text).size());
}

Result<> writeFile(const std::string& path, std::string_view bytes)
{
    return writeFile(path, [bytes](const ByteSink& sink) -> Result<> {
        sink(bytes);
        return {};
    });
}

Result<> writeFile(const std::string& path, const std::function<Result<>(const ByteSink&)>& produce)
{
    static std::atomic<unsigned> serial;
    std::error_code ignored;
    const std::string target = fs::weakly_canonical(path, ignored);
    struct stat old {};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fail("cannot write '{}': it is not a regular file", path);
    if (exists && access(target.c_str(), W_OK) != 0)
        return systemFailure("write", path);

    const std::string draft = resolvePath(folderOf(target), fmt::format(".clyde-{}-{}.tmp", getpid(), ++serial));
    const OpenFile file(std::fopen(draft.c_str(), "wbxe"));
    if (!file)
        return systemFailure("write", path);
    if (exists)
        fchmod(fileno(file.get()), old.st_mode);
    Result<> result = produce([&file](std::string_view bytes) {
        if (!bytes.empty())
            std::fwrite(bytes.data(), 1, bytes.size(), file.get());
    });
    if (result && (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0 ||
                   (exists && fsync(fileno(file.get())) != 0) || std::rename(draft.c_str(), target.c_str()) != 0))
        result = systemFailure("write", path);
    if (!result)
        std::remove(draft.c_str());
    return result;
}

} // namespace clyde
