#include "engine/open_file_limit.h"

#include <sys/resource.h>

namespace clyde {
namespace {

const rlimit openFilesAtStart = [] {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    return files;
}();

} // namespace

void raiseOpenFileLimit()
{
    const rlimit most{openFilesAtStart.rlim_max, openFilesAtStart.rlim_max};
    setrlimit(RLIMIT_NOFILE, &most);
}

void restoreOpenFileLimit()
{
    setrlimit(RLIMIT_NOFILE, &openFilesAtStart);
}

} // namespace clyde
