#include "system/output_pipe.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>

namespace clyde {

OutputPipe::OutputPipe()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "pipe");
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    m_pipe = ends[0];
    fcntl(m_pipe, F_SETFL, O_NONBLOCK);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

void OutputPipe::awaitOutput() const
{
    pollfd readable{m_pipe, POLLIN, 0};
    poll(&readable, 1, -1);
}

std::size_t OutputPipe::readInto(std::span<char> room) const
{
    return std::max<ssize_t>(TEMP_FAILURE_RETRY(read(m_pipe, room.data(), room.size())), 0);
}

} // namespace clyde
