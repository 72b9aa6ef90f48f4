#pragma once

#include "workflows/trace.h"

namespace clyde {

/// A limit for each build and each run that suits exercises of the usual size.
constexpr std::chrono::seconds defaultGoalTimeout{10};

/// One run that goals are judged on.
struct Trial {
    std::vector<Define> settings; ///< those of its case; none for the experiment's own values
    std::uint64_t seed = 0;       ///< as Overrides::seed

    /// "n = 100, seed 1"; empty for the experiment as it stands.
    std::string describe() const;
    /// `request`, changed so that Run, Check and Trace repeat this trial.
    Request appliedTo(Request request) const;
    /// The same as an edit to an experiment's text.
    Result<std::string> writtenInto(std::string experimentText) const;
};

/// Why a goal failed, and where to look next.
struct Evidence {
    Trial trial;
    /// Never empty; the first is an error. For a check they are its findings, and a budget marks the costliest line.
    Diagnostics diagnostics;
    std::optional<ElementQuery> mismatch; ///< the first wrong element, for traceElement()
    std::optional<ItemQuery> item;        ///< a work-item that is over budget, for traceItem()
};

struct Goal {
    enum class Kind { Builds, Clean, Values, Budget };
    enum class State { Untried, Holds, Fails };

    Kind kind = Kind::Builds;
    std::string title; ///< plain text: "At most 2 global reads for each work-item"
    State state = State::Untried;
    std::string note; ///< one line of plain text: what went wrong, what was counted, or what it waits for
    std::optional<Evidence> evidence; ///< if it fails
};

/// How one kernel file did.
struct Verdict {
    std::string path; ///< absolute
    std::string text; ///< as judged, which is what its diagnostics refer to
    /// Ok if every goal holds. Invalid if the exercise or the machine is at fault, and not the kernel.
    Status status = Status::Ok;
    std::vector<Goal> goals;
    Diagnostics problems; ///< why the goals could not be judged
    /// With the experiment's own values, if it ended and Request::wantedData named buffers. It has a plan and a run.
    ReportPointer firstRun;

    bool isJudged() const { return status != Status::Invalid && status != Status::Stopped; }
    std::size_t goalsHeld() const;
    /// "3 of 5 goals hold"
    std::string summary() const;
    /// The note of the first goal that fails, or the first problem; empty if there is neither.
    std::string reason() const;
};

/// An experiment's goals, none of them tried. One without [goals] still has to build and pass its checks.
std::vector<Goal> listGoals(const Experiment& experiment);

/// Judges a kernel file in place of the exercise's source in the experiment that `request` names. With no `kernel`,
/// judges that source itself. Blocks.
Verdict judgeGoals(Session& session, const Request& request, const std::string& kernel = {});

} // namespace clyde
