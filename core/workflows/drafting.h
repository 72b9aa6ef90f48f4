#pragma once

#include "draft/draft.h"
#include "workflows/run.h"

namespace clyde {

/// Reads kernels' bodies and tries drafted launches, both on the simulator, where a kernel can do no harm.
class DraftingSimulator {
public:
    /// Builds the request's program for the simulator, as the requested device would see it.
    DraftingSimulator(Session& session, const Request& request);

    /// Gives `program` the bodies of its kernels; of only the first and the requested one, if it has very many.
    void addBodies(BuiltProgram& program) const;
    /// Empty if the simulator cannot build the program. `program` has the layouts of the parameters' types.
    DraftTrial trialFor(const std::string& path, const BuiltProgram& program) const;

private:
    Session& m_session;
    const Request& m_request;
    std::shared_ptr<const BuiltProgram> m_simulated;
};

/// Has each fault in the report of a drafted launch say which of the draft's values to look at.
void addDraftDoubts(Report& report);
void addDraftDoubts(Diagnostics& faults, const Report& report);

} // namespace clyde
