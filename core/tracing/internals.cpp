#include "tracing/internals.h"

namespace clyde {

oclgrind::PluginList& pluginsOf(oclgrind::Context& context);
std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation);

/// An explicit instantiation may name private members.
template <auto plugins, auto groups>
struct PrivateMembers {
    friend oclgrind::PluginList& pluginsOf(oclgrind::Context& context) { return context.*plugins; }
    friend std::vector<oclgrind::Size3>& groupsOf(oclgrind::KernelInvocation& invocation) { return invocation.*groups; }
};
template struct PrivateMembers<&oclgrind::Context::m_plugins, &oclgrind::KernelInvocation::m_workGroups>;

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

} // namespace clyde
