#pragma once

#include "engine/session.h"

#include <set>

namespace clyde {

/// The work that is done once for all configurations: untimed steps that no tuned value affects, and, for an
/// experiment without checks, the output that the others must match.
class TuneReference {
public:
    static Outcome<TuneReference> make(Session& session, const DeviceInfo& device, const Plan& basis, Timeout timeout);

    /// `plan`, less the steps that need not run again, and with checks if it had none.
    Result<Plan> adapt(Plan plan) const;
    /// The buffers that a run of an adapted plan must leave as they are, or its `equals` checks would prove nothing.
    std::vector<std::size_t> inputsToKeep(const Plan& adapted) const;

private:
    void chooseSharedSteps(const Plan& basis);
    /// Equal for plans in which the shared steps give the same results.
    std::string essenceOf(const Plan& plan) const;
    void dropSharedSteps(Plan& plan) const;
    Result<> addChecks(Plan& plan) const;

    std::vector<std::size_t> m_sharedItems; ///< indices into the top group of Plan::sequence
    std::size_t m_ownItems = 0;             ///< the others
    std::vector<std::size_t> m_inputs;
    std::optional<std::set<std::string>> m_namesReached;
    std::string m_essence;
    std::map<std::size_t, Array> m_sharedResults; ///< by buffer
    std::map<std::size_t, Array> m_expected;      ///< by buffer
};

/// Whether the run changed a buffer, other than those that untimed steps alone may write.
bool timedStepsWrote(const Plan& plan, const RunResult& run);

} // namespace clyde
