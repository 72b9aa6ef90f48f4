#pragma once

#include "gui/models/background_job.h"
#include "system/bytes.h"

#include <QTimer>

#include <atomic>
#include <vector>

namespace clyde {

/// Brings the data that a view is about to read from a remote machine, off the GUI thread.
class DataFetcher : public QObject {
    Q_OBJECT

public:
    DataFetcher();

    /// Whether all of `parts` can be read now. If not, they are fetched in place of any others.
    bool require(std::vector<Bytes> parts);
    void cancel();
    bool isBusy() const { return m_job.isBusy(); }
    /// The size of what is being fetched.
    std::uint64_t size() const;
    /// Why the parts last required will not come.
    const std::optional<Error>& failure() const { return m_failure; }

signals:
    /// Only for a fetch that takes long enough to notice.
    void progressed(double fraction);
    void finished();

private:
    std::vector<Bytes> m_parts;
    std::optional<Error> m_failure;
    std::shared_ptr<std::atomic<double>> m_fraction;
    QTimer m_progress;
    BackgroundJob m_job;
};

} // namespace clyde
