#pragma once

#include "tune/candidates.h"
#include "tune/screen.h"
#include "workflows/run.h"

namespace clyde {

/// An experiment that is ready to be tuned.
struct TunedExperiment {
    Request request;    ///< for one device, with the experiment's text and its sources fixed as they were at the start
    Timeout runTimeout; ///< for a configuration's run; the request's is for builds and the reference
    Experiment experiment;
    Space space;
    std::optional<Screen> screen;
    Scope screenedConstants; ///< the source's names, as `screen` knows them
    /// A configuration that has a plan: the experiment as written, or else one of the first in the space.
    Report basis;
    bool basisIsAsWritten = true;

    /// Builds and plans a configuration.
    Report prepare(Session& session, ConfigIndex index) const;
    /// See TuneRecord::key.
    std::string key() const;
};

/// A report in place of it says why there is nothing to tune.
tl::expected<std::unique_ptr<TunedExperiment>, Report> prepareTuning(Session& session, const Request& request,
                                                                     bool tunesLocalSizes);

} // namespace clyde
