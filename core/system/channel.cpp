#include "system/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

namespace clyde {

Channel::Channel(std::function<void()> cleanUp)
    : m_input(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), m_output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)),
      m_cleanUp(std::move(cleanUp))
{
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setpgid(0, 0);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN); // shared memory counts as a file
    // Crashes are routine here, and dumping a driver's address space takes seconds.
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);

    std::thread([this] {
        pollfd hangUp{m_input, POLLRDHUP, 0};
        while (poll(&hangUp, 1, -1) <= 0) {
        }
        end();
    }).detach();
}

std::string Channel::receive()
{
    std::array<char, 1 << 16> piece;
    for (;;) {
        if (auto payload = m_frames.next())
            return std::move(*payload);
        const ssize_t size = TEMP_FAILURE_RETRY(read(m_input, piece.data(), piece.size()));
        if (size <= 0)
            end();
        m_frames.append({piece.data(), static_cast<std::size_t>(size)});
    }
}

void Channel::send(std::string_view payload)
{
    const std::string frame = toFrame(payload);
    const std::scoped_lock lock(m_sending);
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t size = TEMP_FAILURE_RETRY(write(m_output, rest.data(), rest.size()));
        if (size <= 0)
            end();
        rest.remove_prefix(size);
    }
}

void Channel::end()
{
    m_ending.lock();
    if (m_cleanUp)
        m_cleanUp();
    kill(-getpid(), SIGKILL);
    _exit(0);
}

} // namespace clyde
