#pragma once

#include "gui/shell/workbench_context.h"

#include <QWidget>

namespace clyde {

/// A panel that shows something made from the active experiment, on the side engine. It works only while it is in
/// view, and makes its widgets when it first does.
class BackgroundPane : public QWidget {
public:
    /// Call when what it shows may have changed. Work starts after a pause.
    virtual void refresh();

protected:
    BackgroundPane(WorkbenchContext& context, std::chrono::milliseconds pause);

    virtual void makeWidgets() = 0;
    /// Calls submit(), or else shows that there is no experiment.
    virtual void start(std::optional<Request> request) = 0;
    void startIfDue();
    bool hasWidgets() const { return m_started.has_value(); }
    bool isUpToDate() const { return m_shown == m_changes; }

    /// `present` gets the result, unless refresh() comes first.
    template <typename Work, typename Present>
    void submit(Work work, Present present)
    {
        m_job.cancelIfWaiting();
        m_job = m_context.engines().side.submit({JobInfo::Role::Background}, work, this,
                                                [this, present, changes = m_changes](auto result) {
                                                    if (!result || changes != m_changes)
                                                        return;
                                                    m_shown = changes;
                                                    present(std::move(*result));
                                                });
    }

    void paintEvent(QPaintEvent* event) override;

private:
    WorkbenchContext& m_context;
    std::chrono::milliseconds m_pause;
    QTimer m_timer;
    Job m_job;
    std::uint64_t m_changes = 0;
    std::optional<std::uint64_t> m_started;
    std::optional<std::uint64_t> m_shown;
};

} // namespace clyde
