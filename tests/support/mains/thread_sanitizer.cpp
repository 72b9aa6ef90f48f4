// ThreadSanitizer takes every clone() for a fork. QProcess starts programs with one that shares memory, so the
// sanitizer's bookkeeping for the child lands in the parent's thread, whose locks it then no longer sees.
// Under that sanitizer, the child therefore gets memory of its own.

#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <sched.h>

#include <cstdarg>

extern "C" int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) noexcept
{
    va_list rest;
    va_start(rest, argument);
    int* processFile = va_arg(rest, int*);
    va_end(rest);
    const auto next = reinterpret_cast<decltype(&clone)>(dlsym(RTLD_NEXT, "clone"));
    return next(start, stack, flags & ~CLONE_VM, argument, processFile, nullptr, nullptr);
}

#endif
