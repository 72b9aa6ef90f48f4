#include "runtime/pocl_generation.h"

#include "system/process.h"

#include <algorithm>
#include <cstdlib>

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
    std::_Exit(0);
}

[[noreturn]] void generateAndEnd(void* command, int retain, int specialize) noexcept
{
    const Redirection loader(poclLibraries, "dlopen", reinterpret_cast<void*>(endInsteadOfLoading));
    poclGenerator(command, retain, specialize);
    std::_Exit(0);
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
    awaitProcess(runInCopy([=] { generateAndEnd(command, retain, specialize); }));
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
