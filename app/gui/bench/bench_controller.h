#pragma once

#include "workflows/bench/history.h"

#include <QObject>

namespace clyde {

class Engine;
class WorkbenchContext;

/// A finished bench, and what it was asked.
struct BenchResult {
    BenchReport bench;
    Request request;
    std::function<bool()> isCurrent; ///< whether the text and the device are still those that were timed
};

using BenchResultPointer = std::shared_ptr<const BenchResult>;

/// Benches the active experiment on the engine, and keeps each experiment's newest result.
class BenchController : public QObject {
    Q_OBJECT

public:
    BenchController(WorkbenchContext& context, Engine& engine);

    WorkbenchContext& context() const { return m_context; }
    /// Fills in the request. The devices of `asked` are timed after the chosen one. Does nothing while busy.
    void start(BenchRequest asked);
    bool isBusy() const { return m_isBusy; }
    /// Of the active experiment; or null.
    BenchResultPointer result() const;
    /// Makes the next bench measure ceilings anew.
    void forgetCeilings() { m_ceilings.clear(); }

signals:
    void changed();
    /// The active experiment could not be timed at all, and keeps its earlier result.
    void refused(const QString& reason);
    void finished(const clyde::BenchResultPointer& result);

private:
    void setBusy(bool busy);

    WorkbenchContext& m_context;
    Engine& m_engine;
    std::map<std::string, BenchResultPointer> m_results;
    CeilingsByDevice m_ceilings;
    std::uint64_t m_startCount = 0;
    bool m_isBusy = false;
};

} // namespace clyde
