#pragma once

#include "engine/engine.h"
#include "workflows/quick_check.h"
#include "workspace/experiment_job.h"

class QAction;

namespace clyde {

class WorkbenchContext;

/// Follows each Run with a check on the simulator. It has an engine of its own, and gives way to every command.
class BackgroundCheck : public QObject {
    Q_OBJECT

public:
    explicit BackgroundCheck(WorkbenchContext& context);

    /// Turns it on and off, which is remembered.
    QAction* action() const { return m_action; }

    /// What it has found so far in the run that gave `answer`; or null.
    const QuickCheck* resultFor(const JobAnswer& answer) const
    {
        return m_run.lock().get() == &answer ? &m_result : nullptr;
    }
    bool isBusy() const { return m_job.isPending(); }

signals:
    void changed();

private:
    void follow(const JobAnswerPointer& answer);
    void take(const QuickCheck& result);

    WorkbenchContext& m_context;
    QAction* m_action;
    Engine m_engine;
    Job m_job;
    std::weak_ptr<const JobAnswer> m_run;
    QuickCheck m_result;
};

} // namespace clyde
