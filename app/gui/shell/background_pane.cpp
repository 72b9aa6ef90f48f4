#include "gui/shell/background_pane.h"

namespace clyde {

BackgroundPane::BackgroundPane(WorkbenchContext& context, std::chrono::milliseconds pause)
    : m_context(context), m_pause(pause)
{
    setMinimumHeight(80);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &BackgroundPane::startIfDue);
}

void BackgroundPane::refresh()
{
    ++m_changes;
    m_timer.start(m_pause);
}

void BackgroundPane::paintEvent(QPaintEvent*)
{
    // A dock behind another tab counts as shown, so only painting tells that it has come into view.
    if (!m_timer.isActive() && m_started != m_changes)
        m_timer.start(0);
}

void BackgroundPane::startIfDue()
{
    m_timer.stop();
    if (visibleRegion().isEmpty() || m_started == m_changes)
        return;
    if (!std::exchange(m_started, m_changes))
        makeWidgets();
    std::optional<Request> request = m_context.backgroundRequest();
    if (request)
        request->timeout = std::chrono::minutes(2);
    start(std::move(request));
}

} // namespace clyde
