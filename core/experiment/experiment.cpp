#include "experiment/experiment.h"

#include "experiment/reader.h"
#include "experiment/suggestion.h"
#include "system/files.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr int newestFormat = 1;

Result<> checkFormat(const Value& top)
{
    const Value* format = top.find("format");
    if (format == nullptr)
        return {};
    const Int128 number = format->kind == Value::Kind::Number ? format->number.toWhole().value_or(0) : 0;
    if (number > newestFormat)
        return failAt(format->location,
                      "this experiment has format {}, which is newer than this Clyde reads "
                      "(format {}): update Clyde",
                      number, newestFormat);
    if (number < 1)
        return failAt(format->location, "'format' must be the number {}", newestFormat);
    return {};
}

std::vector<Word> readPaths(const TableReader& reader, std::string_view key)
{
    std::vector<Word> paths = reader.words(key);
    std::ranges::transform(paths, paths.begin(), besideFile);
    return paths;
}

std::vector<Word> readSources(const TableReader& reader)
{
    std::vector<Word> sources = readPaths(reader, "sources");
    if (const Value* list = reader.table().find("sources"); list && sources.empty())
        reader.report(list->location, "'sources' names no file");
    return sources;
}

void readProgram(const TableReader& top, Experiment& experiment)
{
    if (!top.alternative())
        top.requireKey("sources", ", above the first [table]");
    experiment.sources = readSources(top);
    if (const auto binary = top.word("binary"))
        experiment.binary = besideFile(*binary);
    if (const auto spirv = top.word("spirv"))
        experiment.spirv = besideFile(*spirv);
    experiment.builtin = top.words("builtin");
    if (const Value* list = top.table().find("builtin"); list && experiment.builtin.empty())
        top.report(list->location, "'builtin' names no kernel");
    experiment.include = readPaths(top, "include");
    if (const auto options = top.word("options"))
        experiment.options.push_back(*options);
    if (top.flag("link", false))
        experiment.link = top.table().find("link")->location;
    if (top.choice("queue") == 1)
        experiment.outOfOrder = top.table().find("queue")->location;
}

std::vector<ParamSpec> readParams(const TableReader& owner)
{
    std::vector<ParamSpec> params;
    for (const Value& entry : owner.entries("params")) {
        owner.requireIdentifier(entry.name());
        if (entry.key == "iteration" || entry.key == "inf" || entry.key == "nan")
            owner.report(entry.name().location, "'{}' has its own meaning in expressions: choose another name",
                         entry.key);
        params.push_back({entry.name(), owner.quantityOf(entry)});
    }
    return params;
}

std::variant<Quantity, std::string> readDefineValue(const TableReader& owner, const Value& value)
{
    if (value.kind == Value::Kind::Text)
        return value.text;
    if (value.kind != Value::Kind::Table)
        return owner.quantityOf(value);
    const TableReader computed = owner.nested(value, Table::Define, "a computed define");
    computed.requireKey("expr");
    return computed.quantity("expr").value_or(Quantity());
}

std::vector<DefineSpec> readDefines(const TableReader& owner)
{
    std::vector<DefineSpec> defines;
    for (const Value& entry : owner.entries("defines")) {
        // A macro may have parameters: "SQUARE(x)".
        owner.requireIdentifier({entry.key.substr(0, entry.key.find('(')), entry.name().location});
        defines.push_back({entry.name(), readDefineValue(owner, entry)});
    }
    return defines;
}

std::vector<SliderSpec> readSliders(const TableReader& top, const std::vector<std::string>& params)
{
    std::vector<SliderSpec> sliders;
    for (const Value& entry : top.entries("sliders")) {
        if (!top.isFull() && std::ranges::find(params, entry.key) == params.end())
            top.report(unknownName("param", entry.key, params, entry.name().location).value());
        const TableReader reader = top.nested(entry, Table::Slider, "a slider");
        reader.requireKey("min");
        reader.requireKey("max");
        sliders.push_back({entry.name(), reader.quantity("min").value_or(Quantity()),
                           reader.quantity("max").value_or(Quantity()), reader.quantity("step")});
    }
    return sliders;
}

VariantSpec readVariant(const TableReader& top, const Value& entry)
{
    const TableReader reader = top.nested(entry, Table::Variant, "a variant");
    VariantSpec variant{entry.name(), {}, reader.word("options"), readParams(reader), readDefines(reader)};
    if (entry.find("sources") != nullptr)
        variant.sources = readSources(reader);
    if (entry.find("steps") != nullptr)
        variant.steps = readSteps(reader);
    return variant;
}

void readMetrics(const TableReader& reader, Experiment& experiment)
{
    experiment.flops = reader.quantity("flops");
    experiment.bytes = reader.quantity("bytes");
}

TuneSpec readTune(const TableReader& reader)
{
    TuneSpec tune{{}, reader.quantities("where")};
    for (const Value& entry : reader.entries("values")) {
        reader.requireIdentifier(entry.name());
        if (entry.items().empty())
            reader.report(entry.location, "list the candidates for '{}', as in [8, 16, 32]", entry.key);
        for (const Value& candidate : entry.items())
            readDefineValue(reader, candidate);
        tune.values.push_back(entry);
    }
    return tune;
}

void readScript(const TableReader& top, Experiment& experiment)
{
    if (const auto script = top.word("script"))
        experiment.script = besideFile(*script);
    const auto requireScript = [&](const Value& use) {
        if (!top.table().find("script"))
            top.report({"this needs a script, and the experiment names none", use.location,
                        R"(Add script = "data.py" above the first [table].)"});
    };
    for (const BufferSpec& buffer : experiment.buffers)
        if (buffer.contents.kind == ContentsSpec::Kind::Script)
            requireScript(buffer.contents.value);
    for (const CheckSpec& check : experiment.checks)
        if (check.kind == CheckSpec::Kind::Script)
            requireScript(check.expected);
}

Experiment readTop(const TableReader& top)
{
    Experiment experiment{top.table().location.file};
    readProgram(top, experiment);
    experiment.params = readParams(top);
    experiment.defines = readDefines(top);
    experiment.sliders = readSliders(top, namesOf(experiment.params, [](const ParamSpec& p) { return p.name.text; }));
    experiment.buffers = readBuffers(top);
    experiment.steps = readSteps(top);
    experiment.checks = readChecks(top);
    readScript(top, experiment);
    for (const Value& entry : top.entries("variants"))
        experiment.variants.push_back(readVariant(top, entry));
    if (const Value* metrics = top.table().find("metrics"))
        readMetrics(top.nested(*metrics, Table::Metrics, "[metrics]"), experiment);
    if (const Value* tune = top.table().find("tune"))
        experiment.tune = readTune(top.nested(*tune, Table::Tune, "[tune]"));
    if (const Value* goals = top.table().find("goals"))
        experiment.goals = readGoals(top.nested(*goals, Table::Goals, "[goals]"), experiment);
    return experiment;
}

} // namespace

Word besideFile(Word path)
{
    path.text = resolvePath(folderOf(path.location.file), path.text);
    return path;
}

Result<Quantity> toQuantity(const Value& value)
{
    if (value.kind == Value::Kind::List || value.kind == Value::Kind::Table)
        return failAt(value.location, "expected a number or an expression, not {}", value.kindName());
    if (value.kind != Value::Kind::Text)
        return Quantity{value.number, value.location};
    Expression expression = CLYDE_TRY(locatedAt(value.location, Expression::parse(value.text)));
    return Quantity{std::move(expression), value.location};
}

tl::expected<Experiment, Diagnostics> readExperiment(const Value& top)
{
    if (const Result<> readable = checkFormat(top); !readable)
        return tl::unexpected(Diagnostics{toDiagnostic(readable.error())});
    Diagnostics mistakes;
    Experiment experiment = readTop(TableReader(top, Table::Top, "an experiment", mistakes));
    if (mistakes.empty())
        return experiment;
    std::ranges::stable_sort(mistakes, {}, [](const Diagnostic& mistake) { return mistake.location.line; });
    return tl::unexpected(std::move(mistakes));
}

tl::expected<Experiment, Diagnostics> parseExperiment(const std::string& path, std::string_view text)
{
    const Result<Value> top = parseToml(absolutePath(path), text);
    return top ? readExperiment(*top) : tl::unexpected(Diagnostics{toDiagnostic(top.error())});
}

Result<Experiment> loadExperiment(const std::string& path, const TextOverlay& unsaved)
{
    return parseExperiment(path, CLYDE_TRY(readText(absolutePath(path), unsaved)))
        .map_error([](const Diagnostics& mistakes) { return toError(mistakes.front()); });
}

Experiment experimentOfSources(const std::vector<std::string>& paths)
{
    Experiment experiment;
    for (const std::string& path : paths)
        experiment.sources.push_back({absolutePath(path)});
    return experiment;
}

} // namespace clyde
