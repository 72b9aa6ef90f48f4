#pragma once

#include "workflows/bench/history.h"

#include <QObject>
#include <QThreadPool>

namespace clyde {

class WorkbenchContext;

struct HistoryRow {
    HistoryEntry entry;
    std::string diff; ///< from the entry before
};

/// Adds the window's runs to their experiments' histories, and reads the active one's, off the GUI thread.
class HistoryKeeper : public QObject {
    Q_OBJECT

public:
    explicit HistoryKeeper(WorkbenchContext& context);

    void add(const std::string& experiment, std::vector<HistoryEntry> entries);
    /// Within the active experiment; 0 for none.
    void pin(std::uint64_t number);
    /// Starts to keep rows() up to date.
    void follow();
    /// Newest first.
    const std::vector<HistoryRow>& rows() const { return m_rows; }

signals:
    void changed();
    void failed(const QString& reason);

private:
    void change(const std::string& experiment, const std::function<Result<>(const History&)>& work);
    void reload();

    WorkbenchContext& m_context;
    std::vector<HistoryRow> m_rows;
    bool m_isFollowed = false;
    QThreadPool m_worker; ///< last, so that its work ends before the rest goes
};

} // namespace clyde
