#include "runtime/printf_capture.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>
#include <thread>

namespace clyde {

PrintfCapture::PrintfCapture(std::function<void(const Printed&)> forward) : m_forward(std::move(forward))
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "pipe");
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    m_pipe = ends[0];
    fcntl(m_pipe, F_SETFL, O_NONBLOCK);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);

    std::thread([this] {
        for (pollfd readable{m_pipe, POLLIN, 0};; poll(&readable, 1, -1))
            forwardSome();
    }).detach();
}

void PrintfCapture::finishRequest()
{
    std::fflush(stdout);
    while (forwardSome()) {
    }
    const std::scoped_lock lock(m_mutex);
    if (m_printed > limit)
        m_forward({.bytesCut = m_printed - limit});
    m_printed = 0;
}

bool PrintfCapture::forwardSome()
{
    const std::scoped_lock lock(m_mutex);
    std::array<char, 1 << 16> piece;
    const ssize_t size = TEMP_FAILURE_RETRY(read(m_pipe, piece.data(), piece.size()));
    if (size <= 0)
        return false;
    const std::uint64_t kept = std::min<std::uint64_t>(size, limit - std::min(m_printed, limit));
    m_printed += size;
    // Past the limit only the count goes on, now and then, in case the kernel never ends.
    const auto now = std::chrono::steady_clock::now();
    if (kept > 0 || now - m_forwardedAt > std::chrono::milliseconds(100)) {
        m_forward({std::string(piece.data(), kept), m_printed - std::min(m_printed, limit)});
        m_forwardedAt = now;
    }
    return true;
}

} // namespace clyde
