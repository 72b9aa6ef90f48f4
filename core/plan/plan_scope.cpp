#include "experiment/suggestion.h"
#include "plan/buffer_sizes.h"
#include "plan/planning_context.h"
#include "plan/scope.h"
#include "plan/source_names.h"

namespace clyde {
namespace {

/// Params may use the sizes of buffers, and shapes may use both. So this takes each as soon as it can be known.
class ScopePlanner {
public:
    ScopePlanner(const Experiment& experiment, PlanningContext& context)
        : m_experiment(experiment), m_context(context), m_known(context.program.constants),
          m_unknown(bufferSizesUsed(experiment))
    {
        std::erase_if(m_known, [](const auto& entry) { return BufferSize::named(entry.first).has_value(); });
    }

    Result<> plan()
    {
        while (!m_unknown.empty()) {
            CLYDE_TRY(evaluateKnown());
            const std::string name = CLYDE_TRY(chooseNext());
            const BufferSize size = *BufferSize::named(name);
            const Shape shape = CLYDE_TRY(shapeOf(*CLYDE_TRY(specOf(name))));
            m_known[name] = CLYDE_TRY(locatedAt(m_unknown.at(name), measureShape(size, shape)));
            m_unknown.erase(name);
        }
        return evaluateKnown();
    }

private:
    Result<> evaluateKnown()
    {
        m_waiting = withDependents(namesIn(m_unknown), m_experiment);
        Experiment known{.params = m_experiment.params, .defines = m_experiment.defines};
        std::erase_if(known.params, [this](const ParamSpec& param) { return m_waiting.contains(param.name.text); });
        m_context.plan.scope = CLYDE_TRY(evaluateScope(known, m_context.program.device, m_known));
        return {};
    }

    Result<const BufferSpec*> specOf(const std::string& name) const
    {
        const std::string wanted = BufferSize::named(name)->buffer;
        const auto nameOf = [](const BufferSpec& spec) { return spec.name.text; };
        const auto spec = std::ranges::find(m_experiment.buffers, wanted, nameOf);
        if (spec == m_experiment.buffers.end())
            return unknownName("buffer", wanted, namesOf(m_experiment.buffers, nameOf), m_unknown.at(name));
        return &*spec;
    }

    /// The script comes last, so that it sees as many params as it can.
    Result<std::string> chooseNext() const
    {
        std::optional<std::string> fromScript;
        for (const auto& [name, location] : m_unknown) {
            const BufferSpec& spec = *CLYDE_TRY(specOf(name));
            if (spec.shape.empty() && spec.contents.kind == ContentsSpec::Kind::Script)
                fromScript = name;
            else if (std::ranges::none_of(
                         spec.shape, [this](const Quantity& size) { return usesAnyOf(size.expression, m_waiting); }))
                return name;
        }
        if (fromScript)
            return *fromScript;
        const auto& [name, location] = *m_unknown.begin();
        return failAt(location, "{} depends on itself, by way of the shape of '{}'", name,
                      BufferSize::named(name)->buffer);
    }

    Result<Shape> shapeOf(BufferSpec spec) const
    {
        Shape shape;
        for (const Quantity& size : spec.shape)
            shape.push_back(CLYDE_TRY(evaluateCount(size, m_context.plan.scope, "a size in 'shape'", 1)));
        if (!shape.empty())
            return shape;
        spec.fields.clear();
        spec.edits.clear();
        return CLYDE_TRY(planBuffer(spec, m_context)).contents.shape;
    }

    const Experiment& m_experiment;
    PlanningContext& m_context;
    Scope m_known;
    PlacedNames m_unknown;
    NameSet m_waiting; ///< those, and the params that use them
};

} // namespace

Result<> planScope(const Experiment& experiment, PlanningContext& context)
{
    CLYDE_TRY(ScopePlanner(experiment, context).plan());
    Plan& plan = context.plan;
    for (const ParamSpec& param : experiment.params)
        plan.params[param.name.text] = plan.scope.at(param.name.text);
    // In a formula, a name that is both means the buffer.
    for (const BufferSpec& buffer : experiment.buffers)
        plan.params.erase(buffer.name.text);
    return {};
}

} // namespace clyde
