#pragma once

#include "gui/shell/workbench_context.h"
#include "profile/profile.h"

namespace clyde {

using ProfileResultPointer = std::shared_ptr<const Fingerprinted<ProfileReport>>;

/// Profiles the active experiment, and keeps the newest result.
class ProfileController : public QObject {
    Q_OBJECT

public:
    explicit ProfileController(WorkbenchContext& context);

    /// Does nothing while busy.
    void start();
    bool isBusy() const { return m_job.isPending(); }
    /// Null unless it is of the active experiment.
    ProfileResultPointer result() const;
    bool isStale() const { return result() && !m_context.isCurrent(m_result->fingerprint); }

signals:
    void started();
    void finished(const clyde::ProfileResultPointer& result);
    /// Anything above may give another answer.
    void changed();

private:
    WorkbenchContext& m_context;
    ProfileResultPointer m_result;
    Job m_job;
};

} // namespace clyde
