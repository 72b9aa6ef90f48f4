#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace clyde {

using ProcessId = int;

ProcessId thisProcess();
/// "Linux x86_64"
std::string systemName();
/// "x86_64"
std::string processorName();

enum class StandardStream { Input, Output, Error };
bool isTerminal(StandardStream stream);

/// A program may catch a request, to end in good order.
enum class Ending { Request, Kill };
/// A negative id stands for the group that the process leads.
void endProcess(ProcessId process, Ending ending);

/// Runs `work` in a copy of this process, which then ends, as it does when its parent goes or its time is up. It has
/// the allowance of the newest MemoryLimit. `seconds` is 0 for no limit. Gives 0 if there can be no copy.
ProcessId runInCopy(const std::function<void()>& work, unsigned seconds = 0);
void awaitProcess(ProcessId child);

// These are safe between fork and exec.

void endWithParent(Ending ending);
void leadOwnGroup();
/// For a program that reserves no addresses that it does not use.
void limitDataSize(std::uint64_t bytes);
void restoreOpenFileLimit();

/// Each large result holds a file descriptor, here and in the runner, and desktops allow only 1,024 at first.
void raiseOpenFileLimit();

/// Makes the calling thread, and those that it starts, give way to this process's others, for good.
void lowerThreadPriority(int steps);

/// A symbol of a library that is loaded already, or null.
void* findLoadedSymbol(const char* library, const char* symbol);

} // namespace clyde
