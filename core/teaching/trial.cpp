#include "experiment/document.h"
#include "teaching/goals.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

Result<> writeSetting(TomlEditor& editor, const Experiment& experiment, const Define& setting)
{
    const auto define =
        std::ranges::find(experiment.defines, setting.name, [](const DefineSpec& spec) { return spec.name.text; });
    const std::string value = tomlExpression(setting.value);
    if (define == experiment.defines.end())
        return editor.set({"params", setting.name}, value);
    if (std::holds_alternative<std::string>(define->value))
        return editor.set({"defines", setting.name}, tomlString(setting.value));
    return editor.set({"defines", setting.name}, Number::parse(setting.value) ? value : tomlTable({{"expr", value}}));
}

Result<> writeSeeds(TomlEditor& editor, const BufferSpec& buffer, std::uint64_t shift)
{
    const auto write = [&](const TomlPath& table, const std::optional<Quantity>& own) {
        return editor.set(table / "seed", own ? tomlString(fmt::format("({}) + {}", own->expression.text(), shift))
                                              : std::to_string(shift));
    };
    const TomlPath table{buffer.isImage ? "images" : "buffers", buffer.name.text};
    if (buffer.contents.kind == ContentsSpec::Kind::Random)
        CLYDE_TRY(write(table, buffer.contents.seed));
    for (const auto& [field, contents] : buffer.fields)
        if (contents.kind == ContentsSpec::Kind::Random)
            CLYDE_TRY(write(table / "fields" / field.text, contents.seed ? contents.seed : buffer.contents.seed));
    return {};
}

} // namespace

std::string Trial::describe() const
{
    std::vector<std::string> parts;
    parts.reserve(settings.size() + 1);
    for (const Define& setting : settings)
        parts.push_back(setting.name + " = " + setting.value);
    if (seed != 0)
        parts.push_back(fmt::format("seed {}", seed));
    return fmt::format("{}", fmt::join(parts, ", "));
}

Request Trial::appliedTo(Request request) const
{
    std::ranges::copy(settings, std::back_inserter(request.overrides.settings));
    request.overrides.seed = seed;
    return request;
}

Result<std::string> Trial::writtenInto(std::string experimentText) const
{
    ExperimentDocument editor = CLYDE_TRY(ExperimentDocument::open({}, std::move(experimentText)));
    const auto experiment = editor.read();
    if (!experiment)
        return fail("{}", experiment.error().front().message);
    for (const Define& setting : settings)
        CLYDE_TRY(writeSetting(editor, *experiment, setting));
    if (seed != 0)
        for (const BufferSpec& buffer : experiment->buffers)
            CLYDE_TRY(writeSeeds(editor, buffer, seed));
    return editor.text();
}

} // namespace clyde
