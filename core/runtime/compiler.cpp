#include "runtime/compiler.h"

#include "device/quirks.h"
#include "device/vendor_options.h"
#include "diagnostics/opencl_errors.h"
#include "runtime/build_options.h"
#include "runtime/kernel_signature.h"
#include "runtime/pocl_generation.h"
#include "runtime/staged_headers.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

/// Throws unless `code` is success or a fault of the program, which is then in the log.
BuildLog logAfter(const char* call, cl_int code, const cl::Program& program, const OpenDevice& device)
{
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_COMPILER_NOT_AVAILABLE || code == CL_LINKER_NOT_AVAILABLE)
        throw cl::Error(code, call);
    BuildLog log{.failed = code != CL_SUCCESS};
    if (program() != nullptr)
        log.text = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle);
    if (log.failed && log.text.find_first_not_of(" \r\n") == std::string::npos)
        log.text = "error: " + explainOpenClError(call, code).message + '\n';
    return log;
}

BuildLog buildWith(const cl::Program& program, const std::string& options, const OpenDevice& device)
{
    const cl_int code = clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr);
    return logAfter("clBuildProgram", code, program, device);
}

void compileApartAndLink(CompiledProgram& result, const OpenDevice& device, const ProgramSource& source,
                         const std::string& options)
{
    std::vector<cl::Program> units;
    std::vector<cl_program> handles;
    for (std::size_t index = 0; index < source.sources.size(); ++index) {
        const cl::Program& unit =
            units.emplace_back(device.context, preambleOf(source) + source.sources[index].text + '\n');
        handles.push_back(unit());
        const cl_int code =
            clCompileProgram(unit(), 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
        result.answer.logs.push_back(logAfter("clCompileProgram", code, unit, device));
        result.answer.logs.back().source = index;
    }
    if (result.answer.failed())
        return;
    const bool buildsLibrary = quirks::needsBuildAfterLink(source.options, device.info);
    const std::string linking = linkOptions(source, device.info) + (buildsLibrary ? " -create-library" : "");
    cl_int code = CL_SUCCESS;
    result.program = cl::Program(clLinkProgram(device.context(), 0, nullptr, linking.c_str(), cl_uint(handles.size()),
                                               handles.data(), nullptr, nullptr, &code));
    result.answer.logs.push_back(logAfter("clLinkProgram", code, result.program, device));
    if (buildsLibrary && !result.answer.failed())
        result.answer.logs.push_back(buildWith(result.program, options, device));
}

void compileSources(CompiledProgram& result, const OpenDevice& device, const ProgramPlan& plan)
{
    const StagedHeaders headers(plan.source);
    for (const std::string& option : plan.simulatorOptions)
        result.options += option + ' ';
    result.options += compileOptions(plan.source, device.info) + headers.includeOptions();
    if (plan.kind == ProgramPlan::Kind::Linked) {
        compileApartAndLink(result, device, plan.source, result.options);
    } else {
        result.program = cl::Program(device.context, preambleOf(plan.source) + plan.source.joinedText());
        result.answer.logs.push_back(buildWith(result.program, result.options, device));
    }
    for (BuildLog& log : result.answer.logs) {
        log.text = withRealPaths(std::move(log.text), plan.source.includeFolders);
        if (quirks::logIgnoresLineDirectives(device.info))
            log.text = withoutPreambleLines(log.text, plan.source);
    }
}

cl_program createFromSpirv(const OpenDevice& device, const std::string& module, cl_int& code)
{
    if (device.info.version >= 210)
        return clCreateProgramWithIL(device.context(), module.data(), module.size(), &code);
    const auto create = reinterpret_cast<clCreateProgramWithILKHR_fn>(clGetExtensionFunctionAddressForPlatform(
        cl::Platform(device.handle.getInfo<CL_DEVICE_PLATFORM>())(), "clCreateProgramWithILKHR"));
    code = CL_INVALID_OPERATION;
    return create == nullptr ? nullptr : create(device.context(), module.data(), module.size(), &code);
}

void loadModule(CompiledProgram& result, const OpenDevice& device, const ProgramPlan& plan)
{
    const std::string& module = plan.module.text;
    cl_device_id id = device.handle();
    cl_int code = CL_SUCCESS;
    const char* call = "clCreateProgramWithIL";
    if (plan.kind == ProgramPlan::Kind::Spirv) {
        result.program = cl::Program(createFromSpirv(device, module, code));
    } else if (plan.kind == ProgramPlan::Kind::Binary) {
        call = "clCreateProgramWithBinary";
        const std::size_t size = module.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(module.data());
        result.program =
            cl::Program(clCreateProgramWithBinary(device.context(), 1, &id, &size, &bytes, nullptr, &code));
    } else {
        call = "clCreateProgramWithBuiltInKernels";
        const std::string names = fmt::format("{}", fmt::join(plan.builtinKernels, ";"));
        result.program = cl::Program(clCreateProgramWithBuiltInKernels(device.context(), 1, &id, names.c_str(), &code));
    }
    if (code != CL_SUCCESS) {
        result.answer.logs.push_back(logAfter(call, code, {}, device));
        return;
    }
    result.options = fmt::format("{}", fmt::join(optionsForDevice(plan.source, device.info), " "));
    BuildLog log = buildWith(result.program, result.options, device);
    // The specification has built-in kernels ready as they are; PoCL wants them built, and others refuse that.
    if (plan.kind == ProgramPlan::Kind::Builtin) {
        std::size_t count = 0;
        const bool isReady =
            clGetProgramInfo(result.program(), CL_PROGRAM_NUM_KERNELS, sizeof(count), &count, nullptr) == CL_SUCCESS;
        log = {.failed = !isReady};
        if (!isReady)
            log.text = "error: the driver lists these built-in kernels, but its installation lacks their code\n";
    }
    result.answer.logs.push_back(std::move(log));
}

void createKernels(CompiledProgram& result, const OpenDevice& device)
{
    if (result.program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0)
        return;
    for (const std::string& name : splitList(result.program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';')) {
        const cl::Kernel kernel(clCreateKernel(result.program(), name.c_str(), nullptr));
        if (kernel() == nullptr) {
            result.answer.logs.push_back({.failed = true});
            return;
        }
        result.answer.kernels.push_back(describeKernel(kernel, name, device.handle));
        if (quirks::understatesGroupLimit(device.info))
            result.answer.kernels.back().maxWorkGroupSize = device.info.maxWorkGroupSize;
        result.kernels.emplace(result.answer.kernels.back().name, kernel);
    }
}

/// Drivers older than OpenCL 2.0 do not know the query.
bool reportsVariables(const cl::Program& program, const OpenDevice& device)
{
    std::size_t bytes = 0;
    clGetProgramBuildInfo(program(), device.handle(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes, &bytes,
                          nullptr);
    return bytes > 0;
}

} // namespace

CompiledProgram compileProgram(const OpenDevice& device, const ProgramPlan& plan)
{
    CompiledProgram result;
    if (plan.kind == ProgramPlan::Kind::Joined || plan.kind == ProgramPlan::Kind::Linked)
        compileSources(result, device, plan);
    else
        loadModule(result, device, plan);
    if (result.answer.failed())
        return result;
    createKernels(result, device);
    result.answer.hasVariables = reportsVariables(result.program, device);
    return result;
}

std::string binaryOf(const cl::Program& program, const DeviceInfo& device)
{
    std::optional<GenerationOnly> generation;
    if (quirks::hasTestedInternals(device))
        generation.emplace();
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    return binaries.empty() ? std::string() : std::string(binaries.front().begin(), binaries.front().end());
}

} // namespace clyde
