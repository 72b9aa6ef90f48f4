#pragma once

#include "data/array.h"
#include "data/compare.h"
#include "experiment/experiment.h"
#include "plan/program_plan.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clyde {

using Sizes = std::vector<std::uint64_t>; ///< one to three, x first

/// An image's element is its stored channels, so 0 to 255 for unorm_int8. Its shape is slowest axis first.
struct ImageFormat {
    enum class Kind { Image1d, Image1dArray, Image2d, Image2dArray, Image3d, Image1dBuffer };

    Kind kind = Kind::Image2d;
    std::uint32_t order = 0;   ///< cl_channel_order
    std::uint32_t channel = 0; ///< cl_channel_type
    std::string description;   ///< "rgba unorm_int8"
};

/// OpenCL C that gives element `i`, or one field of it.
struct Formula {
    std::string text;
    std::string field; ///< as findColumns() takes it
    SourceLocation location;
};

/// A buffer or an image.
struct BufferPlan {
    std::string name;
    SourceLocation location;
    Array contents;
    std::vector<Formula> formulas; ///< computed on the device after `contents.fills` and before `contents.edits`
    std::optional<ImageFormat> image;
    Access access = Access::ReadWrite;
    bool uninitialized = false;
    bool isCompared = true; ///< between variants, and between tuned configurations
};

struct NullArgument {};

struct BufferArgument {
    std::size_t buffer = 0; ///< index into Plan::buffers: a name, which `swap` may point at other memory
    bool mayWrite = true;
};

/// A column of a by-value argument that depends on a counter.
struct VaryingColumn {
    Column column;
    Expression value;
};

struct ValueArgument {
    std::vector<std::uint8_t> bytes;
    std::vector<VaryingColumn> varying;
};

struct LocalArgument {
    Expression count;
    std::uint64_t elementSize = 1;
};

struct SamplerArgument {
    bool normalized = false;
    std::uint32_t addressing = 0; ///< cl_addressing_mode
    std::uint32_t filter = 0;     ///< cl_filter_mode
};

using Argument = std::variant<NullArgument, BufferArgument, ValueArgument, LocalArgument, SamplerArgument>;

/// The local size that a device's driver takes for a global size.
struct DriverChoice {
    Sizes global;
    Sizes local;
};

/// A step that launches a kernel. Expressions see Plan::scope and the counters.
struct KernelStep {
    std::string kernel;
    SourceLocation location;
    std::vector<Expression> global;
    std::vector<Expression> local; ///< empty for the driver's choice
    std::vector<Expression> offset;
    std::vector<Argument> arguments; ///< by position
    bool timed = true;
    std::vector<DriverChoice> driverChoices; ///< what stands for an empty `local`, once settleLocalSizes() has asked
    Counters firstCounters;                  ///< at its first launch
};

/// The order of launches: a kernel step or a group, repeated.
struct Sequence {
    std::optional<std::size_t> step; ///< index into Plan::steps; absent for a group
    std::vector<Sequence> group;
    std::uint64_t repeat = 1;      ///< passes each time that it starts; with `passEnds`, the most
    std::vector<std::size_t> swap; ///< none or two indices into Plan::buffers, exchanged after each pass
    bool setsIteration = false;    ///< it has `repeat`, so its passes are the `iteration` of the steps inside
    std::string counter;
    std::optional<Expression> varyingRepeat; ///< where the counters around it decide
    std::optional<Formula> until;
    /// Where `until` or `varyingRepeat` have a say: the passes of the whole run up to the end of each start.
    std::vector<std::uint64_t> passEnds;
    std::vector<std::uint64_t> passesRun; ///< of the starts with `until` that a run has seen end
    std::uint64_t timesUsedUp = 0;        ///< those of them in which `until` never held
    bool isOpen = false;                  ///< it has other starts, which count as if `until` never held
};

struct EqualsBuffer {
    std::size_t buffer = 0;
};

struct ExpectedSum {
    Number sum;
};

/// What `holds` says of each element.
struct Property {
    Formula formula;
};

struct CheckPlan {
    std::size_t buffer = 0;
    SourceLocation location;
    std::string field; ///< as findColumns() takes it; "" checks whole elements
    /// An Array has the buffer's type and shape.
    std::variant<Array, Formula, EqualsBuffer, ExpectedSum, Property> expected;
    std::optional<Tolerance> tolerance; ///< absent for the default, which follows the expected values
    std::vector<std::size_t> mayChange; ///< buffers that a reference is meant to read as the tested steps leave them
    bool isComputed = false;            ///< nobody wrote the expected values down, so all NaN would prove nothing
    bool isOutput = false;              ///< it is for the steps to bring the buffer to the expected values
    std::string otherRun;               ///< names the run that left the expected values, where they are no check's

    /// Whether it has a value for each element.
    bool comparesElements() const
    {
        return !std::holds_alternative<ExpectedSum>(expected) && !std::holds_alternative<Property>(expected);
    }
};

/// An experiment made concrete for one device and one build, and validated. It never changes.
struct Plan {
    ProgramPlan program;
    Scope scope;  ///< params, numeric defines, device limits and the source's names
    Scope params; ///< params alone
    bool outOfOrder = false;
    std::vector<BufferPlan> buffers; ///< in the experiment's order
    std::vector<KernelStep> steps;   ///< in the experiment's order, groups flattened
    Sequence sequence;
    std::vector<CheckPlan> checks;
    std::optional<double> flops; ///< per run
    std::optional<double> bytes;
    /// The program has program-scope variables, so buffers are not all that a launch leaves for the next.
    bool hasVariables = false;
};

} // namespace clyde
