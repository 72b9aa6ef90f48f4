#include "runtime/kernel_signature.h"

#include "base/text.h"
#include "device/quirks.h"

namespace clyde {
namespace {

AddressSpace spaceOf(cl_kernel_arg_address_qualifier qualifier)
{
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return AddressSpace::Global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return AddressSpace::Constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return AddressSpace::Local;
    default:
        return AddressSpace::Private;
    }
}

/// Of "float*", and of a pointer to an array: "const __global float (*)[3]".
std::string elementTypeIn(std::string type)
{
    if (type.find('[') == std::string::npos)
        return std::string(trimmed(type.substr(0, type.rfind('*'))));
    type = ' ' + type.substr(0, type.find_first_of("(["));
    for (const char* word : {" const ", " volatile ", " __global ", " __constant ", " __local ", " __generic "})
        type = replaceAll(type, word, " ");
    return std::string(trimmed(type));
}

ParameterInfo describeParameter(const cl::Kernel& kernel, cl_uint index)
{
    std::size_t nameSize = 0;
    if (clGetKernelArgInfo(kernel(), index, CL_KERNEL_ARG_NAME, 0, nullptr, &nameSize) != CL_SUCCESS)
        return {};
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    const bool isConst = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;

    ParameterInfo parameter{.name = quirks::nameAsWritten(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
                            .type = elementTypeIn(type),
                            .space = spaceOf(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index))};
    parameter.isReadOnly = parameter.isPointer() ? isConst || parameter.space == AddressSpace::Constant
                                                 : access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.isWriteOnly = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    return parameter;
}

/// 0 where the driver has no answer, as for built-in kernels.
template <typename T>
T groupInfo(const cl::Kernel& kernel, const cl::Device& device, cl_kernel_work_group_info query)
{
    T value{};
    clGetKernelWorkGroupInfo(kernel(), device(), query, sizeof value, &value, nullptr);
    return value;
}

} // namespace

KernelInfo describeKernel(const cl::Kernel& kernel, const std::string& name, const cl::Device& device)
{
    KernelInfo info{
        .name = quirks::nameAsWritten(name),
        .maxWorkGroupSize = groupInfo<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
        .preferredGroupMultiple = groupInfo<std::size_t>(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
        .localMemSize = groupInfo<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
        .privateMemSize = groupInfo<cl_ulong>(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE),
    };
    const auto required = groupInfo<std::array<std::size_t, 3>>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] != 0)
        info.requiredLocalSize.assign(required.begin(), required.end());
    const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    for (cl_uint index = 0; index < count; ++index)
        info.parameters.push_back(describeParameter(kernel, index));
    return info;
}

} // namespace clyde
