// The runner stands in for the C library's functions that make temporary files, in order to list what drivers make.

#include "device/runner_leftovers.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <tuple>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

extern "C" int mkostemps(char* pattern, int suffixLength, int flags)
{
    static const auto original = reinterpret_cast<int (*)(char*, int, int)>(dlsym(RTLD_NEXT, "mkostemps"));
    const int file = original(pattern, suffixLength, flags);
    // The working directory is the runner's folder, and in any other there is no list.
    if (const int list = file < 0 ? -1 : open(clyde::temporaryFileList, O_WRONLY | O_APPEND | O_CLOEXEC); list >= 0) {
        std::ignore = write(list, pattern, std::strlen(pattern) + 1);
        close(list);
    }
    return file;
}

extern "C" int mkostemp(char* pattern, int flags)
{
    return mkostemps(pattern, 0, flags);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
