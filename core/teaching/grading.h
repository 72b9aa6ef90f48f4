#pragma once

#include "teaching/goals.h"
#include "teaching/handed_in.h"

namespace clyde {

/// A file's name as text that tells it from all others: a byte that is not printable UTF-8 is written like "\xFC".
std::string escapedName(std::string_view name);

struct Grades {
    /// Ok if every submission passes, and CheckFailed if not; or why they were not all judged.
    Status status = Status::Ok;
    Diagnostics problems; ///< with the exercise, or the device
    std::string experimentPath;
    std::vector<Verdict> verdicts;    ///< in the order given; none unless the exercise is sound
    std::vector<std::string> leftOut; ///< as in HandedIn

    std::size_t passed() const;
    std::size_t unjudged() const;
    /// "18 of 20 submissions pass"
    std::string summary() const;
    /// Names the files that were left out, if any were.
    std::optional<std::string> describeLeftOut() const;
    /// Its path below the deepest folder that holds them all. See escapedName().
    std::string nameOf(const Verdict& verdict) const;
};

/// Judges the files so that none can make another fail, `jobs` files at a time; 0 means one for each core. `session`
/// works out what is expected, reports progress, and can stop them all. Blocks.
/// They run on the simulator unless the request names a device or a host.
Grades gradeSubmissions(Session& session, Request request, const HandedIn& handedIn, unsigned jobs = 0);

} // namespace clyde
