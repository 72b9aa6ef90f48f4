#include "plan/scope.h"

#include "base/text.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace clyde {
namespace {

Scope deviceLimits(const DeviceInfo& device)
{
    Scope scope{
        {"device.compute_units", device.computeUnits},
        {"device.max_work_group_size", device.maxWorkGroupSize},
        {"device.local_mem_size", device.localMemSize},
        {"device.global_mem_size", device.globalMemSize},
        {"device.max_mem_alloc_size", device.maxAllocSize},
        {"device.max_constant_buffer_size", device.maxConstantBufferSize},
        {"device.address_bits", device.addressBits},
    };
    for (std::size_t axis = 0; axis < std::min<std::size_t>(device.maxWorkItemSizes.size(), 3); ++axis)
        scope[fmt::format("device.max_work_item_size_{}", "xyz"[axis])] = device.maxWorkItemSizes[axis];
    return scope;
}

/// Evaluates named quantities that may use each other in any order.
class ScopeBuilder {
public:
    explicit ScopeBuilder(Scope known) : m_scope(std::move(known)) {}

    void declare(const Word& name, const Quantity& value)
    {
        m_scope.erase(name.text);
        m_declared[name.text] = &value;
    }

    void declareTyped(const Word& name, std::string_view text)
    {
        if (const auto number = Number::parse(trimmed(text)))
            m_scope[name.text] = *number;
        else
            m_texts.insert(name.text);
    }

    Result<Scope> finish()
    {
        for (const auto& declared : m_declared)
            if (!m_scope.contains(declared.first))
                CLYDE_TRY(resolve(declared.first));
        return std::move(m_scope);
    }

private:
    bool isPending(std::string_view name) const { return m_declared.contains(name) && !m_scope.contains(name); }

    /// Depth first, with a stack of its own, since a chain of params may be long.
    Result<> resolve(std::string_view wanted)
    {
        std::vector<std::string_view> chain{wanted};
        std::set<std::string_view> entered{wanted};
        while (!chain.empty()) {
            const Quantity& value = *m_declared[chain.back()];
            const auto& names = value.expression.names();
            const auto next = std::ranges::find_if(names, [&](const std::string& name) { return isPending(name); });
            if (next == names.end()) {
                CLYDE_TRY(compute(chain.back(), value));
                chain.pop_back();
            } else if (entered.insert(*next).second) {
                chain.emplace_back(*next);
            } else {
                return failAt(value.location, "'{}' depends on itself: {} -> {}", *next,
                              fmt::join(std::ranges::find(chain, *next), chain.end(), " -> "), *next);
            }
        }
        return {};
    }

    Result<> compute(std::string_view name, const Quantity& value)
    {
        for (const std::string& used : value.expression.names())
            if (m_texts.contains(used))
                return failAt(
                    value.location,
                    "in '{}': the define '{}' is text; make it a number or {{ expr = \"...\" }} to use it here", name,
                    used);
        Result<Number> number = evaluate(value, m_scope);
        if (!number)
            number.error().message.insert(0, fmt::format("in '{}': ", name));
        return number.map([&](const Number& result) { m_scope.emplace(name, result); });
    }

    Scope m_scope;
    std::map<std::string_view, const Quantity*> m_declared;
    std::set<std::string_view> m_texts;
};

} // namespace

Result<Scope> evaluateScope(const Experiment& experiment, const DeviceInfo& device, Scope constants)
{
    constants.merge(deviceLimits(device));
    ScopeBuilder builder(std::move(constants));
    std::set<std::string_view> params;
    for (const ParamSpec& param : experiment.params) {
        params.insert(param.name.text);
        builder.declare(param.name, param.value);
    }
    for (const DefineSpec& define : experiment.defines) {
        if (params.contains(define.name.text))
            return failAt(define.name.location,
                          "'{}' is both a param and a define; a numeric define alone also works in expressions",
                          define.name.text);
        if (const auto* quantity = std::get_if<Quantity>(&define.value))
            builder.declare(define.name, *quantity);
        else
            builder.declareTyped(define.name, std::get<std::string>(define.value));
    }
    return builder.finish();
}

Result<Number> evaluate(const Quantity& quantity, const Scope& scope)
{
    return locatedAt(quantity.location, quantity.expression.evaluate(scope));
}

Result<Number> evaluate(const Value& value, const Scope& scope)
{
    if (value.kind == Value::Kind::Number)
        return value.number;
    return evaluate(CLYDE_TRY(toQuantity(value)), scope);
}

Result<std::uint64_t> evaluateCount(const Expression& expression, const Scope& scope, std::string_view what,
                                    std::uint64_t least, const Counters* counters)
{
    const Number value = CLYDE_TRY(expression.evaluate(scope, counters));
    const std::optional<Int128> whole = value.toWhole();
    if (whole && *whole >= least && *whole <= UINT64_MAX)
        return static_cast<std::uint64_t>(*whole);
    const std::string text = value.toString();
    const std::string shown = expression.text() == text ? text : fmt::format("{} = {}", expression.text(), text);
    if (!whole)
        return tl::unexpected(Error{fmt::format("{} must be a whole number, not {}", what, shown),
                                    {},
                                    "'/' is true division. Round with ceil(), floor() or round_up()."});
    if (*whole < least)
        return fail("{} must be at least {}, not {}", what, least, shown);
    return fail("{} must fit in 64 bits, and {} does not", what, shown);
}

Result<std::uint64_t> evaluateCount(const Quantity& quantity, const Scope& scope, std::string_view what,
                                    std::uint64_t least)
{
    return locatedAt(quantity.location, evaluateCount(quantity.expression, scope, what, least));
}

} // namespace clyde
