#include "system/process.h"

#include "system/memory_limit.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace clyde {
namespace {

const rlimit openFilesAtStart = [] {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    return files;
}();

int signalFor(Ending ending)
{
    return ending == Ending::Kill ? SIGKILL : SIGTERM;
}

utsname describeSystem()
{
    utsname system{};
    uname(&system);
    return system;
}

} // namespace

ProcessId thisProcess()
{
    return getpid();
}

std::string systemName()
{
    return describeSystem().sysname + (' ' + processorName());
}

std::string processorName()
{
    return describeSystem().machine;
}

bool isTerminal(StandardStream stream)
{
    return isatty(int(stream)) != 0;
}

void endProcess(ProcessId process, Ending ending)
{
    kill(process, signalFor(ending));
}

ProcessId runInCopy(const std::function<void()>& work, unsigned seconds)
{
    if (const pid_t child = fork(); child != 0)
        return std::max(child, 0);
    alarm(seconds);
    endWithParent(Ending::Kill);
    MemoryLimit::carryIntoChild();
    [&work]() noexcept { work(); }(); // an exception must not lead the copy back into its parent's work
    _exit(0);
}

void awaitProcess(ProcessId child)
{
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

void endWithParent(Ending ending)
{
    prctl(PR_SET_PDEATHSIG, signalFor(ending));
}

void leadOwnGroup()
{
    setpgid(0, 0);
}

void limitDataSize(std::uint64_t bytes)
{
    rlimit memory{};
    getrlimit(RLIMIT_DATA, &memory);
    memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, bytes);
    setrlimit(RLIMIT_DATA, &memory);
}

void restoreOpenFileLimit()
{
    setrlimit(RLIMIT_NOFILE, &openFilesAtStart);
}

void raiseOpenFileLimit()
{
    const rlimit most{openFilesAtStart.rlim_max, openFilesAtStart.rlim_max};
    setrlimit(RLIMIT_NOFILE, &most);
}

void lowerThreadPriority(int steps)
{
    const sched_param unused{};
    sched_setscheduler(0, SCHED_BATCH, &unused); // so that waking up never interrupts another thread
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + steps);
}

void* findLoadedSymbol(const char* library, const char* symbol)
{
    return dlsym(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), symbol);
}

} // namespace clyde
