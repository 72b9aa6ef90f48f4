#include "runtime/printf_capture.h"

#include <array>
#include <cstdio>
#include <thread>

namespace clyde {

PrintfCapture::PrintfCapture(std::function<void(const Printed&)> forward) : m_forward(std::move(forward))
{
    std::thread([this] {
        for (;; m_pipe.awaitOutput())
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
    const std::size_t size = m_pipe.readInto(piece);
    if (size == 0)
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
