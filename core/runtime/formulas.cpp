#include "runtime/formulas.h"

#include "base/checked.h"
#include "base/units.h"
#include "diagnostics/diagnose_build.h"

namespace clyde {
namespace {

Error explainFailedFormula(const Formula& formula, const FormulaKernel& kernel, const BuildAnswer& answer)
{
    const Diagnostics diagnostics = diagnoseBuild(answer.logs.back().text, kernel.program.source, true);
    const Diagnostic& first = *std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    return {fmt::format("in the formula '{}': {}", formula.text, first.message), formula.location,
            "A formula is an OpenCL C expression for element i. It sees params, defines and buffers, but not the "
            "functions or macros of the kernel's source."};
}

} // namespace

Result<> computeFormula(const RunContext& run, const Formula& formula, const FormulaKernel& kernel,
                        const std::vector<Bytes>& contents, const Bytes& output, std::uint64_t count)
{
    run.notify(Progress{.phase = Progress::Phase::Formula, .formula = formula.location});
    const auto program = run.programs.get(kernel.program);
    if (program->answer.failed())
        return tl::unexpected(explainFailedFormula(formula, kernel, program->answer));

    const auto lend = [&run](void* memory, std::size_t size) {
        return cl::Buffer(run.device.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, memory);
    };
    std::vector<cl_long> faults(kernel.inputs.size() + 1);
    const cl::Buffer outputBuffer = lend(output.data(), output.size());
    const cl::Buffer faultBuffer = lend(faults.data(), faults.size() * sizeof(cl_long));
    std::vector<cl::Buffer> inputBuffers;

    cl::Kernel& launched = program->kernels.at(FormulaKernel::name);
    cl_uint position = 0;
    launched.setArg(position++, outputBuffer);
    launched.setArg(position++, cl_long(count));
    launched.setArg(position++, faultBuffer);
    for (const std::size_t input : kernel.inputs) {
        const Bytes& bytes = contents[input];
        inputBuffers.push_back(bytes.data() == output.data() ? outputBuffer : lend(bytes.data(), bytes.size()));
        launched.setArg(position++, inputBuffers.back());
        launched.setArg(position++, cl_long(run.plan.buffers[input].contents.count()));
    }
    for (const std::vector<std::byte>& value : kernel.params)
        launched.setArg(position++, value.size(), value.data());

    // One local size for all counts, since some drivers generate code for each.
    const std::uint64_t local = std::min<std::uint64_t>(1024, program->answer.kernels.front().maxWorkGroupSize);
    const cl::CommandQueue& queue = run.device.queue;
    queue.enqueueNDRangeKernel(launched, cl::NullRange, roundUp(count, local), local);
    queue.enqueueReadBuffer(faultBuffer, CL_TRUE, 0, faults.size() * sizeof(cl_long), faults.data());
    queue.enqueueReadBuffer(outputBuffer, CL_TRUE, 0, output.size(), output.data());

    for (std::size_t slot = 0; slot < kernel.inputs.size(); ++slot) {
        const BufferPlan& input = run.plan.buffers[kernel.inputs[slot]];
        if (faults[slot] != 0)
            return failAt(formula.location, "the formula '{}' reads {}[{}], but '{}' has {}", formula.text, input.name,
                          faults[slot], input.name, formatCount(input.contents.count(), "element"));
    }
    return {};
}

} // namespace clyde
