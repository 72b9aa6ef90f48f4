#include "experiment/suggestion.h"
#include "plan/build_options.h"
#include "plan/planner.h"

#include <algorithm>

namespace clyde {
namespace {

template <typename Spec>
Spec* findSpec(std::vector<Spec>& specs, std::string_view name)
{
    const auto found = std::ranges::find_if(specs, [&](const Spec& spec) { return spec.name.text == name; });
    return found == specs.end() ? nullptr : &*found;
}

template <typename Spec>
void replaceOrAdd(std::vector<Spec>& specs, const Spec& spec)
{
    if (Spec* old = findSpec(specs, spec.name.text))
        *old = spec;
    else
        specs.push_back(spec);
}

/// Makes each -D in `options` a define of the experiment, so that what comes later can replace it.
Result<> adoptDefines(Experiment& experiment, const Word& options)
{
    const BuildOptions parsed = CLYDE_TRY(parseBuildOptions(options));
    for (const Define& define : parsed.defines)
        replaceOrAdd(experiment.defines, {{define.name, options.location}, define.value});
    return {};
}

Result<> adoptOwnDefines(Experiment& experiment)
{
    for (const Word& options : experiment.options) {
        const BuildOptions parsed = CLYDE_TRY(parseBuildOptions(options));
        for (const Define& define : parsed.defines)
            if (findSpec(experiment.defines, define.name) != nullptr)
                return failAt(options.location, "'{}' is set both here and in [defines]: keep one", define.name);
        CLYDE_TRY(adoptDefines(experiment, options));
    }
    return {};
}

/// A new param that nothing of the variant's own could read is a misspelling, and would change nothing.
Result<> refuseIdleParams(Experiment& experiment, const VariantSpec& variant)
{
    for (const ParamSpec& param : variant.params) {
        const std::string& name = param.name.text;
        const auto paramUses = [&](const ParamSpec& other) { return other.value.expression.uses(name); };
        const auto defineUses = [&](const DefineSpec& define) {
            const auto* value = std::get_if<Quantity>(&define.value);
            return value != nullptr && value->expression.uses(name);
        };
        if (findSpec(experiment.params, name) == nullptr && !variant.steps && !variant.sources &&
            std::ranges::none_of(variant.params, paramUses) && std::ranges::none_of(variant.defines, defineUses))
            return unknownName("param", name,
                               namesOf(experiment.params, [](const ParamSpec& spec) { return spec.name.text; }),
                               param.name.location);
    }
    return {};
}

Result<> applyVariant(Experiment& experiment, const VariantSpec& variant)
{
    CLYDE_TRY(refuseIdleParams(experiment, variant));
    if (variant.sources) {
        experiment.sources = *variant.sources;
        experiment.binary = experiment.spirv = std::nullopt;
        experiment.builtin.clear();
    }
    if (variant.options) {
        experiment.options = {*variant.options};
        CLYDE_TRY(adoptDefines(experiment, *variant.options));
    }
    for (const ParamSpec& param : variant.params)
        replaceOrAdd(experiment.params, param);
    for (const DefineSpec& define : variant.defines)
        replaceOrAdd(experiment.defines, define);
    if (variant.steps)
        experiment.steps = *variant.steps;
    return {};
}

Result<> applySetting(Experiment& experiment, const Define& setting)
{
    ParamSpec* param = findSpec(experiment.params, setting.name);
    DefineSpec* define = findSpec(experiment.defines, setting.name);
    if (param == nullptr && define == nullptr) {
        auto names = namesOf(experiment.params, [](const ParamSpec& spec) { return spec.name.text; });
        for (const DefineSpec& spec : experiment.defines)
            names.push_back(spec.name.text);
        return unknownName("param or define", setting.name, names);
    }
    if (param == nullptr && std::holds_alternative<std::string>(define->value)) {
        define->value = setting.value;
        return {};
    }
    const Result<Expression> value = Expression::parse(setting.value);
    if (!value)
        return fail("cannot set {} to '{}': {}", setting.name, setting.value, value.error().message);
    if (param != nullptr)
        param->value = {*value};
    else
        define->value = Quantity{*value};
    return {};
}

void shiftSeed(std::optional<Quantity>& seed, std::uint64_t shift)
{
    const Quantity own = seed.value_or(Quantity());
    seed = {Expression::parse(fmt::format("({}) + {}", own.expression.text(), shift)).value_or(own.expression),
            own.location};
}

void shiftSeeds(BufferSpec& buffer, std::uint64_t shift)
{
    shiftSeed(buffer.contents.seed, shift);
    for (FieldSpec& field : buffer.fields)
        if (field.contents.seed)
            shiftSeed(field.contents.seed, shift);
}

} // namespace

Result<Experiment> applyOverrides(Experiment experiment, const Overrides& overrides)
{
    const VariantSpec* variant = overrides.variant.empty() ? nullptr : findSpec(experiment.variants, overrides.variant);
    if (variant == nullptr && !overrides.variant.empty())
        return unknownName("variant", overrides.variant,
                           namesOf(experiment.variants, [](const VariantSpec& spec) { return spec.name.text; }));
    if (variant == nullptr || !variant->options)
        CLYDE_TRY(adoptOwnDefines(experiment));
    if (variant != nullptr)
        CLYDE_TRY(applyVariant(experiment, *variant));
    if (!overrides.options.empty()) {
        experiment.options.push_back({overrides.options});
        CLYDE_TRY(adoptDefines(experiment, experiment.options.back()));
    }
    for (const Define& define : overrides.defines)
        replaceOrAdd(experiment.defines, {{define.name}, define.value});
    for (const Define& setting : overrides.settings)
        CLYDE_TRY(applySetting(experiment, setting));
    for (const std::string& folder : overrides.includeFolders)
        experiment.include.push_back({folder});
    experiment.seed = overrides.seed;
    if (overrides.seed != 0)
        for (BufferSpec& buffer : experiment.buffers)
            shiftSeeds(buffer, overrides.seed);
    return experiment;
}

} // namespace clyde
