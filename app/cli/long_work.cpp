#include "cli/long_work.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace clyde {
namespace {

std::atomic<bool>* stopFlag = nullptr;

} // namespace

LongWork::LongWork(Session& session, const std::string& hint) : m_showsProgress(isatty(STDERR_FILENO) != 0)
{
    stopFlag = &session.control().stopRequested;
    struct sigaction action {};
    action.sa_handler = [](int) { *stopFlag = true; };
    action.sa_flags = int(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);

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
    std::signal(SIGINT, SIG_DFL);
    if (m_showsProgress)
        std::fputs("\r\033[K", stderr);
}

} // namespace clyde
