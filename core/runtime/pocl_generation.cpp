#include "runtime/pocl_generation.h"

#include "base/memory_limit.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace clyde {
namespace {

constexpr std::string_view poclLibraries = "/libpocl";

/// pocl_check_kernel_dlhandle_cache(), which generates and loads one version.
using Generator = void* (*)(void* command, int retain, int specialize);

Generator poclGenerator = nullptr;
/// Whether to pass on each call, last first. Empty to pass on all.
std::vector<bool> wantedCalls;

[[noreturn]] void endInsteadOfLoading()
{
    _exit(0);
}

[[noreturn]] void generateAndEnd(void* command, int retain, int specialize) noexcept
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    MemoryLimit::carryIntoChild();
    const Redirection loader(poclLibraries, "dlopen", reinterpret_cast<void*>(endInsteadOfLoading));
    poclGenerator(command, retain, specialize);
    _exit(0);
}

void* generateIfWanted(void* command, int retain, int specialize)
{
    if (!wantedCalls.empty()) {
        const bool isWanted = wantedCalls.back();
        wantedCalls.pop_back();
        if (!isWanted)
            return nullptr;
        if (std::find(wantedCalls.begin(), wantedCalls.end(), true) == wantedCalls.end())
            generateAndEnd(command, retain, specialize);
    }
    const pid_t child = fork();
    if (child == 0)
        generateAndEnd(command, retain, specialize);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    return nullptr;
}

} // namespace

GenerationOnly::GenerationOnly(const std::vector<bool>& wanted)
    : m_generator(poclLibraries, "pocl_check_kernel_dlhandle_cache", reinterpret_cast<void*>(generateIfWanted))
{
    poclGenerator = reinterpret_cast<Generator>(m_generator.original());
    wantedCalls.assign(wanted.rbegin(), wanted.rend());
}

} // namespace clyde
