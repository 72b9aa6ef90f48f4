#include "system/file_system.h"

#include "base/units.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace clyde {
namespace {

Result<std::shared_ptr<std::byte>> ownMapping(void* memory, std::uint64_t size)
{
    if (memory == MAP_FAILED)
        return fail("cannot map {}: {}", formatBytes(size), std::strerror(errno));
    return std::shared_ptr<std::byte>(static_cast<std::byte*>(memory),
                                      [size](std::byte* start) { munmap(start, size); });
}

} // namespace

bool FileStamp::isFresh() const
{
    return abs(std::chrono::system_clock::now().time_since_epoch() - modified) < std::chrono::milliseconds(20);
}

std::optional<FileStamp> stampOf(const std::string& path)
{
    struct stat file {};
    if (stat(path.c_str(), &file) != 0)
        return std::nullopt;
    const auto durationOf = [](const timespec& time) {
        return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
    };
    return FileStamp{file.st_ino, std::uint64_t(file.st_size), durationOf(file.st_mtim), durationOf(file.st_ctim)};
}

Result<> checkWritable(const std::string& path)
{
    return access(path.c_str(), W_OK) == 0 ? Result<>() : fail("{}", std::strerror(errno));
}

Result<std::string> makeTemporaryFolder(std::string_view prefix)
{
    std::error_code error;
    std::string folder = std::filesystem::temp_directory_path(error) / fmt::format("{}-XXXXXX", prefix);
    if (error || mkdtemp(folder.data()) == nullptr)
        return fail("cannot make a folder in TMPDIR: {}", error ? error.message() : std::strerror(errno));
    return folder;
}

std::shared_ptr<void> lockFolder(const std::string& path)
{
    const std::shared_ptr<int> folder(new int(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
                                      [](const int* descriptor) {
                                          close(*descriptor);
                                          delete descriptor;
                                      });
    return flock(*folder, LOCK_EX | LOCK_NB) == 0 ? folder : nullptr;
}

Result<std::shared_ptr<std::byte>> mapFile(const std::string& path, std::uint64_t size, MapFor use)
{
    const bool writes = use == MapFor::Writing;
    const int file = open(path.c_str(), (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file < 0)
        return fail("cannot open '{}': {}", path, std::strerror(errno));
    auto mapping = ownMapping(mmap(nullptr, size, PROT_READ | (writes ? PROT_WRITE : 0), MAP_SHARED, file, 0), size);
    close(file);
    return mapping;
}

Result<std::shared_ptr<std::byte>> mapSparseZeros(std::uint64_t size)
{
    return ownMapping(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
                      size);
}

bool matchesGlob(const std::string& pattern, const std::string& name)
{
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

} // namespace clyde
