#pragma once

#include "bench/history.h"

#include <QObject>
#include <QThreadPool>

#include <map>
#include <tuple>

namespace clyde {

class WorkbenchContext;

struct HistoryRow {
    HistoryEntry entry;  ///< without its files
    std::string changes; ///< to the lines of the entry before: "+3 -1"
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
    std::vector<HistoryRow> readRows(const std::string& experiment);

    WorkbenchContext& m_context;
    std::vector<HistoryRow> m_rows;
    /// HistoryRow::changes by an entry's number and time, so that no diff is made twice. Only the worker uses it.
    std::map<std::tuple<std::string, std::uint64_t, std::int64_t>, std::string> m_changes;
    bool m_isFollowed = false;
    QThreadPool m_worker; ///< last, so that its work ends before the rest goes
};

} // namespace clyde
