#pragma once

#include "workflows/original_outputs.h"

#include <set>

namespace clyde {

/// The work that is done once for all configurations: untimed steps that no tuned value affects, and the
/// original's run, whose outputs the others must match.
class TuneReference {
public:
    static Outcome<TuneReference> make(Session& session, const DeviceInfo& device, const Plan& basis, Timeout timeout);

    /// `plan`, less the steps that need not run again, and with checks against the original's outputs.
    Result<Plan> adapt(Plan plan) const;
    /// The outputs that nothing verifies, since they have no check and the original is wrong.
    const std::vector<std::string>& unverified() const { return m_unverified; }

private:
    void chooseSharedSteps(const Plan& basis);
    /// Equal for plans in which the shared steps give the same results.
    std::string fingerprintOfSharedSteps(const Plan& plan) const;
    void dropSharedSteps(Plan& plan) const;
    Outcome<void> runOriginal(Session& session, const DeviceInfo& device, const Plan& plan, Timeout timeout);
    Result<> addChecks(Plan& plan) const;

    std::vector<std::size_t> m_sharedItems; ///< indices into the top group of Plan::sequence
    std::optional<std::set<std::string>> m_namesReached;
    std::string m_sharedFingerprint;
    std::map<std::size_t, Array> m_sharedResults; ///< by buffer
    std::optional<OriginalOutputs> m_original;
    std::set<std::size_t> m_intermediates; ///< buffers
    std::vector<std::string> m_unverified;
};

/// Whether the run changed a buffer, other than those that untimed steps alone may write.
bool timedStepsWrote(const Plan& plan, const RunResult& run);

} // namespace clyde
