#pragma once

#include "plan/check_sources.h"
#include "runtime/buffer_set.h"

namespace clyde {

/// Looks at the inputs of references between launches, to tell whether a kernel under test spoiled them.
class InputWatch {
public:
    InputWatch(const RunContext& run, BufferSet& buffers);

    bool isDue(std::uint64_t launchesDone) const { return m_due.contains(launchesDone); }
    /// Call when it is due, with the device idle.
    Result<> look(std::uint64_t launchesDone);
    /// Fails the checks of `result`, which has its buffers, whose references read a spoiled input.
    void failSpoiledChecks(RunResult& result) const;

private:
    struct Sight {
        std::uint64_t checksum = 0;
        bool holdsData = false; ///< anything but zeros
    };

    const Sight& sightAt(std::uint64_t launchesDone, std::size_t memory) const;
    bool wasSpoiled(const WatchedInput& input) const;

    BufferSet& m_buffers;
    std::vector<WatchedInput> m_inputs;
    std::set<std::uint64_t> m_due;
    std::map<std::uint64_t, std::map<std::size_t, Sight>> m_sights; ///< by launches done, then by memory
};

} // namespace clyde
