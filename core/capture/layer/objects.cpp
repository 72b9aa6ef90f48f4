#include "capture/layer/objects.h"

#include "device/quirks.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clyde::layer {
namespace {

using recording::Argument;

thread_local bool inCallback = false;

template <auto Entry, typename... Args>
cl_mem createMemory(Args... args)
{
    cl_mem memory = (next.*Entry)(args...);
    if (memory == nullptr)
        return nullptr;
    const auto forget = [](cl_mem gone, void*) {
        const std::scoped_lock lock(objects().mutex);
        if (const auto found = objects().memories.find(gone); found != objects().memories.end())
            objects().memories.erase(found);
    };
    if (next.clSetMemObjectDestructorCallback(memory, forget, nullptr) == CL_SUCCESS) {
        const std::scoped_lock lock(objects().mutex);
        objects().memories.insert(memory);
    }
    return memory;
}

template <auto Entry, typename... Args>
cl_sampler createSampler(Args... args)
{
    cl_sampler sampler = (next.*Entry)(args...);
    if (sampler == nullptr)
        return nullptr;
    const auto setting = [sampler](cl_sampler_info name) {
        return info<cl_uint>(next.clGetSamplerInfo, sampler, name);
    };
    const Argument argument{.kind = Argument::Kind::Sampler,
                            .normalized = setting(CL_SAMPLER_NORMALIZED_COORDS) != 0,
                            .addressing = setting(CL_SAMPLER_ADDRESSING_MODE),
                            .filter = setting(CL_SAMPLER_FILTER_MODE)};
    const std::scoped_lock lock(objects().mutex);
    objects().samplers[sampler] = argument;
    return sampler;
}

cl_kernel noteKernel(cl_kernel kernel)
{
    if (kernel == nullptr)
        return nullptr;
    KernelState state{quirks::nameAsWritten(infoText(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME))};
    state.arguments.resize(info<cl_uint>(next.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    const std::scoped_lock lock(objects().mutex);
    objects().kernels[kernel] = std::move(state);
    return kernel;
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* error)
{
    return noteKernel(next.clCreateKernel(program, name, error));
}

cl_int createKernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count)
{
    cl_uint ownCount = 0;
    cl_uint* made = count != nullptr ? count : &ownCount;
    const cl_int code = next.clCreateKernelsInProgram(program, room, kernels, made);
    if (code == CL_SUCCESS && kernels != nullptr)
        std::for_each_n(kernels, std::min(*made, room), noteKernel);
    return code;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error)
{
    cl_kernel clone = next.clCloneKernel(original, error);
    const std::scoped_lock lock(objects().mutex);
    if (clone != nullptr)
        objects().kernels[clone] = objects().kernels[original];
    return clone;
}

/// The caller holds the lock.
Argument classify(std::size_t size, const void* value)
{
    if (value == nullptr)
        return {.kind = Argument::Kind::SizeAlone, .size = size};
    Argument argument{Argument::Kind::Value};
    if (void* handle = nullptr; size == sizeof handle) {
        std::memcpy(&handle, value, size);
        if (objects().memories.contains(static_cast<cl_mem>(handle)))
            argument.kind = Argument::Kind::Memory;
        else if (const auto found = objects().samplers.find(static_cast<cl_sampler>(handle));
                 found != objects().samplers.end())
            argument = found->second;
    }
    argument.bytes.assign(static_cast<const char*>(value), size);
    return argument;
}

/// Passes on the driver's answer to a call that sets an argument. `describe` runs under the lock.
template <typename Describe>
cl_int noteArgument(cl_int code, cl_kernel kernel, cl_uint index, Describe describe)
{
    const std::scoped_lock lock(objects().mutex);
    if (code == CL_SUCCESS && index < objects().kernels[kernel].arguments.size())
        objects().kernels[kernel].arguments[index] = describe();
    return code;
}

cl_int setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value)
{
    return noteArgument(next.clSetKernelArg(kernel, index, size, value), kernel, index,
                        [=] { return classify(size, value); });
}

cl_int setSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer)
{
    return noteArgument(next.clSetKernelArgSVMPointer(kernel, index, pointer), kernel, index,
                        [] { return Argument{Argument::Kind::SharedPointer}; });
}

cl_int setExecutionInfo(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size, const void* value)
{
    const cl_int code = next.clSetKernelExecInfo(kernel, name, size, value);
    const std::scoped_lock lock(objects().mutex);
    if (code == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        objects().kernels[kernel].usesSharedMemory = size > 0;
    return code;
}

cl_event createUserEvent(cl_context context, cl_int* error)
{
    cl_event event = next.clCreateUserEvent(context, error);
    const std::scoped_lock lock(objects().mutex);
    if (event != nullptr)
        objects().openUserEvents.insert(event);
    return event;
}

cl_int setUserEventStatus(cl_event event, cl_int status)
{
    const cl_int code = next.clSetUserEventStatus(event, status);
    const std::scoped_lock lock(objects().mutex);
    if (code == CL_SUCCESS)
        objects().openUserEvents.erase(event);
    return code;
}

using EventCallback = void (*)(cl_event, cl_int, void*);

cl_int setEventCallback(cl_event event, cl_int status, EventCallback callback, void* data)
{
    using Call = std::pair<EventCallback, void*>;
    const EventCallback relay = [](cl_event done, cl_int reached, void* stored) {
        const std::unique_ptr<Call> call(static_cast<Call*>(stored));
        const bool was = std::exchange(inCallback, true);
        call->first(done, reached, call->second);
        inCallback = was;
    };
    auto* call = new Call(callback, data);
    const cl_int code = next.clSetEventCallback(event, status, callback != nullptr ? relay : nullptr, call);
    if (code != CL_SUCCESS)
        delete call;
    return code;
}

} // namespace

Objects& objects()
{
    static auto* const all = new Objects;
    return *all;
}

bool isInCallback()
{
    return inCallback;
}

void watchObjects(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    table.clCreateBuffer = createMemory<&Table::clCreateBuffer>;
    table.clCreateBufferWithProperties = createMemory<&Table::clCreateBufferWithProperties>;
    table.clCreateSubBuffer = createMemory<&Table::clCreateSubBuffer>;
    table.clCreateImage = createMemory<&Table::clCreateImage>;
    table.clCreateImage2D = createMemory<&Table::clCreateImage2D>;
    table.clCreateImage3D = createMemory<&Table::clCreateImage3D>;
    table.clCreateImageWithProperties = createMemory<&Table::clCreateImageWithProperties>;
    table.clCreateFromGLBuffer = createMemory<&Table::clCreateFromGLBuffer>;
    table.clCreateFromGLTexture = createMemory<&Table::clCreateFromGLTexture>;
    table.clCreatePipe = createMemory<&Table::clCreatePipe>;
    table.clCreateSampler = createSampler<&Table::clCreateSampler>;
    table.clCreateSamplerWithProperties = createSampler<&Table::clCreateSamplerWithProperties>;
    table.clCreateKernel = createKernel;
    table.clCreateKernelsInProgram = createKernels;
    table.clCloneKernel = cloneKernel;
    table.clSetKernelArg = setArgument;
    table.clSetKernelArgSVMPointer = setSharedPointer;
    table.clSetKernelExecInfo = setExecutionInfo;
    table.clCreateUserEvent = createUserEvent;
    table.clSetUserEventStatus = setUserEventStatus;
    table.clSetEventCallback = setEventCallback;
}

} // namespace clyde::layer
