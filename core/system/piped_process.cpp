#include "system/piped_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace clyde {
namespace {

constexpr int tickMs = 100;
constexpr std::size_t keptErrorOutput = 16 << 10;
constexpr std::size_t roomyQueueLength = 8;

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& settings)
{
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (!settings.contains(std::string(*entry, std::strcspn(*entry, "="))))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : settings)
        if (!value.empty())
            entries.emplace_back(name).append("=").append(value);
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& words)
{
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// The child gets a signal when the calling thread ends.
int spawn(PipedProcess::Launch launch, int stream, int errors)
{
    std::vector<std::string> environment = environmentWith(launch.settings);
    const std::vector<char*> arguments = pointersTo(launch.arguments);
    const std::vector<char*> variables = pointersTo(environment);
    const std::string complaint = launch.arguments.front() + " could not be started\n";
    const int child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (launch.keepsTerminal)
        std::signal(SIGINT, SIG_IGN);
    else
        setsid();
    dup2(stream, STDIN_FILENO);
    dup2(stream, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    execvpe(arguments.front(), arguments.data(), variables.data());
    std::ignore = ::write(STDERR_FILENO, complaint.data(), complaint.size());
    _exit(PipedProcess::notStarted);
}

bool hasExited(int process)
{
    siginfo_t status{};
    return waitid(P_PID, process, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0;
}

} // namespace

PipedProcess::~PipedProcess()
{
    if (!m_thread.joinable())
        return;
    kill();
    m_thread.join();
    close(m_wake);
}

void PipedProcess::start(Launch launch, Listener listener)
{
    m_listener = std::move(listener);
    m_wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    m_thread = std::thread([this, launch = std::move(launch)] { serve(launch); });
}

void PipedProcess::write(std::string bytes)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_isKilled)
        m_waiting.push_back(std::move(bytes));
    eventfd_write(m_wake, 1);
}

bool PipedProcess::awaitRoom()
{
    std::unique_lock lock(m_mutex);
    return m_drained.wait_for(lock, std::chrono::milliseconds(5),
                              [this] { return m_isKilled || m_waiting.size() < roomyQueueLength; });
}

void PipedProcess::kill()
{
    const std::scoped_lock lock(m_mutex);
    m_isKilled = true;
    eventfd_write(m_wake, 1);
}

void PipedProcess::serve(const Launch& launch)
{
    std::array stream{-1, -1};
    std::array errors{-1, -1};
    const bool hasPipes =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream.data()) == 0 && pipe2(errors.data(), O_CLOEXEC) == 0;
    const int process = hasPipes ? spawn(launch, stream[1], errors[1]) : -1;
    if (process < 0)
        m_errorOutput = std::strerror(errno);
    close(stream[1]);
    close(errors[1]);

    int status = W_EXITCODE(notStarted, 0);
    if (process > 0) {
        fcntl(errors[0], F_SETFL, O_NONBLOCK);
        exchange(process, stream[0], errors[0]);
        ::kill(-process, SIGKILL);
        ::kill(process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
        readErrors(errors[0]);
    }
    close(stream[0]);
    close(errors[0]);
    kill();
    m_listener.ended({WIFSIGNALED(status), WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)});
}

/// Until the process has exited and all its output is read, or it is to be killed.
void PipedProcess::exchange(int process, int stream, int errors)
{
    std::vector<char> piece(1 << 18);
    for (bool hasOutput = true, hasErrors = true;; m_listener.ticked()) {
        std::unique_lock lock(m_mutex);
        if (m_isKilled)
            return;
        const short wanted = m_waiting.empty() ? POLLIN : POLLIN | POLLOUT;
        lock.unlock();
        std::array watched{pollfd{hasOutput ? stream : -1, wanted, 0}, pollfd{hasErrors ? errors : -1, POLLIN, 0},
                           pollfd{m_wake, POLLIN, 0}};
        poll(watched.data(), watched.size(), hasOutput ? tickMs : 2);
        eventfd_t wakings = 0;
        eventfd_read(m_wake, &wakings);

        const bool isOver = hasExited(process);
        const ssize_t size = recv(stream, piece.data(), piece.size(), MSG_DONTWAIT);
        hasOutput = size > 0 || (size < 0 && errno == EAGAIN);
        hasErrors = readErrors(errors);
        if (size > 0)
            m_listener.wrote({piece.data(), static_cast<std::size_t>(size)});
        else if (isOver)
            return;
        writeSome(stream);
    }
}

/// False once no more can come.
bool PipedProcess::readErrors(int errors)
{
    std::array<char, 1 << 16> piece;
    const ssize_t size = read(errors, piece.data(), piece.size());
    if (size > 0) {
        m_errorOutput.append(piece.data(), size);
        m_errorOutput.erase(0, m_errorOutput.size() - std::min(m_errorOutput.size(), keptErrorOutput));
    }
    return size != 0;
}

void PipedProcess::writeSome(int stream)
{
    const std::scoped_lock lock(m_mutex);
    while (!m_waiting.empty()) {
        const std::string_view rest = std::string_view(m_waiting.front()).substr(m_sentOfFirst);
        const ssize_t size = send(stream, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size < 0)
            return;
        m_sentOfFirst += size;
        if (m_sentOfFirst == m_waiting.front().size()) {
            m_waiting.pop_front();
            m_sentOfFirst = 0;
            m_drained.notify_all();
        }
    }
}

} // namespace clyde
