#include "device/simulator_device.h"
#include "simulator/compiler/call_graph.h"
#include "simulator/compiler/signature.h"
#include "simulator/driver/launching.h"
#include "simulator/driver/programs.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): OpenCL's headers name it
struct _cl_kernel : clyde::sim::Object {
    std::shared_ptr<clyde::sim::Program> program;
    const llvm::Function* source = nullptr;
    std::vector<clyde::sim::KernelParameter> parameters;
    std::vector<clyde::sim::GivenArgument> arguments;
};

namespace clyde::sim {
namespace {

cl_kernel createKernel(cl_program program, const char* name, cl_int* error)
{
    auto* kernel = new _cl_kernel{{}, program->code, program->code->module().getFunction(name)};
    for (const llvm::Argument& parameter : kernel->source->args())
        kernel->parameters.push_back(describeParameter(parameter));
    kernel->arguments.resize(kernel->parameters.size());
    return created(kernel, error);
}

cl_int getKernelInfo(cl_kernel kernel, cl_kernel_info name, std::size_t room, void* to, std::size_t* size)
{
    return name == CL_KERNEL_NUM_ARGS ? Query{room, to, size}.answer(cl_uint(kernel->parameters.size()))
                                      : CL_INVALID_VALUE;
}

cl_int getParameterInfo(cl_kernel kernel, cl_uint position, cl_kernel_arg_info name, std::size_t room, void* to,
                        std::size_t* size)
{
    constexpr std::array<cl_uint, 4> spaces{CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                            CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
    const KernelParameter& parameter = kernel->parameters[position];
    const Query query{room, to, size};
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return query.answerWithText(parameter.name);
    case CL_KERNEL_ARG_TYPE_NAME:
        return query.answerWithText(parameter.type + (parameter.isPointer() ? "*" : ""));
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return query.answer(spaces.at(std::size_t(parameter.space)));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return query.answer(cl_kernel_arg_type_qualifier(parameter.isConst ? CL_KERNEL_ARG_TYPE_CONST : 0));
    default:
        return query.answer(cl_uint(parameter.isReadOnly                     ? CL_KERNEL_ARG_ACCESS_READ_ONLY
                                    : parameter.isWriteOnly                  ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                                    : parameter.kind == ParameterKind::Image ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                                                             : CL_KERNEL_ARG_ACCESS_NONE));
    }
}

cl_ulong localMemoryOf(const _cl_kernel& kernel)
{
    const ProgramVariables& variables = kernel.program->variables();
    cl_ulong total = 0;
    for (const llvm::GlobalVariable* variable : findReach(*kernel.source).variables)
        if (const Allocation& allocation = variables.allocations()[variables.allocationOf(*variable)];
            allocation.space == AddressSpace::Local)
            total += allocation.size;
    return total;
}

cl_int getGroupInfo(cl_kernel kernel, cl_device_id /*device*/, cl_kernel_work_group_info name, std::size_t room,
                    void* to, std::size_t* size)
{
    const Query query{room, to, size};
    std::array<std::size_t, 3> required{};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return query.answer(kernel->program->setting(groupLimitOption, simulatorDevice().maxWorkGroupSize));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return query.answer(std::size_t(kernel->program->subGroupSizeOf(*kernel->source)));
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return query.answer(localMemoryOf(*kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        std::ranges::copy(attributeOf(*kernel->source, "reqd_work_group_size"), required.begin());
        return query.answer(required);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int setArgument(cl_kernel kernel, cl_uint position, std::size_t size, const void* value)
{
    const KernelParameter& parameter = kernel->parameters[position];
    GivenArgument& argument = kernel->arguments[position] = {};
    const auto keep = [&argument](const void* bytes, std::size_t count) {
        argument.value.assign(static_cast<const std::byte*>(bytes), static_cast<const std::byte*>(bytes) + count);
    };
    switch (parameter.kind) {
    case ParameterKind::Local:
        argument.localSize = size;
        break;
    case ParameterKind::Buffer:
    case ParameterKind::Image:
        argument.memory = *static_cast<const cl_mem*>(value);
        break;
    case ParameterKind::Sampler: {
        const std::uint64_t bits = (*static_cast<const cl_sampler*>(value))->sampler.bits();
        keep(&bits, sizeof bits);
        break;
    }
    case ParameterKind::Value:
        keep(value, size);
    }
    return CL_SUCCESS;
}

cl_int enqueueKernel(cl_command_queue /*queue*/, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                     const std::size_t* global, const std::size_t* local, cl_uint /*waitCount*/,
                     const cl_event* /*waits*/, cl_event* event)
{
    TracedLaunch range{.kernel = kernel->source->getName().str(), .dimensions = dimensions};
    std::copy_n(global, dimensions, range.global.begin());
    std::copy_n(local, dimensions, range.local.begin());
    std::copy_n(offset, offset != nullptr ? dimensions : 0, range.offset.begin());
    try {
        const std::optional<cl_ulong> start =
            launchKernel(*kernel->program, *kernel->source, kernel->arguments, std::move(range));
        return start ? completeCommand(event, *start) : CL_INVALID_PROGRAM_EXECUTABLE;
    } catch (const std::exception&) { // there is no memory for a work-group, its stacks or its history
        return CL_OUT_OF_HOST_MEMORY;
    }
}

} // namespace

void addKernelCalls(cl_icd_dispatch& table)
{
    table.clCreateKernel = createKernel;
    table.clRetainKernel = retainObject;
    table.clReleaseKernel = releaseObject;
    table.clGetKernelInfo = getKernelInfo;
    table.clGetKernelArgInfo = getParameterInfo;
    table.clGetKernelWorkGroupInfo = getGroupInfo;
    table.clSetKernelArg = setArgument;
    table.clEnqueueNDRangeKernel = enqueueKernel;
}

} // namespace clyde::sim
