#pragma once

#include "tune/tune.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

namespace clyde {

/// Keeps a search's results file up to date, and tells the user how far the search is.
class TuneJournal {
public:
    using Progressed = decltype(JobControl::progressed);

    TuneJournal(TuneRecord& record, const TuneOptions& options, Progressed progressed);

    /// Takes over the trials of the search to resume, if any, and makes sure that the file can be written.
    Result<> open();
    /// `pending` trials are nearly done.
    void noteProgress(std::size_t pending);
    Result<> close();

private:
    Result<> resume();
    Result<> save() const;

    TuneRecord& m_record;
    const TuneOptions& m_options;
    Progressed m_progressed;
    std::string m_path;
    std::size_t m_trialsAtStart = 0;
    QElapsedTimer m_age;
    QDeadlineTimer m_nextUpdate;
    QDeadlineTimer m_nextSave;
};

} // namespace clyde
