#include "diagnostics/opencl_errors.h"

#include <algorithm>

namespace clyde {
namespace {

struct ErrorCode {
    int code;
    std::string_view name;
    std::string_view meaning;
    std::string_view help;
};

/// What a code means for the calls whose names start with `call`.
struct CallMeaning {
    int code;
    std::string_view call;
    std::string_view meaning;
    std::string_view help;
};

constexpr std::string_view lostObject =
    "An earlier fault may have damaged the driver's state. Run again; if it recurs, try another device.";
constexpr std::string_view useLessMemory = "Make the buffers smaller, or close other programs that use the device.";
constexpr std::string_view readTheLog = "The build log has the compiler's messages.";
constexpr std::string_view checkOptions = "Check the spelling of each option; one vendor's options fail on another.";
constexpr std::string_view likelyBadAccess =
    "The usual cause is an index outside a buffer or a local array. A GPU that drives a display also ends kernels "
    "that run for more than a few seconds.";
constexpr std::string_view usePortableFormat = "Order rgba with unorm_int8 or float works on every device with images.";

constexpr ErrorCode errorCodes[] = {
    {-1, "DEVICE_NOT_FOUND", "the driver has no device of that kind", "`clyde devices` lists those that exist."},
    {-2, "DEVICE_NOT_AVAILABLE", "the device is not available", "Another program may hold it exclusively."},
    {-3, "COMPILER_NOT_AVAILABLE", "the device has no compiler",
     "Compile with the vendor's tools, and load the result with `binary`."},
    {-4, "MEM_OBJECT_ALLOCATION_FAILURE", "the device has too little free memory", useLessMemory},
    {-5, "OUT_OF_RESOURCES", "the device ran out of resources", useLessMemory},
    {-6, "OUT_OF_HOST_MEMORY", "the driver ran out of main memory", useLessMemory},
    {-7, "PROFILING_INFO_NOT_AVAILABLE", "the driver has no times for the command",
     "Only a command that completed has times."},
    {-8, "MEM_COPY_OVERLAP", "the source and the destination of a copy overlap", "Copy through a second buffer."},
    {-9, "IMAGE_FORMAT_MISMATCH", "the two images have different formats", "Give both the same order and channel."},
    {-10, "IMAGE_FORMAT_NOT_SUPPORTED", "the device does not support the image's format", usePortableFormat},
    {-11, "BUILD_PROGRAM_FAILURE", "the program did not build", readTheLog},
    {-12, "MAP_FAILURE", "the buffer could not be mapped into main memory", useLessMemory},
    {-13, "MISALIGNED_SUB_BUFFER_OFFSET", "a sub-buffer starts at an offset that the device cannot address",
     "The offset must be a multiple of the device's base address alignment."},
    {-14, "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "an earlier command failed on the device", likelyBadAccess},
    {-15, "COMPILE_PROGRAM_FAILURE", "a source did not compile", readTheLog},
    {-16, "LINKER_NOT_AVAILABLE", "the device has no linker", "Remove `link = true`, so that the sources are joined."},
    {-17, "LINK_PROGRAM_FAILURE", "the sources did not link", "Each function needs exactly one definition among them."},
    {-18, "DEVICE_PARTITION_FAILED", "the device could not be divided", "Ask for fewer sub-devices."},
    {-19, "KERNEL_ARG_INFO_NOT_AVAILABLE", "the driver kept no names or types for the kernel's parameters",
     "Give `args` as a list, by position."},
    {-30, "INVALID_VALUE", "the driver refused one of the call's values", "The device may lack the feature asked for."},
    {-31, "INVALID_DEVICE_TYPE", "the driver does not know that kind of device", "Ask for cpu, gpu or accelerator."},
    {-32, "INVALID_PLATFORM", "the driver does not recognise its own platform",
     "Reinstall the driver, or restart after an update."},
    {-33, "INVALID_DEVICE", "the device is gone, or belongs to another context", lostObject},
    {-34, "INVALID_CONTEXT", "the context is no longer valid", lostObject},
    {-35, "INVALID_QUEUE_PROPERTIES", "the device does not support that kind of queue", "Use `queue = \"in-order\"`."},
    {-36, "INVALID_COMMAND_QUEUE", "the queue is no longer valid, as happens after a kernel faults", likelyBadAccess},
    {-37, "INVALID_HOST_PTR", "the host pointer does not agree with the memory flags", lostObject},
    {-38, "INVALID_MEM_OBJECT", "a buffer or image is not valid", lostObject},
    {-39, "INVALID_IMAGE_FORMAT_DESCRIPTOR", "the image's order and channel do not go together", usePortableFormat},
    {-40, "INVALID_IMAGE_SIZE", "the image is empty, or larger than the device allows",
     "The device's properties list its largest images."},
    {-41, "INVALID_SAMPLER", "the sampler is not valid", "A sampler_t parameter needs a sampler as its value."},
    {-42, "INVALID_BINARY", "the program binary is not one for this device",
     "A binary fits one device and driver version. Build it again from source."},
    {-43, "INVALID_BUILD_OPTIONS", "the driver refused the build options", checkOptions},
    {-44, "INVALID_PROGRAM", "the program is not valid", lostObject},
    {-45, "INVALID_PROGRAM_EXECUTABLE", "the program has no code for this device", readTheLog},
    {-46, "INVALID_KERNEL_NAME", "the program has no kernel of that name",
     "Check the spelling, that the function is marked `kernel`, and that no #if hides it."},
    {-47, "INVALID_KERNEL_DEFINITION", "the kernel's parameters differ between devices",
     "Build for one device at a time."},
    {-48, "INVALID_KERNEL", "the kernel is not valid", lostObject},
    {-49, "INVALID_ARG_INDEX", "the kernel has fewer parameters than it was given arguments",
     "Remove the extra arguments."},
    {-50, "INVALID_ARG_VALUE", "an argument is of the wrong kind for its parameter",
     "A local pointer takes only a size, a global one a buffer, and an image's access must fit its qualifier."},
    {-51, "INVALID_ARG_SIZE", "an argument's size differs from its parameter's",
     "Check its type: a 3-vector takes the room of four, and a local size cannot be 0."},
    {-52, "INVALID_KERNEL_ARGS", "a parameter of the kernel has no argument", "Give every parameter a value."},
    {-53, "INVALID_WORK_DIMENSION", "the launch has too few or too many dimensions", "Give one to three global sizes."},
    {-54, "INVALID_WORK_GROUP_SIZE", "the kernel cannot run with that local size",
     "It must divide the global size, stay within the kernel's largest work-group, and equal any "
     "reqd_work_group_size."},
    {-55, "INVALID_WORK_ITEM_SIZE", "the local size is too large in one dimension",
     "The device's properties list the limit for each."},
    {-56, "INVALID_GLOBAL_OFFSET", "the offset plus the global size is beyond what the device can count",
     "Use a smaller offset."},
    {-57, "INVALID_EVENT_WAIT_LIST", "a command waits for one that is not valid", lostObject},
    {-58, "INVALID_EVENT", "an event is not valid", lostObject},
    {-59, "INVALID_OPERATION", "the device does not allow that operation here",
     "It may lack the feature; its properties list what it has."},
    {-60, "INVALID_GL_OBJECT", "the OpenGL object cannot be shared", "It must exist and have storage."},
    {-61, "INVALID_BUFFER_SIZE", "the buffer is empty, or larger than the device's largest allocation",
     "Make it smaller, or split it into several buffers."},
    {-62, "INVALID_MIP_LEVEL", "the texture has no such mipmap level", "Use level 0."},
    {-63, "INVALID_GLOBAL_WORK_SIZE", "a global size is 0, or beyond what the device can count",
     "Check each global size."},
    {-64, "INVALID_PROPERTY", "the driver does not know a property that it was given",
     "It may need a newer version of OpenCL."},
    {-65, "INVALID_IMAGE_DESCRIPTOR", "the image's shape does not fit its kind",
     "A 2D image has a height and a width; a 3D one also a depth."},
    {-66, "INVALID_COMPILER_OPTIONS", "the compiler refused its options", checkOptions},
    {-67, "INVALID_LINKER_OPTIONS", "the linker refused its options",
     "It takes only the mathematics and library options."},
    {-68, "INVALID_DEVICE_PARTITION_COUNT", "the device has too few compute units for that division", "Ask for fewer."},
    {-69, "INVALID_PIPE_SIZE", "the pipe is empty, or its packets are too large", "Use smaller packets."},
    {-70, "INVALID_DEVICE_QUEUE", "a queue_t parameter needs a queue on the device",
     "Enqueue from the host instead, as steps."},
    {-71, "INVALID_SPEC_ID", "the SPIR-V module has no such specialisation constant", "Check the constant's id."},
    {-72, "MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than the kernel declares that it may be",
     "Make it smaller."},
    {-1000, "INVALID_GL_SHAREGROUP_REFERENCE_KHR", "the OpenGL context cannot be shared",
     "Both must be on one device."},
    {-1001, "PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed",
     "Install your GPU's driver, or pocl-opencl-icd for the CPU."},
    {-1057, "DEVICE_PARTITION_FAILED_EXT", "the device could not be divided", "Ask for fewer sub-devices."},
    {-1058, "INVALID_PARTITION_COUNT_EXT", "the device has too few compute units for that division", "Ask for fewer."},
    {-1059, "INVALID_PARTITION_NAME_EXT", "the device has no such compute unit", "Check the units' numbers."},
    {-1108, "COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM", "the kernel ended itself with a failure",
     "Look for arm_terminate_kernel."},
    {-1121, "CONTEXT_TERMINATED_KHR", "the context was ended while the command ran", lostObject},
    {-1138, "INVALID_COMMAND_BUFFER_KHR", "the command buffer is not valid", lostObject},
    {-1139, "INVALID_SYNC_POINT_WAIT_LIST_KHR", "a recorded command waits for one that is not valid", lostObject},
    {-1140, "INCOMPATIBLE_COMMAND_QUEUE_KHR", "the command buffer was recorded for another kind of queue", lostObject},
    {-1141, "INVALID_MUTABLE_COMMAND_KHR", "the recorded command cannot be changed", lostObject},
    {-1142, "INVALID_SEMAPHORE_KHR", "the semaphore is not valid", lostObject},
    {-9999, "", "the kernel read or wrote memory that is not its own", likelyBadAccess},
};

constexpr std::string_view kernelFaulted = "a kernel failed while it ran";

constexpr CallMeaning callMeanings[] = {
    {-4, "clEnqueueNDRange", "the kernel's buffers do not fit in the device's memory together", useLessMemory},
    {-4, "clCreate", "the device has no room for another buffer or image of that size", useLessMemory},
    {-5, "clEnqueueNDRange", "a work-group needs more local memory or registers than the device has",
     "Use a smaller local size, smaller local arrays or fewer private variables."},
    {-5, "clFinish", kernelFaulted, likelyBadAccess},
    {-5, "clWaitForEvents", kernelFaulted, likelyBadAccess},
    {-5, "clGetEvent", kernelFaulted, likelyBadAccess},
    {-5, "clEnqueueRead", "a kernel before this download failed", likelyBadAccess},
    {-5, "clEnqueueMap", "a kernel before this download failed", likelyBadAccess},
    {-5, "clBuildProgram", "the kernel needs more registers or local memory than the device has",
     "Use smaller arrays, or unroll less."},
    {-6, "clBuildProgram", "the compiler ran out of memory", "Unroll less, or split the program."},
    {-6, "clCreateContext", "the driver could not start on the device",
     "Its memory may be full, or you may lack permission to open it."},
    {-10, "clEnqueueNDRange", "the kernel cannot use an image of that format on this device", usePortableFormat},
    {-13, "clEnqueueNDRange", "an argument is a sub-buffer at an offset that this device cannot address",
     "The offset must be a multiple of the device's base address alignment."},
    {-30, "clCreateSubBuffer", "the sub-buffer reaches outside its buffer, or asks for more access",
     "Check its offset and size."},
    {-30, "clCreateBuffer", "the buffer's flags contradict each other", "Check its `access`."},
    {-30, "clCreateImage", "the driver refused the image's flags or shape", "Check its `access` and `shape`."},
    {-30, "clCreateSampler", "the sampler's settings do not go together",
     "Repeating addresses need normalized coordinates."},
    {-30, "clCreateCommandQueue", "the driver does not know that kind of queue", "Use `queue = \"in-order\"`."},
    {-30, "clCreateProgramWithBuiltInKernels", "the device has no built-in kernel of that name",
     "Its properties list those that it has."},
    {-30, "clCreateProgramWithIL", "the file is not a SPIR-V module that the driver can read",
     "It must be for OpenCL, not Vulkan."},
    {-30, "clCreateProgram", "the program is empty", "Check that its files have contents."},
    {-30, "clEnqueue", "the range to transfer reaches outside the buffer or image", "Check its size."},
    {-30, "clGet", "the driver does not answer that question", "It may need a newer version of OpenCL."},
    {-38, "clSetKernelArg", "the parameter takes a buffer or image, and its argument is of another kind",
     "Bind a buffer to a pointer, and an image of the same dimensions to an image."},
    {-40, "clEnqueueNDRange", "an image argument is larger than this device allows",
     "The device's properties list its largest images."},
    {-42, "clBuildProgram", "the driver could not turn the program into code for this device",
     "If it came from a binary, build that again. From source, look for a function that is never defined."},
    {-45, "clCreateKernel", "the program built, but the driver could not make a kernel from it",
     "Look for a function that is declared and never defined."},
    {-46, "clCreateKernelsInProgram", "the driver could not make one of the program's kernels",
     "Look for a function that is declared and never defined."},
    {-59, "clCreateImage", "the device has no images", "Use a buffer, or another device."},
    {-59, "clCreateSampler", "the device has no images, and so no samplers", "Use a buffer, or another device."},
    {-59, "clCreateProgramWithIL", "the device cannot load SPIR-V", "Build from source, or use another device."},
    {-59, "clLinkProgram", "a part of the program was not compiled for this device", readTheLog},
    {-59, "clBuildProgram", "the program cannot be built in its present state",
     "A program of built-in kernels takes no options and no build."},
    {-59, "clEnqueueNDRange", "the kernel uses a feature that the device lacks", "Its properties list what it has."},
};

} // namespace

Error explainOpenClError(std::string_view call, int code)
{
    const auto* known = std::ranges::find(errorCodes, code, &ErrorCode::code);
    if (known == std::end(errorCodes))
        return {fmt::format("the driver failed for a reason of its own ({} returned {})", call, code),
                {},
                "Core OpenCL does not define this code. The vendor's documentation may; another device may work."};

    const auto* special = std::ranges::find_if(callMeanings, [&](const CallMeaning& meaning) {
        return meaning.code == code && call.starts_with(meaning.call);
    });
    const bool general = special == std::end(callMeanings);
    const std::string name = known->name.empty() ? std::to_string(code) : fmt::format("CL_{}", known->name);
    return {fmt::format("{} ({} returned {})", general ? known->meaning : special->meaning, call, name),
            {},
            std::string(general ? known->help : special->help)};
}

} // namespace clyde
