#include "script/script_cache.h"

#include <list>
#include <mutex>

namespace clyde {
namespace {

constexpr std::size_t mostCalls = 64;
constexpr std::uint64_t mostBytesOfCalls = 2ULL << 30;
/// The inputs and the expected values of one run stay, however large.
constexpr std::size_t leastCalls = 2;

std::mutex callsMutex;
std::list<ScriptCallPointer> recentCalls; ///< the most recently used first

} // namespace

ScriptCallPointer findScriptCall(const std::string& key, const std::function<bool(const ScriptCall&)>& stillHolds)
{
    std::unique_lock lock(callsMutex);
    const std::list<ScriptCallPointer> calls = recentCalls;
    lock.unlock();
    const auto isUnchanged = [](const auto& file) { return stampOf(file.first) == file.second; };
    for (const ScriptCallPointer& call : calls) {
        if (call->key == key && std::ranges::all_of(call->files, isUnchanged) && stillHolds(*call)) {
            keepScriptCall(call);
            return call;
        }
    }
    return nullptr;
}

void keepScriptCall(ScriptCallPointer call)
{
    const std::scoped_lock lock(callsMutex);
    recentCalls.remove(call);
    recentCalls.push_front(std::move(call));
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    recentCalls.remove_if([&](const ScriptCallPointer& kept) {
        for (const auto& [name, npy] : kept->returned.arrays)
            bytes += npy ? npy->size() : 0;
        return ++count > leastCalls && (count > mostCalls || bytes > mostBytesOfCalls);
    });
}

} // namespace clyde
