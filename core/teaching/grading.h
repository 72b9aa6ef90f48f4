#pragma once

#include "teaching/goals.h"

namespace clyde {

struct Grades {
    /// Ok if every submission passes, and CheckFailed if not; or why they were not all judged.
    Status status = Status::Ok;
    Diagnostics problems; ///< with the exercise, or the device
    std::string experimentPath;
    std::vector<Verdict> verdicts; ///< in the order given; none unless the exercise is sound

    std::size_t passed() const;
    std::size_t unjudged() const;
    /// "18 of 20 submissions pass"
    std::string summary() const;
    /// Its path below the deepest folder that holds them all.
    std::string nameOf(const Verdict& verdict) const;
};

/// The paths, made absolute, with each folder replaced by the .cl files below it, sorted.
Result<std::vector<std::string>> findSubmissions(const std::vector<std::string>& paths);

/// Judges the files so that none can make another fail, `jobs` files at a time; 0 means one for each core. `session`
/// works out what is expected, reports progress, and can stop them all. Blocks.
Grades gradeSubmissions(Session& session, const Request& request, const std::vector<std::string>& submissions,
                        unsigned jobs = 0);

} // namespace clyde
