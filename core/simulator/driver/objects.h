#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl_icd.h>

#include <cstring>
#include <span>
#include <string>

// The driver has what Clyde's runner calls and nothing else, and trusts it to call that rightly, on one thread.
// Every command is done by the time its call returns.

namespace clyde::sim {

const cl_icd_dispatch& dispatchTable();

// Each adds the calls of one file.
void addPlatformCalls(cl_icd_dispatch& table);
void addMemoryCalls(cl_icd_dispatch& table);
void addProgramCalls(cl_icd_dispatch& table);
void addKernelCalls(cl_icd_dispatch& table);

/// What the handle of any OpenCL object points to. The loader finds the table at its start.
struct Object {
    const cl_icd_dispatch* dispatch = &dispatchTable();
    cl_uint references = 1;
};

template <typename Handle>
cl_int retainObject(Handle object)
{
    ++object->references;
    return CL_SUCCESS;
}

template <typename Handle>
cl_int releaseObject(Handle object)
{
    if (--object->references == 0)
        delete object;
    return CL_SUCCESS;
}

/// For a call that returns an object, or null with an error.
template <typename Handle>
Handle created(Handle object, cl_int* error, cl_int code = CL_SUCCESS)
{
    if (error != nullptr)
        *error = code;
    return object;
}

/// Where one of the clGet...Info calls wants its answer.
struct Query {
    std::size_t room = 0;
    void* to = nullptr;
    std::size_t* size = nullptr;

    cl_int answerWithBytes(const void* bytes, std::size_t count) const
    {
        if (to != nullptr && room < count)
            return CL_INVALID_VALUE;
        if (to != nullptr)
            std::memcpy(to, bytes, count);
        if (size != nullptr)
            *size = count;
        return CL_SUCCESS;
    }
    template <typename Value>
    cl_int answer(const Value& value) const
    {
        return answerWithBytes(&value, sizeof value); // NOLINT(bugprone-sizeof-expression): a handle is a pointer
    }
    cl_int answerWithText(const std::string& text) const { return answerWithBytes(text.c_str(), text.size() + 1); }
};

cl_device_id theDevice();
/// Nanoseconds, as events count them.
cl_ulong deviceTime();
/// Gives the caller, if it wants one, the event of a command that began at `start` and has just ended.
cl_int completeCommand(cl_event* event, cl_ulong start);

} // namespace clyde::sim
