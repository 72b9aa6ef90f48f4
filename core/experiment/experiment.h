#pragma once

#include "diagnostics/diagnostic.h"
#include "experiment/expression.h"
#include "source/program_source.h"
#include "toml/value.h"

#include "system/files.h"
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clyde {

/// A number or an expression from the file, and where it stands.
struct Quantity {
    Expression expression;
    SourceLocation location;
};

/// Reads a number, a boolean, or a string that holds an expression.
Result<Quantity> toQuantity(const Value& value);

struct ParamSpec {
    Word name;
    Quantity value;
};

struct DefineSpec {
    Word name;
    std::variant<Quantity, std::string> value; ///< a string goes to the compiler as typed
};

/// The range of a param's slider in the window.
struct SliderSpec {
    Word param;
    Quantity min;
    Quantity max;
    std::optional<Quantity> step;
};

struct ContentsSpec {
    enum class Kind { Zeros, Fill, Values, Random, Formula, File, Script, Uninitialized };

    Kind kind = Kind::Zeros;
    /// What stands after the key of that name. Random has two items; Formula and File are Text.
    Value value;
    std::optional<Quantity> seed;
};

/// An entry of `fields`: Fill, Random or Formula contents for one field or component.
struct FieldSpec {
    Word field;
    ContentsSpec contents;
};

/// An entry of `edits`, such as `"7.pos.x" = 2`.
struct EditSpec {
    Word key;
    std::uint64_t index = 0;
    std::string column; ///< "" for a plain scalar
    Quantity value;
};

enum class Access { ReadWrite, ReadOnly, WriteOnly };

/// `[buffers.NAME]` or `[images.NAME]`.
struct BufferSpec {
    Word name;
    bool isImage = false;
    Word type;                   ///< of a buffer
    Word order;                  ///< of an image
    Word channel;                ///< of an image
    std::vector<Quantity> shape; ///< empty if left to `values`, `file` or `script`
    Access access = Access::ReadWrite;
    ContentsSpec contents;
    std::vector<FieldSpec> fields;
    std::vector<EditSpec> edits;
    bool isCompared = true;
};

/// A launch, or a group if `kernel` is empty.
struct StepSpec {
    SourceLocation location;
    Word kernel;
    std::vector<Quantity> global;
    std::vector<Quantity> local;
    std::vector<Quantity> offset;
    /// A Table by name, empty if `args` is left out, or a List by position. Each means what its parameter needs.
    Value arguments;
    std::vector<StepSpec> steps;
    std::optional<Quantity> repeat;
    std::vector<Word> swap; ///< none or two
    bool timed = true;
    std::optional<Word> counter;
    std::optional<Word> until; ///< a formula
};

struct CheckSpec {
    enum class Kind { Values, File, Formula, Equals, Sum, Script, Holds };

    SourceLocation location;
    Word buffer;
    Word field;
    Kind kind = Kind::Values;
    Value expected; ///< what stands after the key of that name
    std::optional<Quantity> absolute;
    std::optional<Quantity> relative;
    std::optional<Quantity> ulps;
    std::vector<Word> mayChange;
};

struct VariantSpec {
    Word name;
    std::optional<std::vector<Word>> sources;
    std::optional<Word> options;
    std::vector<ParamSpec> params;
    std::vector<DefineSpec> defines;
    std::optional<std::vector<StepSpec>> steps;
};

struct TuneSpec {
    std::vector<Value> values; ///< for each define or param, a List of candidates
    std::vector<Quantity> constraints;
};

/// The most that any work-item, or any work-group, may do in one launch.
struct BudgetSpec {
    enum class Measure {
        GlobalReads,
        GlobalWrites,
        GlobalAtomics,
        LocalReads,
        LocalWrites,
        Barriers,
        GlobalSectors,
        BankConflicts,
        DivergentBranches
    };

    Measure measure = Measure::GlobalReads;
    Quantity most;
    bool isPerGroup = false;
    Word kernel; ///< empty for that of every timed step

    /// Whether it counts what warps do, which belongs to no one work-item.
    bool countsWarps() const { return measure >= Measure::GlobalSectors; }
};

/// `[goals]`: what an answer to an exercise must do beyond passing the checks once. Paths are absolute.
struct GoalsSpec {
    std::optional<Word> source; ///< the one of `sources` that an answer replaces, if not the first
    std::optional<Word> solution;
    std::vector<std::vector<Define>> cases; ///< each as `--set` would give it
    std::uint64_t seeds = 1;
    bool isClean = false;
    std::vector<BudgetSpec> budgets;
};

/// An experiment file as written: checked for form, with nothing evaluated. Lists keep the file's order.
struct Experiment {
    std::string path; ///< absolute

    /// Paths here are absolute; those of data files are as written. One of the next four is set.
    std::vector<Word> sources;
    std::optional<Word> binary;
    std::optional<Word> spirv;
    std::vector<Word> builtin;
    std::vector<Word> include;
    std::vector<Word> options; ///< the file's one string, then any that overrides add
    std::optional<SourceLocation> link;
    std::optional<SourceLocation> outOfOrder;

    std::vector<ParamSpec> params;
    std::vector<DefineSpec> defines;
    std::vector<SliderSpec> sliders;
    std::vector<BufferSpec> buffers; ///< with the images
    std::vector<StepSpec> steps;
    std::vector<CheckSpec> checks;
    std::vector<VariantSpec> variants;
    std::optional<Quantity> flops;
    std::optional<Quantity> bytes;
    TuneSpec tune;
    GoalsSpec goals;
    std::optional<Word> script; ///< absolute
    std::uint64_t seed = 0;     ///< what the overrides added to all seeds
};

/// These two report every mistake that they can find.
tl::expected<Experiment, Diagnostics> readExperiment(const Value& top);
tl::expected<Experiment, Diagnostics> parseExperiment(const std::string& path, std::string_view text);
/// The error is the first mistake.
Result<Experiment> loadExperiment(const std::string& path, const TextOverlay& unsaved);

/// An experiment that has these sources and nothing else.
Experiment experimentOfSources(const std::vector<std::string>& paths);

} // namespace clyde
