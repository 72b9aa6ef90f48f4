#include "tracing/internals.h"

namespace clyde {

oclgrind::PluginList& pluginsOf(oclgrind::Context& context);
std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation);
oclgrind::WorkItem::State& stateOf(oclgrind::WorkItem& item);

/// An explicit instantiation may name private members.
template <auto plugins, auto groups, auto state>
struct PrivateMembers {
    friend oclgrind::PluginList& pluginsOf(oclgrind::Context& context) { return context.*plugins; }
    friend std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation) { return invocation.*groups; }
    friend oclgrind::WorkItem::State& stateOf(oclgrind::WorkItem& item) { return item.*state; }
};
template struct PrivateMembers<&oclgrind::Context::m_plugins, &oclgrind::KernelInvocation::m_workGroups,
                               &oclgrind::WorkItem::m_state>;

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

} // namespace clyde
