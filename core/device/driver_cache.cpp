#include "device/driver_cache.h"

#include "device/driver_binary.h"
#include "device/drivers.h"
#include "system/file_system.h"

#include <filesystem>

namespace clyde {
namespace {

bool isWhole(std::string_view bytes, bool isBitcode)
{
    return isBitcode ? findBitcode(bytes).size() == bytes.size() : !findNativeCode(bytes).empty();
}

/// Mapped, since a cache can be large and the test needs little of most files.
bool isDamagedFile(const std::filesystem::directory_entry& file)
{
    const bool isBitcode = file.path().filename() == "program.bc";
    if (!isBitcode && file.path().extension() != ".so")
        return false;
    std::error_code error;
    const std::size_t size = file.file_size(error);
    if (error || size == 0)
        return !error;
    const auto bytes = mapFile(file.path(), size, MapFor::Reading);
    return bytes && !isWhole({reinterpret_cast<const char*>(bytes->get()), size}, isBitcode);
}

} // namespace

bool poclCacheIsUsable()
{
    constexpr std::uintmax_t leastRoom = 16 << 20;
    std::filesystem::path folder = poclCacheFolder();
    std::error_code error;
    while (!std::filesystem::exists(folder, error) && folder.has_relative_path())
        folder = folder.parent_path();
    return std::filesystem::is_directory(folder, error) && checkWritable(folder) &&
           std::filesystem::space(folder, error).available >= leastRoom;
}

bool removeDamagedPoclFiles()
{
    // A program's folder is XX/HASH, with capital letters alone. Files being written are above that, or elsewhere.
    constexpr std::size_t leastHashLength = 32;
    const auto isProgramFolder = [](const std::string& name) {
        return name.size() >= leastHashLength && name.find_first_not_of("ABCDEFGHIJKLMNOP") == std::string::npos;
    };
    bool hasRemoved = false;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator file(poclCacheFolder(), error); file != end(file);
         file.increment(error)) {
        const std::string name = file->path().filename();
        if (file.depth() < 2 && !(file.depth() == 0 ? name.size() == 2 : isProgramFolder(name)))
            file.disable_recursion_pending();
        else if (isDamagedFile(*file) && std::filesystem::remove(file->path(), error))
            hasRemoved = true;
    }
    // A stored binary is a copy of such files, and would bring them back.
    if (hasRemoved)
        std::filesystem::remove_all(buildCacheFolder(), error);
    return hasRemoved;
}

} // namespace clyde
