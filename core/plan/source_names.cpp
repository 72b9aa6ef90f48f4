#include "plan/source_names.h"

#include "base/text.h"
#include "plan/scope.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

class NameCollector {
public:
    NameCollector(const std::vector<ParamSpec>& params, const std::vector<DefineSpec>& defines)
    {
        for (const ParamSpec& param : params)
            m_declared.insert(param.name.text);
        for (const DefineSpec& define : defines)
            m_declared.insert(define.name.text);
        for (const ParamSpec& param : params)
            add(param.value);
        for (const DefineSpec& define : defines)
            if (const auto* value = std::get_if<Quantity>(&define.value))
                add(*value);
    }

    explicit NameCollector(const Experiment& experiment) : NameCollector(experiment.params, experiment.defines)
    {
        for (const BufferSpec& buffer : experiment.buffers)
            m_declared.insert(buffer.name.text);
        m_declared.merge(countersOf(experiment));
        add(experiment.sliders, experiment.buffers, experiment.steps, experiment.checks, experiment.flops,
            experiment.bytes);
        for (const BudgetSpec& budget : experiment.goals.budgets)
            add(budget.most);
        for (const Value& values : experiment.tune.values)
            m_declared.insert(values.key);
        for (const Value& values : experiment.tune.values)
            if (std::ranges::any_of(experiment.params,
                                    [&](const ParamSpec& param) { return param.name.text == values.key; }))
                add(values);
        add(experiment.tune.constraints);
    }

    NameSet inExpressions;
    PlacedNames bufferSizes;
    NameSet inFormulas; ///< only those with a capital, which spares the words of OpenCL C

private:
    template <typename First, typename Second, typename... Rest>
    void add(const First& first, const Second& second, const Rest&... rest)
    {
        add(first);
        add(second, rest...);
    }

    template <typename T>
    void add(const std::vector<T>& items)
    {
        for (const T& item : items)
            add(item);
    }

    void add(const std::optional<Quantity>& quantity)
    {
        if (quantity)
            add(*quantity);
    }

    void add(const Quantity& quantity)
    {
        const Counters first;
        for (const std::string& name : quantity.expression.names())
            if (BufferSize::named(name))
                bufferSizes.emplace(name, quantity.location);
            else if (!m_declared.contains(name) && isIdentifier(name) && !Expression::parse(name)->evaluate({}, &first))
                inExpressions.insert(name);
    }

    void add(const Value& value)
    {
        if (value.kind == Value::Kind::Text)
            toQuantity(value).map([this](const Quantity& quantity) { add(quantity); });
        for (const Value& child : value.children)
            if (!isAmong(child.key, {"address", "filter", "type"}))
                add(child);
    }

    void addFormula(const Value& formula)
    {
        for (const Token& token : tokenize(formula.text))
            if (token.kind == Token::Kind::Identifier && token.text != lowerCase(token.text) &&
                !m_declared.contains(token.text))
                inFormulas.emplace(token.text);
    }

    void add(const ContentsSpec& contents)
    {
        if (contents.kind == ContentsSpec::Kind::Formula)
            addFormula(contents.value);
        else if (contents.kind != ContentsSpec::Kind::File)
            add(contents.value);
        add(contents.seed);
    }

    void add(const CheckSpec& check)
    {
        if (check.kind == CheckSpec::Kind::Formula || check.kind == CheckSpec::Kind::Holds)
            addFormula(check.expected);
        else if (check.kind != CheckSpec::Kind::File)
            add(check.expected);
        add(check.absolute, check.relative, check.ulps);
    }

    void add(const SliderSpec& slider) { add(slider.min, slider.max, slider.step); }
    void add(const FieldSpec& field) { add(field.contents); }
    void add(const EditSpec& edit) { add(edit.value); }
    void add(const BufferSpec& buffer) { add(buffer.shape, buffer.contents, buffer.fields, buffer.edits); }
    void add(const StepSpec& step)
    {
        add(step.global, step.local, step.offset, step.arguments, step.steps, step.repeat);
        if (step.until)
            addFormula({.text = step.until->text});
    }

    NameSet m_declared;
};

void addCounters(const std::vector<StepSpec>& steps, NameSet& names)
{
    for (const StepSpec& step : steps) {
        if (step.counter)
            names.insert(step.counter->text);
        addCounters(step.steps, names);
    }
}

} // namespace

NameSet namesIn(const PlacedNames& placed)
{
    NameSet names;
    for (const auto& [name, location] : placed)
        names.insert(name);
    return names;
}

PlacedNames bufferSizesUsed(const Experiment& experiment)
{
    return NameCollector(experiment).bufferSizes;
}

NameSet countersOf(const Experiment& experiment)
{
    NameSet names;
    addCounters(experiment.steps, names);
    return names;
}

NameSet undeclaredNames(const Experiment& experiment)
{
    return NameCollector(experiment).inExpressions;
}

NameSet namesWantedFromSource(const Experiment& experiment, const ProgramSource& program)
{
    NameCollector used(experiment);
    if (used.inFormulas.empty())
        return used.inExpressions;
    for (const auto* files : {&program.sources, &program.headers}) {
        for (const SourceFile& file : *files) {
            const std::vector<Token> tokens = tokenize(file.text);
            for (std::size_t i = 2; i < tokens.size(); ++i)
                if (tokens[i].inDirective && tokens[i - 1].text == "define" && used.inFormulas.contains(tokens[i].text))
                    used.inExpressions.emplace(tokens[i].text);
        }
    }
    return used.inExpressions;
}

NameSet withDependents(NameSet names, const Experiment& experiment)
{
    std::multimap<std::string_view, std::string_view> users;
    const auto note = [&users](const Word& name, const Quantity& value) {
        for (const std::string& used : value.expression.names())
            users.emplace(used, name.text);
    };
    for (const ParamSpec& param : experiment.params)
        note(param.name, param.value);
    for (const DefineSpec& define : experiment.defines)
        if (const auto* value = std::get_if<Quantity>(&define.value))
            note(define.name, *value);

    for (std::vector<std::string_view> pending(names.begin(), names.end()); !pending.empty();) {
        const auto [first, end] = users.equal_range(pending.back());
        pending.pop_back();
        for (auto user = first; user != end; ++user)
            if (names.emplace(user->second).second)
                pending.push_back(user->second);
    }
    return names;
}

bool usesAnyOf(const Expression& expression, const NameSet& names)
{
    return std::ranges::any_of(expression.names(), [&names](const std::string& name) { return names.contains(name); });
}

Result<Scope> evaluateScopeBeforeBuild(const Experiment& experiment, const DeviceInfo& device)
{
    NameCollector used(experiment.params, experiment.defines);
    used.inExpressions.merge(namesIn(used.bufferSizes));
    const NameSet waiting = withDependents(std::move(used.inExpressions), experiment);
    const auto waits = [&waiting](const auto& spec) { return waiting.contains(spec.name.text); };
    Experiment known{.params = experiment.params, .defines = experiment.defines};
    const auto define = std::ranges::find_if(known.defines, waits);
    if (define == known.defines.end())
        std::erase_if(known.params, waits);
    Result<Scope> scope = evaluateScope(known, device);
    if (!scope && define != known.defines.end())
        scope.error().help = trimmed(fmt::format("{} The define '{}' is needed to read the source, so it cannot use "
                                                 "the source's names or the sizes of buffers.",
                                                 scope.error().help, define->name.text));
    return scope;
}

} // namespace clyde
