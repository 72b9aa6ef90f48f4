#include "device/simulator_device.h"
#include "simulator/driver/objects.h"

#include <chrono>

// The platform, its device, contexts, queues and events. The runner has the device's limits from simulatorDevice().

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): OpenCL's headers name these
struct _cl_platform_id : clyde::sim::Object {};
struct _cl_device_id : clyde::sim::Object {};
struct _cl_context : clyde::sim::Object {};
struct _cl_command_queue : clyde::sim::Object {};
struct _cl_event : clyde::sim::Object {
    cl_ulong start = 0;
    cl_ulong end = 0;
};
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace clyde::sim {
namespace {

constexpr const char* driverVersion = "OpenCL 3.0 Clyde";

cl_platform_id thePlatform()
{
    static _cl_platform_id platform;
    return &platform;
}

template <typename Handle>
cl_int listOne(Handle one, Handle* list, cl_uint* count)
{
    if (list != nullptr)
        *list = one;
    if (count != nullptr)
        *count = 1;
    return CL_SUCCESS;
}

cl_int getPlatforms(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count)
{
    return listOne(thePlatform(), platforms, count);
}

cl_int getDevices(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint /*room*/, cl_device_id* devices,
                  cl_uint* count)
{
    return listOne(theDevice(), devices, count);
}

cl_int getPlatformInfo(cl_platform_id /*platform*/, cl_platform_info name, std::size_t room, void* to,
                       std::size_t* size)
{
    return Query{room, to, size}.answerWithText(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                                                : name == CL_PLATFORM_VERSION  ? driverVersion
                                                                               : simulatorDevice().platform);
}

cl_int getDeviceInfo(cl_device_id /*device*/, cl_device_info name, std::size_t room, void* to, std::size_t* size)
{
    const Query query{room, to, size};
    return name == CL_DEVICE_PLATFORM  ? query.answer(thePlatform())
           : name == CL_DEVICE_VERSION ? query.answerWithText(driverVersion)
                                       : CL_INVALID_VALUE;
}

cl_int getContextInfo(cl_context /*context*/, cl_context_info name, std::size_t room, void* to, std::size_t* size)
{
    return name == CL_CONTEXT_DEVICES ? Query{room, to, size}.answer(theDevice()) : CL_INVALID_VALUE;
}

cl_int getEventInfo(cl_event /*event*/, cl_event_info name, std::size_t room, void* to, std::size_t* size)
{
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS ? Query{room, to, size}.answer(cl_int(CL_COMPLETE))
                                                     : CL_INVALID_VALUE;
}

cl_int getEventTime(cl_event event, cl_profiling_info name, std::size_t room, void* to, std::size_t* size)
{
    return Query{room, to, size}.answer(name == CL_PROFILING_COMMAND_END ? event->end : event->start);
}

} // namespace

cl_device_id theDevice()
{
    static _cl_device_id device;
    return &device;
}

cl_ulong deviceTime()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

cl_int completeCommand(cl_event* event, cl_ulong start)
{
    if (event != nullptr)
        *event = new _cl_event{{}, start, deviceTime()};
    return CL_SUCCESS;
}

void addPlatformCalls(cl_icd_dispatch& table)
{
    const auto succeed = [](auto...) -> cl_int { return CL_SUCCESS; };
    table.clGetPlatformIDs = getPlatforms;
    table.clGetPlatformInfo = getPlatformInfo;
    table.clGetDeviceIDs = getDevices;
    table.clGetDeviceInfo = getDeviceInfo;
    table.clRetainDevice = table.clReleaseDevice = succeed;
    table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* error) { return created(new _cl_context, error); };
    table.clGetContextInfo = getContextInfo;
    table.clRetainContext = retainObject;
    table.clReleaseContext = releaseObject;
    table.clCreateCommandQueue = [](auto, auto, auto, cl_int* error) { return created(new _cl_command_queue, error); };
    table.clRetainCommandQueue = retainObject;
    table.clReleaseCommandQueue = releaseObject;
    table.clFlush = table.clFinish = succeed;
    table.clWaitForEvents = succeed;
    table.clGetEventInfo = getEventInfo;
    table.clGetEventProfilingInfo = getEventTime;
    table.clRetainEvent = retainObject;
    table.clReleaseEvent = releaseObject;
}

} // namespace clyde::sim
