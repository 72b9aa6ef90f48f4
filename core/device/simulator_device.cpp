#include "device/simulator_device.h"

#include "base/units.h"
#include "device/language_options.h"
#include "device/quirks.h"

#include <fmt/ranges.h>

#include <thread>

namespace clyde {
namespace {

// clang-format off
constexpr std::array simulatedExtensions{
    "cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes", "cl_khr_depth_images",
    "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
    "cl_khr_extended_bit_ops", "cl_khr_subgroups", "cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_ballot", "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroup_clustered_reduce", "cl_khr_subgroup_rotate",
    "cl_khr_integer_dot_product", "cl_intel_subgroups", "cl_intel_subgroups_short", "cl_intel_required_subgroup_size",
    "__opencl_c_3d_image_writes", "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices", "__opencl_c_fp64",
    "__opencl_c_generic_address_space", "__opencl_c_images", "__opencl_c_int64",
    "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images", "__opencl_c_subgroups",
    "__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_work_group_collective_functions"};
// clang-format on

DeviceInfo describeSimulator()
{
    DeviceInfo device{.id = std::string(simulatorId),
                      .driverLibrary = std::string(simulatorId),
                      .name = "Simulator",
                      .platform = "Clyde",
                      .vendor = "Clyde",
                      .driverVersion = CLYDE_VERSION,
                      .version = 300,
                      .languageVersion = 300,
                      .defaultLanguageVersion = 300,
                      .extensions = {simulatedExtensions.begin(), simulatedExtensions.end()},
                      .computeUnits = std::max(std::thread::hardware_concurrency(), 1U),
                      .maxWorkGroupSize = 1024,
                      .maxWorkItemSizes = {1024, 1024, 1024},
                      .globalMemSize = 16ULL << 30,
                      .maxAllocSize = 4ULL << 30,
                      .localMemSize = 64 << 10,
                      .maxConstantBufferSize = 1 << 20,
                      .baseAddressAlignment = 128,
                      .timerResolutionNs = 1,
                      .hasImages = true,
                      .hasOutOfOrderQueues = true,
                      .hasUnevenGroups = true,
                      .maxImage2dSize = {16384, 16384},
                      .maxImage3dSize = {2048, 2048, 2048},
                      .maxImageArraySize = 2048,
                      .maxImageBufferSize = 1 << 28};
    device.properties = {
        {"Device", "Name", "CL_DEVICE_NAME", device.name},
        {"Device", "OpenCL C", "CL_DEVICE_OPENCL_C_VERSION", "1.0 to 3.0, and C++ for OpenCL"},
        {"Compute", "Compute units", "CL_DEVICE_MAX_COMPUTE_UNITS", formatCount(device.computeUnits)},
        {"Compute", "Largest work-group", "CL_DEVICE_MAX_WORK_GROUP_SIZE",
         formatCount(device.maxWorkGroupSize, "work-item")},
        {"Memory", "Global memory", "CL_DEVICE_GLOBAL_MEM_SIZE", formatBytes(device.globalMemSize)},
        {"Memory", "Largest buffer", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", formatBytes(device.maxAllocSize)},
        {"Memory", "Local memory", "CL_DEVICE_LOCAL_MEM_SIZE", formatBytes(device.localMemSize)},
        {"Memory", "Largest constant buffer", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
         formatBytes(device.maxConstantBufferSize)},
        {"Extensions", "Extensions", "CL_DEVICE_EXTENSIONS", fmt::format("{}", fmt::join(device.extensions, " "))}};
    return device;
}

} // namespace

const DeviceInfo& simulatorDevice()
{
    static const DeviceInfo device = describeSimulator();
    return device;
}

DeviceInfo simulatorLike(const DeviceInfo& device)
{
    const DeviceInfo& simulator = simulatorDevice();
    DeviceInfo blend = device;
    blend.id = simulator.id;
    blend.driverLibrary = simulator.driverLibrary;
    blend.indexInDriver = simulator.indexInDriver;
    blend.name = simulator.name;
    blend.platform = simulator.platform;
    blend.vendor = simulator.vendor;
    blend.driverVersion = simulator.driverVersion;
    blend.type = simulator.type;
    blend.addressBits = simulator.addressBits;
    return blend;
}

std::vector<std::string> simulatorOptionsFor(const ProgramSource& program, const DeviceInfo& simulator)
{
    std::vector<std::string> options = languageOptions(program.options, simulator);
    options.push_back(fmt::format("{}{}", subGroupSizeOption, simulator.subGroupSize));
    options.push_back(fmt::format("{}{}", groupLimitOption, quirks::largestGroup(simulator)));
    return options;
}

} // namespace clyde
