#include "experiment/step_argument.h"

#include "experiment/keys.h"

namespace clyde {

bool bindsByName(const ParameterInfo& parameter, const std::function<bool(const std::string& table)>& declares)
{
    switch (parameter.kind) {
    case ParameterKind::Value:
        return declares("params") || declares("defines") || parameter.name == "iteration";
    case ParameterKind::Buffer:
        return declares("buffers");
    case ParameterKind::Image:
        return declares("images");
    case ParameterKind::Local:
    case ParameterKind::Sampler:
        break;
    }
    return false;
}

Counters countersAt(const ExperimentDocument& document, const TomlPath& step)
{
    Counters counters;
    TomlPath around;
    for (const TomlKey& key : step) {
        around.push_back(key);
        if (const Value* counter =
                std::holds_alternative<std::size_t>(key) ? document.find(around / "counter") : nullptr)
            counters.named.push_back({counter->text});
    }
    return counters;
}

std::optional<ParameterKind> kindShownBy(const Value& argument)
{
    for (const auto& [table, kind] : {std::pair(Table::MemoryArgument, ParameterKind::Buffer),
                                      std::pair(Table::LocalArgument, ParameterKind::Local),
                                      std::pair(Table::SamplerArgument, ParameterKind::Sampler)})
        for (const Value& entry : argument.entries())
            if (findKey(table, entry.key))
                return kind;
    return std::nullopt;
}

TomlPath StepArgument::path(const ExperimentDocument& document, const TomlPath& below) const
{
    const Value* args = document.find(step / "args");
    const bool byPosition = args ? args->isList() : parameter().name.empty();
    TomlPath path = step / "args" / (byPosition ? TomlKey(index) : TomlKey(parameter().name));
    path.insert(path.end(), below.begin(), below.end());
    return path;
}

std::string StepArgument::text(const ExperimentDocument& document, const TomlPath& below) const
{
    return document.find(path(document)) || !below.empty() ? document.typedText(path(document, below))
                                                           : parameter().name;
}

std::string StepArgument::memory(const ExperimentDocument& document) const
{
    const std::string name = document.find(path(document, {"buffer"})) ? text(document, {"buffer"}) : text(document);
    return document.find(document.memoryPath(name)) ? name : "";
}

std::string StepArgument::param(const ExperimentDocument& document, const TomlPath& below) const
{
    const std::string name = text(document, below);
    return document.find(document.inEffect({"params", name})) ? name : "";
}

bool StepArgument::isBound(const ExperimentDocument& document) const
{
    if (parameter().kind == ParameterKind::Value && countersAt(document, step).find(parameter().name))
        return true;
    return document.find(path(document)) || bindsByName(parameter(), [&](const std::string& table) {
               const Value* declared = document.find(document.inEffect({table, parameter().name}));
               return declared && (table != "defines" || declared->kind != Value::Kind::Text);
           });
}

Result<> StepArgument::set(ExperimentDocument& document, const std::string& notation, const TomlPath& below) const
{
    const bool byPosition = std::holds_alternative<std::size_t>(path(document).back());
    for (std::size_t i = document.lengthOf(step / "args"); byPosition && i <= index; ++i)
        CLYDE_TRY(document.append(step / "args", tomlString(kernel.parameters[i].name)));
    if (const Value* whole = document.find(path(document)); whole && !whole->isTable() && !below.empty())
        CLYDE_TRY(document.set(path(document), "{}"));
    return document.set(path(document, below), notation.empty() ? tomlString("") : notation);
}

} // namespace clyde
