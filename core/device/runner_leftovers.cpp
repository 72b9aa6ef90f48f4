#include "device/runner_leftovers.h"

#include "system/files.h"

#include <filesystem>
#include <fstream>

namespace clyde {

void removeListedTemporaryFiles(const std::string& runnerFolder)
{
    namespace fs = std::filesystem;
    std::ifstream list(resolvePath(runnerFolder, temporaryFileList), std::ios::binary);
    // A path that lacks its zero byte was cut short.
    for (std::string listed; std::getline(list, listed, '\0') && !list.eof();) {
        const fs::path path = fs::path(runnerFolder) / listed;
        std::error_code error;
        if (!fs::remove(path, error))
            continue;
        // clang writes NAME.cl by way of NAME-1a2b3c4d.cl.tmp.
        const std::string start = path.stem().string() + '-';
        for (fs::directory_iterator file(path.parent_path(), error); file != end(file); file.increment(error))
            if (file->path().filename().string().starts_with(start) && file->path().extension() == ".tmp")
                fs::remove(file->path(), error);
    }
}

} // namespace clyde
