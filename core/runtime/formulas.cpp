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

cl::Buffer lendTo(const OpenDevice& device, std::span<std::byte> memory)
{
    return {device.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, memory.size(), memory.data()};
}

} // namespace

FormulaLaunch::FormulaLaunch(const RunContext& run, Formula formula, FormulaKernel kernel, Bytes output,
                             std::uint64_t count)
    : m_run(&run), m_formula(std::move(formula)), m_kernel(std::move(kernel)),
      m_program(run.programs.get(m_kernel.program)), m_count(count), m_output(std::move(output)),
      m_faults(m_kernel.inputs.size() + 1), m_outputBuffer(lendTo(run.device, m_output.span())),
      m_faultBuffer(lendTo(run.device, std::as_writable_bytes(std::span(m_faults))))
{
}

Result<FormulaLaunch> FormulaLaunch::prepare(const RunContext& run, const Formula& formula, FormulaKernel kernel,
                                             const Bytes& output, std::uint64_t count)
{
    run.notify(Progress{.phase = Progress::Phase::Formula, .formula = formula.location});
    FormulaLaunch launch(run, formula, std::move(kernel), output, count);
    if (launch.m_program->answer.failed())
        return tl::unexpected(explainFailedFormula(formula, launch.m_kernel, launch.m_program->answer));
    return launch;
}

cl::Memory FormulaLaunch::lend(const Bytes& input) const
{
    return input.data() == m_output.data() ? m_outputBuffer : lendTo(m_run->device, input.span());
}

Result<> FormulaLaunch::compute(const std::function<Result<cl::Memory>(std::size_t)>& inputOf, const Counters* counters)
{
    const std::vector<BufferPlan>& buffers = m_run->plan.buffers;
    std::vector<cl::Memory> inputs;
    cl::Kernel& launched = m_program->kernels.at(FormulaKernel::name);
    cl_uint position = 0;
    launched.setArg(position++, m_outputBuffer);
    launched.setArg(position++, cl_long(m_count));
    launched.setArg(position++, m_faultBuffer);
    for (const std::size_t input : m_kernel.inputs) {
        launched.setArg(position++, inputs.emplace_back(CLYDE_TRY(inputOf(input))));
        launched.setArg(position++, cl_long(buffers[input].contents.count()));
    }
    for (const FormulaKernel::Param& param : m_kernel.params) {
        if (const std::optional<std::uint64_t> pass = counters ? counters->find(param.name) : std::nullopt)
            launched.setArg(position++, cl_long(*pass));
        else
            launched.setArg(position++, param.value.size(), param.value.data());
    }

    // One local size for all counts of elements, since some drivers generate code for each.
    const std::uint64_t local =
        counters ? 1 : std::min<std::uint64_t>(1024, m_program->answer.kernels.front().maxWorkGroupSize);
    const cl::CommandQueue& queue = m_run->device.queue;
    queue.enqueueNDRangeKernel(launched, cl::NullRange, roundUp(m_count, local), local);
    queue.enqueueReadBuffer(m_faultBuffer, CL_FALSE, 0, m_faults.size() * sizeof(cl_long), m_faults.data());
    queue.enqueueReadBuffer(m_outputBuffer, CL_TRUE, 0, m_output.size(), m_output.data());

    for (std::size_t slot = 0; slot < m_kernel.inputs.size(); ++slot) {
        const BufferPlan& input = buffers[m_kernel.inputs[slot]];
        if (m_faults[slot] != 0)
            return failAt(m_formula.location, "the formula '{}' reads {}[{}], but '{}' has {}", m_formula.text,
                          input.name, m_faults[slot], input.name, formatCount(input.contents.count(), "element"));
    }
    return {};
}

Result<> computeFormula(const RunContext& run, const Formula& formula, const FormulaKernel& kernel,
                        const std::vector<Bytes>& contents, const Bytes& output, std::uint64_t count)
{
    FormulaLaunch launch = CLYDE_TRY(FormulaLaunch::prepare(run, formula, kernel, output, count));
    return launch.compute([&](std::size_t input) { return launch.lend(contents[input]); });
}

} // namespace clyde
