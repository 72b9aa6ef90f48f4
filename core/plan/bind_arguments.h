#pragma once

#include "experiment/keys.h"
#include "plan/loops.h"
#include "plan/planning_context.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace clyde {

/// A kernel's arguments by position, and where the experiment gives each.
struct BoundArguments {
    std::vector<Argument> arguments;
    std::vector<SourceLocation> locations;
};

/// What `args` gives for the parameter of this position and name, or null.
const Value* givenArgument(const StepSpec& step, std::size_t position, std::string_view name);

/// Binds the step's arguments to the kernel's parameters, for all passes of `loops`. Notes each mistake in `context`.
std::optional<BoundArguments> bindArguments(const StepSpec& step, const KernelInfo& kernel, const LoopNest& loops,
                                            PlanningContext& context);

/// One parameter, and the value that the experiment gives it.
struct Binding {
    const ParameterInfo& parameter; ///< has no type where the driver keeps no argument info
    std::string label;              ///< "parameter 'x'", "argument 2"
    const Value& value;
    const LoopNest& loops;
    PlanningContext& context;

    bool isUntyped() const { return parameter.type.empty(); }
};

/// A buffer, an image or a null pointer.
Result<Argument> bindMemory(const Binding& binding);

/// Refuses a table that has other keys.
Result<> checkKeys(const Value& table, Table kind);
/// The string or boolean of a key in an argument's table, if it is there.
Result<std::optional<Word>> wordIn(const Value& table, std::string_view key);
Result<bool> flagIn(const Value& table, std::string_view key);

} // namespace clyde
