#pragma once

#include "engine/session.h"

namespace clyde {

/// What the original of a kernel left in its outputs, which variants and tuned configurations must match.
class OriginalOutputs {
public:
    /// The buffers that OriginalOutputs needs the data of.
    static std::vector<bool> outputsOf(const Plan& plan);

    /// `run` is a whole run of `plan` that passed its checks. `name` stands for it in messages.
    OriginalOutputs(std::string name, const Plan& plan, const RunResult& run);

    /// Checks that hold the outputs of `plan` to these, within twice the tolerance that its own checks have.
    std::vector<CheckPlan> checksFor(const Plan& plan) const;
    /// The outputs of `plan` that cannot be compared, since their size or type is another.
    std::vector<std::size_t> misfitsOf(const Plan& plan) const;

private:
    struct Output {
        Array contents;
        bool changed = false;
        /// For each column. Empty unless the default tolerance would miss all that the run did.
        std::vector<std::optional<Tolerance>> fineTolerances;
    };

    void addChecks(const Plan& plan, std::size_t buffer, std::vector<CheckPlan>& checks) const;

    std::string m_name;
    std::map<std::size_t, Output> m_outputs; ///< by buffer
};

/// Whether a buffer is on either side of a check.
bool hasCheck(const Plan& plan, std::size_t buffer);

/// Whether a buffer is no output, but a stage on the way to what the checks verify, as partial sums are. It finds out
/// by a run in which the last step to take the buffer is denied what the others left there.
bool isIntermediate(Session& session, const DeviceInfo& device, Plan plan, std::size_t buffer, Timeout timeout);

} // namespace clyde
