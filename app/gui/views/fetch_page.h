#pragma once

#include "gui/models/buffer_data.h"
#include "gui/models/data_fetcher.h"
#include "gui/theme/empty_state.h"

namespace clyde {

/// Whether an array came from a remote machine, and is so large that only a choice of the user's fetches it whole.
bool isTooFarToFetchUnasked(const Array& array);

/// Stands in for a view while the buffer that it shows is still on a remote machine.
class FetchPage : public EmptyState {
    Q_OBJECT

public:
    FetchPage();

    /// Whether the input and output, and if `compares` also the references, can be read now.
    static bool isHere(const BufferData& buffer, bool compares);
    /// Fetches those.
    void fetch(const BufferData& buffer, bool compares);
    void cancel() { m_fetcher.cancel(); }
    bool isBusy() const { return m_fetcher.isBusy(); }

signals:
    void arrived();
    /// The wait is long, or has failed, so this page should be shown.
    void hasNews();

private:
    void describe(double fraction);

    QString m_name;
    DataFetcher m_fetcher;
};

} // namespace clyde
