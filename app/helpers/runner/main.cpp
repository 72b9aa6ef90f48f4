#include "base/hash.h"
#include "device/runner_leftovers.h"
#include "remote/agent.h"
#include "runtime/server.h"
#include "system/files.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>

int main(int argc, char** argv)
{
    // ssh uses these two on another machine.
    if (argc == 2 && std::string_view(argv[1]) == "--digest")
        return std::puts(clyde::hashHex(clyde::readFile("/proc/self/exe").value_or("")).c_str()) < 0 ? 1 : 0;
    if (argc == 3 && std::string_view(argv[1]) == "--agent")
        clyde::serveLink(std::chrono::seconds(std::strtol(argv[2], nullptr, 10)));

    const char* folder = std::getenv("CLYDE_RUNNER_FOLDER");
    const char* cacheFolder = std::getenv("CLYDE_BUILD_CACHE");
    std::error_code noFolder;
    if (std::filesystem::current_path(folder != nullptr ? folder : "", noFolder); noFolder) {
        std::fputs("clyde-runner has no folder to work in: Clyde starts it, and needs a writable TMPDIR for that.\n",
                   stderr);
        return 2;
    }
    // The parent removes the folder too, unless it was killed.
    clyde::Channel channel([folder] {
        std::error_code ignored;
        clyde::removeListedTemporaryFiles(folder);
        for (const char* name :
             {"clyde-headers", "pocl", "driver.icd", clyde::temporaryFileList, clyde::runnerTemporaryFolder})
            std::filesystem::remove_all(name, ignored);
        std::filesystem::remove(folder, ignored);
    });
    clyde::serveRunnerRequests(channel, cacheFolder != nullptr ? cacheFolder : "");
}
