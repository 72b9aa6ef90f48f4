#include "runtime/server.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

int main()
{
    const char* folder = std::getenv("CLYDE_RUNNER_FOLDER");
    const char* cacheFolder = std::getenv("CLYDE_BUILD_CACHE");
    if (folder == nullptr || chdir(folder) != 0) {
        std::fputs("clyde-runner has no folder to work in: Clyde starts it, and needs a writable TMPDIR for that.\n",
                   stderr);
        return 2;
    }
    // The parent removes the folder too, unless it was killed.
    clyde::Channel channel([folder] {
        std::error_code ignored;
        std::filesystem::remove_all("clyde-headers", ignored);
        std::filesystem::remove("driver.icd", ignored);
        std::filesystem::remove(folder, ignored);
    });
    clyde::serveRunnerRequests(channel, cacheFolder != nullptr ? cacheFolder : "");
}
