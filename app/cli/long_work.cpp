#include "cli/long_work.h"

#include "system/process.h"

#include <cstdio>

namespace clyde {

LongWork::LongWork(Session& session, const std::string& hint)
    : m_interrupts(session.control().stopRequested), m_showsProgress(isTerminal(StandardStream::Error))
{
    if (!m_showsProgress)
        return;
    const auto shownFrom = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    session.control().progressed = [shownFrom, hint](const std::string& activity, double fraction) {
        if (std::chrono::steady_clock::now() >= shownFrom)
            fmt::print(stderr, "\r\033[K{}{}  ({})", activity,
                       fraction < 0 ? "" : fmt::format(" {:.0f}%", fraction * 100), hint);
    };
}

LongWork::~LongWork()
{
    if (m_showsProgress)
        std::fputs("\r\033[K", stderr);
}

} // namespace clyde
