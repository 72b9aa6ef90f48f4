#include "runtime/pocl_generation.h"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>

// The runner stands in for the PoCL function that generates and loads one version, and for dlopen().

namespace clyde {
namespace {

/// Present while a GenerationOnly lives: whether to pass on each call, last first. Empty to pass on all.
thread_local std::optional<std::vector<bool>> wantedCalls;
thread_local bool endsInsteadOfLoading = false;

template <typename Generate>
[[noreturn]] void generateAndEnd(const Generate& generate)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    endsInsteadOfLoading = true;
    generate();
    _exit(0);
}

template <typename Generate>
void generateIfWanted(std::vector<bool>& wanted, const Generate& generate)
{
    if (!wanted.empty()) {
        const bool isWanted = wanted.back();
        wanted.pop_back();
        if (!isWanted)
            return;
        if (std::find(wanted.begin(), wanted.end(), true) == wanted.end())
            generateAndEnd(generate);
    }
    const pid_t child = fork();
    if (child == 0)
        generateAndEnd(generate);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

} // namespace

GenerationOnly::GenerationOnly(std::vector<bool> wanted)
{
    std::reverse(wanted.begin(), wanted.end());
    wantedCalls = std::move(wanted);
}

GenerationOnly::~GenerationOnly()
{
    wantedCalls.reset();
}

} // namespace clyde

// Its parameters differ between PoCL's versions, so this passes on more words than any of them has.
extern "C" void* pocl_check_kernel_dlhandle_cache(void* command, void* a, void* b, void* c, void* d, void* e)
{
    static const auto original = [caller = __builtin_return_address(0)] {
        Dl_info library{};
        dladdr(caller, &library);
        return reinterpret_cast<void* (*)(void*, void*, void*, void*, void*, void*)>(
            dlsym(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), "pocl_check_kernel_dlhandle_cache"));
    }();
    if (!clyde::wantedCalls)
        return original(command, a, b, c, d, e);
    clyde::generateIfWanted(*clyde::wantedCalls, [&] { original(command, a, b, c, d, e); });
    return command;
}

// The real one searches its caller's run path, so this must end in a jump, whatever the build type.
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes)
extern "C" [[gnu::optimize("O2")]] void* dlopen(const char* path, int flags) noexcept
{
    static const auto original = reinterpret_cast<void* (*)(const char*, int) noexcept>(dlsym(RTLD_NEXT, "dlopen"));
    if (clyde::endsInsteadOfLoading && path != nullptr && std::strchr(path, '/') != nullptr)
        _exit(0);
    return original(path, flags);
}
