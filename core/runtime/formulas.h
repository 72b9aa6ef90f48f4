#pragma once

#include "plan/formula_source.h"
#include "runtime/run_context.h"

namespace clyde {

/// A formula's kernel, ready to write `count` elements of `output`.
class FormulaLaunch {
public:
    static Result<FormulaLaunch> prepare(const RunContext& run, const Formula& formula, FormulaKernel kernel,
                                         const Bytes& output, std::uint64_t count);

    /// `inputOf` gives the memory of one of Plan::buffers. `counters` replace those that the kernel was made with.
    Result<> compute(const std::function<Result<cl::Memory>(std::size_t)>& inputOf, const Counters* counters = nullptr);
    /// Host memory as an input. It may be the output too.
    cl::Memory lend(const Bytes& input) const;
    const Bytes& output() const { return m_output; }

private:
    FormulaLaunch(const RunContext& run, Formula formula, FormulaKernel kernel, Bytes output, std::uint64_t count);

    const RunContext* m_run;
    Formula m_formula;
    FormulaKernel m_kernel;
    std::shared_ptr<CompiledProgram> m_program;
    std::uint64_t m_count;
    Bytes m_output;
    std::vector<cl_long> m_faults;
    cl::Buffer m_outputBuffer;
    cl::Buffer m_faultBuffer;
};

/// Computes `count` elements of `output` from host memory. `contents` has that of each of Plan::buffers.
Result<> computeFormula(const RunContext& run, const Formula& formula, const FormulaKernel& kernel,
                        const std::vector<Bytes>& contents, const Bytes& output, std::uint64_t count);

} // namespace clyde
