#pragma once

#include "plan/report.h"

namespace clyde {

/// Places a run's times from 0 to 1. A wait that is longer than all the commands together, as for the code generation
/// of a first launch, is folded to a narrow band, so that it does not crowd them out.
class TimeAxis {
public:
    struct Stretch {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        bool isFolded = false;
        double left = 0;
        double right = 0;
    };

    explicit TimeAxis(std::vector<CommandTiming> commands = {});

    double placeOf(std::uint64_t time) const;
    /// From time 0 to the last command's end, in order and without gaps.
    const std::vector<Stretch>& stretches() const { return m_stretches; }

private:
    std::vector<Stretch> m_stretches;
};

} // namespace clyde
