#pragma once

#include "bench/history.h"
#include "gui/shell/workbench_context.h"

namespace clyde {

using BenchResultPointer = std::shared_ptr<const Fingerprinted<BenchReport>>;

/// Benches the active experiment, and keeps each experiment's newest result.
class BenchController : public QObject {
    Q_OBJECT

public:
    explicit BenchController(WorkbenchContext& context);

    WorkbenchContext& context() const { return m_context; }
    /// Fills in the request. The devices of `asked` are timed after the chosen one. Does nothing while busy.
    void start(BenchRequest asked);
    bool isBusy() const { return m_job.isPending(); }
    /// Of the active experiment; or null.
    BenchResultPointer result() const;
    /// Makes the next bench measure ceilings anew.
    void forgetCeilings() { m_ceilings.clear(); }

signals:
    void changed();
    /// The active experiment could not be timed at all, and keeps its earlier result.
    void refused(const QString& reason);
    void finished(const clyde::BenchReport& bench, const clyde::Request& request);

private:
    void finish(const BenchResultPointer& result);

    WorkbenchContext& m_context;
    std::map<std::string, BenchResultPointer> m_results;
    CeilingsByDevice m_ceilings;
    Job m_job;
};

} // namespace clyde
