#include "tracing/internals.h"

namespace clyde {

oclgrind::PluginList& pluginsOf(oclgrind::Context& context);
std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation);
oclgrind::WorkItem::State& stateOf(oclgrind::WorkItem& item);
std::pair<oclgrind::MemoryPool&, std::vector<oclgrind::TypedValue>&> resultsOf(oclgrind::WorkItem& item);

/// An explicit instantiation may name private members.
template <auto plugins, auto groups, auto state, auto pool, auto values>
struct PrivateMembers {
    friend oclgrind::PluginList& pluginsOf(oclgrind::Context& context) { return context.*plugins; }
    friend std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation) { return invocation.*groups; }
    friend oclgrind::WorkItem::State& stateOf(oclgrind::WorkItem& item) { return item.*state; }
    friend std::pair<oclgrind::MemoryPool&, std::vector<oclgrind::TypedValue>&> resultsOf(oclgrind::WorkItem& item)
    {
        return {item.*pool, item.*values};
    }
};
template struct PrivateMembers<&oclgrind::Context::m_plugins, &oclgrind::KernelInvocation::m_workGroups,
                               &oclgrind::WorkItem::m_state, &oclgrind::WorkItem::m_pool,
                               &oclgrind::WorkItem::m_values>;

void removeBuiltinPlugins(oclgrind::Context& context)
{
    for (const auto& [plugin, isOwned] : std::exchange(pluginsOf(context), {}))
        if (isOwned)
            delete plugin;
}

std::vector<oclgrind::Size3>& groupsToRun(const oclgrind::KernelInvocation& invocation)
{
    return groupsOf(const_cast<oclgrind::KernelInvocation&>(invocation));
}

void haltWorkItem(const oclgrind::WorkItem& item)
{
    auto& halted = const_cast<oclgrind::WorkItem&>(item);
    stateOf(halted) = oclgrind::WorkItem::FINISHED;
    const_cast<oclgrind::WorkGroup*>(item.getWorkGroup())->notifyFinished(&halted);
}

void releaseOldResults(const oclgrind::WorkItem& item)
{
    const auto [pool, values] = resultsOf(const_cast<oclgrind::WorkItem&>(item));
    oclgrind::MemoryPool kept;
    const auto moveAll = [&values = values](oclgrind::MemoryPool& to) {
        for (oclgrind::TypedValue& value : values)
            if (value.data != nullptr)
                value = to.clone(value);
    };
    moveAll(kept);
    std::destroy_at(&pool);
    moveAll(*std::construct_at(&pool));
}

} // namespace clyde
