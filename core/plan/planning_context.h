#pragma once

// What the parts of makePlan() share.

#include "plan/planner.h"

#include <string>
#include <vector>

namespace clyde {

struct PlanningContext {
    const BuiltProgram& program;
    Plan plan;
    Script* script = nullptr;
    Diagnostics diagnostics;
    bool isValid = true;
    std::uint64_t charactersEvaluated = 0; ///< of sizes, in all the passes that were validated

    /// Notes an error that makes the experiment invalid, and returns whether there was none.
    template <typename T>
    bool accept(const Result<T>& result)
    {
        if (!result)
            diagnostics.push_back(toDiagnostic(result.error()));
        isValid = isValid && result;
        return result.has_value();
    }

    void warn(Error warning);
    /// So much is wrong that planning the rest would only cost time.
    bool isHopeless() const { return !isValid && diagnostics.size() >= 100; }
    /// A built-in type, or one of the program's whose layout is known.
    Result<ElementType> findType(const Word& name) const;
    Result<Script*> findScript(const SourceLocation& use) const;
    /// An index into `plan.buffers`.
    Result<std::size_t> findBuffer(const Word& name) const;
};

/// Whether the two have the same scalars at the same places, whatever their names.
bool haveSameLayout(const ElementType& a, const ElementType& b);
/// "float[512, 512]"
std::string describeBuffer(const BufferPlan& buffer);

/// Sets the plan's scope and params, with the sizes of buffers that expressions ask for.
Result<> planScope(const Experiment& experiment, PlanningContext& context);
Result<BufferPlan> planBuffer(const BufferSpec& spec, const PlanningContext& context);
/// Adds the steps and their sequence to the plan.
void planSteps(const std::vector<StepSpec>& steps, PlanningContext& context);
Result<CheckPlan> planCheck(const CheckSpec& spec, const PlanningContext& context);
/// OpenCL C for elements of `type`, which the device must be able to compute.
Result<Formula> planFormula(const Value& text, const Word& field, const ElementType& type, const DeviceInfo& device);
/// OpenCL C that is true or false.
Result<Formula> planCondition(const Word& text, const DeviceInfo& device);

} // namespace clyde
