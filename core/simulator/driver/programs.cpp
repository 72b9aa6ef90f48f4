#include "simulator/driver/programs.h"

#include "simulator/compiler/signature.h"

#include <llvm/ADT/StringExtras.h>

namespace clyde::sim {
namespace {

cl_program createProgram(cl_context /*context*/, cl_uint count, const char** texts, const std::size_t* sizes,
                         cl_int* error)
{
    auto* program = new _cl_program;
    for (cl_uint index = 0; index < count; ++index)
        program->text.append(texts[index], sizes[index]);
    return created(program, error);
}

/// No option from the runner holds a blank.
bool compileText(_cl_program& program, const char* options)
{
    llvm::SmallVector<llvm::StringRef> words;
    llvm::StringRef(options).split(words, ' ', -1, false);
    program.code = Program::compile(program.text, {words.begin(), words.end()}, program.log);
    return program.code != nullptr;
}

cl_program linkUnits(std::span<const cl_program> units, cl_int* error)
{
    std::vector<const Program*> codes;
    for (const _cl_program* unit : units)
        codes.push_back(unit->code.get());
    auto* program = new _cl_program;
    program->code = Program::link(codes, program->log);
    return created(program, error,
                   program->code && program->code->finish(program->log) ? CL_SUCCESS : CL_LINK_PROGRAM_FAILURE);
}

cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t room, void* to, std::size_t* size)
{
    std::vector<std::string> kernels;
    for (const llvm::Function& function : program->code->module())
        if (isKernel(function))
            kernels.push_back(function.getName().str());
    const Query query{room, to, size};
    switch (name) {
    case CL_PROGRAM_NUM_KERNELS:
        return query.answer(kernels.size());
    case CL_PROGRAM_KERNEL_NAMES:
        return query.answerWithText(llvm::join(kernels, ";"));
    case CL_PROGRAM_BINARY_SIZES:
        return query.answer(std::size_t(0)); // it has none
    case CL_PROGRAM_BINARIES:
        return CL_SUCCESS;
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int getBuildInfo(cl_program program, cl_device_id /*device*/, cl_program_build_info name, std::size_t room, void* to,
                    std::size_t* size)
{
    const Query query{room, to, size};
    if (name != CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)
        return name == CL_PROGRAM_BUILD_LOG ? query.answerWithText(program->log) : CL_INVALID_VALUE;
    std::size_t total = 0;
    for (const Allocation& variable : program->code->variables().allocations())
        total += variable.space == AddressSpace::Global ? variable.size : 0;
    return query.answer(total);
}

} // namespace

void addProgramCalls(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = createProgram;
    table.clRetainProgram = retainObject;
    table.clReleaseProgram = releaseObject;
    table.clBuildProgram = [](cl_program program, auto, auto, const char* options, auto, auto) -> cl_int {
        return compileText(*program, options) && program->code->finish(program->log) ? CL_SUCCESS
                                                                                     : CL_BUILD_PROGRAM_FAILURE;
    };
    table.clCompileProgram = [](cl_program program, auto, auto, const char* options, auto, auto, auto, auto,
                                auto) -> cl_int {
        return compileText(*program, options) ? CL_SUCCESS : CL_COMPILE_PROGRAM_FAILURE;
    };
    table.clLinkProgram = [](auto, auto, auto, auto, cl_uint count, const cl_program* units, auto, auto,
                             cl_int* error) {
        return linkUnits({units, count}, error);
    };
    table.clGetProgramInfo = getProgramInfo;
    table.clGetProgramBuildInfo = getBuildInfo;
}

} // namespace clyde::sim
