#include "experiment/keys.h"

#include "base/text.h"

#include <algorithm>

namespace clyde {
namespace {

Key alternative(Key key)
{
    key.isAlternative = true;
    return key;
}

Key choosing(std::vector<std::string> choices, Key key)
{
    key.choices = std::move(choices);
    return key;
}

Key naming(Key::Names names, Key key)
{
    key.names = names;
    return key;
}

Key holdingOne(Table table, Key key)
{
    key.inner = table;
    return key;
}

Key holdingMany(Table table, Key key)
{
    key.holdsMany = true;
    return holdingOne(table, std::move(key));
}

// clang-format off
std::vector<Key> keysAtTop()
{
    using enum Table;
    return {
        {"format", {Top}, "1", "The version of this format, which is 1"},
        alternative(naming(Key::Names::Source, {"sources", {Top, Variant}, R"(["kernel.cl"])",
            "Files, joined in order into one program"})),
        alternative(naming(Key::Names::Data, {"binary", {Top}, R"("kernel.bin")",
            "A program binary for this device and driver, as `clyde build --emit binary` saves it"})),
        alternative(naming(Key::Names::Data, {"spirv", {Top}, R"("kernel.spv")", "A SPIR-V module"})),
        alternative({"builtin", {Top}, R"(["name"])", "Names of the device's built-in kernels"}),
        {"link", {Top}, "true",
            "Compiles each source by itself, then links them. Maths options apply as they do without it"},
        naming(Key::Names::IncludeFolder, {"include", {Top}, R"(["headers"])",
            "Header folders, searched after the sources' own"}),
        naming(Key::Names::Options, {"options", {Top, Variant}, R"("-cl-mad-enable")",
            "Further [build options](#build-options) in one string"}),
        choosing({"in-order", "out-of-order"}, {"queue", {Top}, R"("out-of-order")",
            "The kind of command queue"}),
        naming(Key::Names::Script, {"script", {Top}, R"("data.py")",
            "A [Python script](scripts.md) that makes inputs and expected values"}),
        {"params", {Top, Variant}, "{ n = 1024 }", "Named numbers for sizes and arguments"},
        naming(Key::Names::MacroValues, holdingMany(Define, {"defines", {Top, Variant}, "{ TILE = 16 }",
            "Macros for the compiler"})),
        {"expr", {Define}, R"("n / 2")", "An expression, whose value the macro gets"},
        holdingMany(Slider, {"sliders", {Top}, "{ n = { min = 1, max = 64 } }", "Ranges for params in the window"}),
        {"min", {Slider}, "0", "The slider's least value"},
        {"max", {Slider}, "10", "The slider's greatest value"},
        {"step", {Slider}, "1", "The distance between the slider's values"},
        holdingMany(Buffer, {"buffers", {Top}, R"({ x = { type = "float", shape = [1024] } })",
            "[Buffers](#buffers) by name"}),
        holdingMany(Image, {"images", {Top}, R"({ x = { order = "r", channel = "float", shape = [64, 64] } })",
            "[Images](#images) by name"}),
        holdingMany(Step, {"steps", {Top, Variant}, R"([{ kernel = "name", global = [1024] }])",
            "The [launches](#steps), in order"}),
        holdingMany(Check, {"checks", {Top}, R"([{ buffer = "x", sum = 0 }])",
            "What the [results must be](#checks)"}),
        holdingMany(Variant, {"variants", {Top}, "{ small = { params = { n = 16 } } }",
            "Other [versions](#variants-metrics-and-tuning) of the experiment, by name"}),
        holdingOne(Metrics, {"metrics", {Top}, R"({ flops = "2 * n" })", "The work of one run"}),
        {"flops", {Metrics}, R"("2 * n")", "The floating-point operations of one whole run"},
        {"bytes", {Metrics}, R"("12 * n")", "The bytes that one whole run reads and writes"},
        holdingOne(Tune, {"tune", {Top}, "{ values = { TILE = [8, 16] } }", "What [tuning](tuning.md) searches"}),
        naming(Key::Names::MacroValues, {"values", {Tune}, "{ TILE = [8, 16] }",
            "The candidates for each param or define"}),
        {"where", {Tune}, R"(["TILE <= n"])", "Expressions that each configuration must make true"},
        holdingOne(Goals, {"goals", {Top}, "{ clean = true }", "What an [answer to an exercise](#goals) must do"}),
    };
}

/// The alternatives are in the order of ContentsSpec::Kind, and the choices of `access` in that of Access.
std::vector<Key> keysOfMemory()
{
    using enum Table;
    return {
        {"type", {Buffer}, R"("float")",
            R"(A scalar or vector type, or a typedef or struct of the source: `"float4"`, `"real"`, `"struct Body"`)"},
        {"order", {Image}, R"("rgba")",
            "`r`, `a`, `rg`, `ra`, `rgba`, `bgra`, `argb`, `abgr`, `srgba`, `sbgra`, `intensity`, `luminance`, "
            "`depth`, and `rgb` for packed channels"},
        {"channel", {Image}, R"("unorm_int8")",
            "`float`, `half_float`, `unorm_int8`, `unorm_int16`, `snorm_int8`, `snorm_int16`, `signed_int8`, "
            "`signed_int16`, `signed_int32`, `unsigned_int8`, `unsigned_int16`, `unsigned_int32`; packed: "
            "`unorm_short_565`, `unorm_short_555`, `unorm_int_101010`"},
        {"shape", {Buffer, Image}, "[1024]",
            "Sizes, slowest axis first as in NumPy: `[height, width]`. `values`, `file` and `script` can supply it"},
        alternative({"fill", {Buffer, Image, Field}, "1",
            "One element everywhere: a number, a list for a vector, or a table for a struct"}),
        alternative({"values", {Buffer, Image}, "[1, 2, 3]",
            "A flat list of scalars, nested lists, or a list of tables for structs"}),
        alternative({"random", {Buffer, Image, Field}, "[0, 1]",
            "Uniform values between two bounds. Integers include the upper one; floats do not"}),
        alternative({"formula", {Buffer, Image, Field}, R"("i")", "A [formula](#formulas) for element `i`"}),
        alternative(naming(Key::Names::Data, {"file", {Buffer, Image}, R"("data.npy")",
            "A `.npy`, `.npz`, `.csv`, `.tsv`, `.txt`, `.png`, `.jpg` or raw `.bin` file"})),
        alternative({"script", {Buffer, Image}, "true",
            "Takes the array of this name from the [script's](scripts.md) `inputs`"}),
        alternative({"uninitialized", {Buffer, Image}, "true", "Leaves it unwritten"}),
        {"seed", {Buffer, Image, Field}, "7",
            "Gives other `random` values. They depend only on this and on the buffer's name"},
        holdingMany(Field, {"fields", {Buffer, Image}, "{ x = { fill = 1 } }",
            "Then sets single fields or components, with `fill`, `random` or `formula`"}),
        {"edits", {Buffer, Image}, R"({ "7.x" = 2 })",
            "Comes last, and sets single scalars by flat index and column. The window's table writes it"},
        choosing({"read-write", "read-only", "write-only"}, {"access", {Buffer, Image}, R"("read-only")",
            "What kernels may do with it"}),
        {"compare", {Buffer, Image}, "false",
            "With `false`, Bench and Tune do not [compare it with the original's](#comparing-with-the-original). "
            "Use it for scratch space"},
    };
}

std::vector<Key> keysOfSteps()
{
    using enum Table;
    return {
        {"kernel", {Step}, R"("name")", "The kernel to launch"},
        {"global", {Step}, "[1024]", "The number of work-items: one to three sizes, x first as in OpenCL"},
        {"local", {Step}, "[64]",
            "The sizes of a work-group. Without it, the kernel's required size or else the driver's choice"},
        {"offset", {Step}, "[0]", "The global id of the first work-item"},
        {"args", {Step}, R"({ count = "n" })",
            "A table by parameter name, or a list by position. A parameter left out takes the buffer, param or "
            "numeric define of its name"},
        {"repeat", {Step}, "10", "How many passes to run; 0 skips the step"},
        {"counter", {Step}, R"("stage")", "A name for this [loop's](#loops) pass, from 0, for everything inside it"},
        {"until", {Step}, R"("residual[0] < 1e-4f")",
            "A formula that ends the loop once it is true after a pass. `repeat` is then the most passes"},
        {"swap", {Step}, R"(["a", "b"])",
            "After each pass, the last one too, the two names change places. Type, shape and `access` must agree"},
        holdingMany(Step, {"steps", {Step}, "[...]",
            "In place of `kernel`: a group, which the keys of loops, `swap` and `timed` apply to"}),
        {"timed", {Step}, "false", "With `false`, the step is left out of timings"},

        {"buffer", {MemoryArgument}, R"("x")", "The buffer to pass"},
        {"cast", {MemoryArgument}, "true", "Passes the bytes as they are, though the types differ"},
        {"null", {MemoryArgument}, "true", "Passes a null pointer"},
        {"local", {LocalArgument}, "64", "The elements of local memory"},
        {"local_bytes", {LocalArgument}, "256", "The bytes of local memory"},
        {"normalized", {SamplerArgument}, "true", "Coordinates run from 0 to 1"},
        {"address", {SamplerArgument}, R"("clamp_to_edge")", "What a read outside the image gives"},
        {"filter", {SamplerArgument}, R"("nearest")", "Whether a read blends neighbouring pixels"},
        {"value", {TypedArgument}, "3", "The value, where the driver keeps no types"},
        {"type", {TypedArgument}, R"("int")", "The value's type"},
    };
}

/// The alternatives are in the order of CheckSpec::Kind.
std::vector<Key> keysOfChecks()
{
    using enum Table;
    return {
        {"buffer", {Check}, R"("name")", "The buffer or image to check"},
        {"field", {Check}, R"("pos.x")", "Checks only this field"},
        alternative({"values", {Check}, "[1, 2, 3]",
            "The expected values, listed as for a buffer; with `field`, of that field alone"}),
        alternative(naming(Key::Names::Data, {"file", {Check}, R"("expected.npy")",
            "A data file of whole expected elements"})),
        alternative({"formula", {Check}, R"("2 * x[i]")",
            "A formula for the expected element `i`. It sees the buffers as they were before the first step"}),
        alternative({"equals", {Check}, R"("other")", "Another buffer that it must match after the last step"}),
        alternative({"sum", {Check}, "0", "The expected sum of all its scalars"}),
        alternative({"script", {Check}, "true",
            "Takes the array of the buffer's name from the [script's](scripts.md) `expected`"}),
        alternative({"holds", {Check}, R"("i == 0 || x[i - 1] <= x[i]")",
            "A formula that must be true for each element `i`. It sees the buffers as the last step left them"}),
        {"abs", {Check}, "1e-6", "The absolute [tolerance](#tolerance)"},
        {"rel", {Check}, "1e-5", "The tolerance relative to the expected value"},
        {"ulp", {Check}, "4", "The tolerance in units in the last place"},
        {"may_change", {Check}, R"(["x"])", "Buffers that the reference is meant to read as the tested steps leave them"},
    };
}

/// The alternatives are in the order of BudgetSpec::Measure.
std::vector<Key> keysOfGoals()
{
    using enum Table;
    return {
        naming(Key::Names::MacroValues, {"cases", {Goals}, "[{ n = 1 }]",
            "Further values of params and defines, at which the checks must pass too. Each is a goal of its own"}),
        {"seeds", {Goals}, "3",
            "How many sets of `random` contents each case is tried with; the default is 1. `--seed NUMBER` repeats "
            "one of them"},
        {"clean", {Goals}, "true",
            "[Check](checking.md) must find no fault in any of these runs, or their values do not count. They are "
            "then all made on the simulator, not the device"},
        holdingMany(Budget, {"budgets", {Goals}, "[{ barriers = 1 }]",
            "The most that may be done in one launch. They imply `clean`"}),
        naming(Key::Names::Answer, {"source", {Goals}, R"("kernel.cl")",
            "The one of `sources` that an answer replaces; the default is the first that defines the kernel of a "
            "timed step"}),
        naming(Key::Names::Solution, {"solution", {Goals}, R"("solution.cl")",
            "A file that takes its place when expected values are worked out. Needed if the starter lacks a "
            "parameter, or would spoil what `equals` compares with"}),

        alternative({"global_reads", {Budget}, "2",
            "Reads of global and constant memory and of images. A vector is one access"}),
        alternative({"global_writes", {Budget}, "1", "Writes to global memory and to images"}),
        alternative({"global_atomics", {Budget}, "1",
            "Atomic operations on global memory. Each is also a read and a write"}),
        alternative({"local_reads", {Budget}, "2", "Reads of local memory"}),
        alternative({"local_writes", {Budget}, "1", "Writes to local memory"}),
        alternative({"barriers", {Budget}, "1", "Barriers passed"}),
        alternative({"global_sectors", {Budget}, "64",
            "For a work-group only: 32-byte sectors moved, in the [tracer's model](tracing.md)"}),
        alternative({"bank_conflicts", {Budget}, "0",
            "For a work-group only: extra passes through local memory's banks"}),
        alternative({"divergent_branches", {Budget}, "0",
            "For a work-group only: times that the work-items of a warp take different ways at a condition"}),
        choosing({"work-item", "work-group"}, {"per", {Budget}, R"("work-group")", "Whose budget it is"}),
        {"kernel", {Budget}, R"("name")", "Limits it to one kernel's steps, in place of all timed steps"},
    };
}
// clang-format on

} // namespace

bool Key::isIn(Table table) const
{
    return std::ranges::count(tables, table) > 0;
}

std::string Key::plainMeaning() const
{
    std::string plain = replaceAll(meaning, "`", "");
    for (std::size_t link = 0; (link = plain.find("](")) != std::string::npos;) {
        plain.erase(link, plain.find(')', link) + 1 - link);
        plain.erase(plain.rfind('[', link), 1);
    }
    return plain;
}

const std::vector<Key>& allKeys()
{
    static const std::vector<Key> all = [] {
        std::vector<Key> keys;
        for (const auto part : {keysAtTop, keysOfMemory, keysOfSteps, keysOfChecks, keysOfGoals})
            std::ranges::move(part(), std::back_inserter(keys));
        return keys;
    }();
    return all;
}

const Key* findKey(Table table, std::string_view name)
{
    const auto found =
        std::ranges::find_if(allKeys(), [&](const Key& key) { return key.name == name && key.isIn(table); });
    return found == allKeys().end() ? nullptr : &*found;
}

const Key* keyAt(const TomlPath& path)
{
    const Key* key = nullptr;
    Table table = Table::Top;
    for (std::size_t depth = 0; depth < path.size(); depth += key->holdsMany ? 2 : 1) {
        const auto* name = std::get_if<std::string>(&path[depth]);
        key = name ? findKey(table, *name) : nullptr;
        if (!key || !key->inner)
            break;
        table = *key->inner;
    }
    return key;
}

std::vector<std::string> keysOf(Table table)
{
    std::vector<std::string> names;
    for (const Key& key : allKeys())
        if (key.isIn(table))
            names.push_back(key.name);
    return names;
}

std::vector<std::string> alternativesOf(Table table)
{
    std::vector<std::string> names;
    for (const Key& key : allKeys())
        if (key.isAlternative && key.isIn(table))
            names.push_back(key.name);
    return names;
}

} // namespace clyde
