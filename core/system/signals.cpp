#include "system/signals.h"

#include <unistd.h>

#include <csignal>
#include <cstring>

namespace clyde {
namespace {

std::atomic<bool>* interruptFlag = nullptr;
std::atomic<const std::function<void(const void*)>*> badAddressListener;
struct sigaction previousFaultAction {};

void onBadAddress(int signal, siginfo_t* info, void* /*context*/)
{
    // Telling allocates, which is safe in a kernel's thread but not inside a damaged allocator: hence the alarm.
    // Other threads that fault wait here for the first to finish.
    alarm(2);
    const auto* tell = badAddressListener.exchange(nullptr);
    if (tell == nullptr)
        for (;;)
            pause();
    if (info->si_code != SI_KERNEL)
        (*tell)(info->si_addr);
    std::signal(signal, SIG_DFL);
    raise(signal);
}

} // namespace

std::string nameOfSignal(int signal)
{
    return strsignal(signal);
}

bool isSentToEnd(int signal)
{
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT;
}

void surviveFileSizeLimit()
{
    // Unlike SIG_IGN, a handler does not pass to children.
    if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN)
        std::signal(SIGXFSZ, SIG_IGN);
}

InterruptWatch::InterruptWatch(std::atomic<bool>& flag)
{
    interruptFlag = &flag;
    struct sigaction action {};
    action.sa_handler = [](int) { *interruptFlag = true; };
    action.sa_flags = int(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
}

InterruptWatch::~InterruptWatch()
{
    std::signal(SIGINT, SIG_DFL);
}

BadAddressWatch::BadAddressWatch(std::function<void(const void*)> tell) : m_tell(std::move(tell))
{
    badAddressListener = &m_tell;
    struct sigaction action {};
    action.sa_sigaction = onBadAddress;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &previousFaultAction);
}

BadAddressWatch::~BadAddressWatch()
{
    sigaction(SIGSEGV, &previousFaultAction, nullptr);
    badAddressListener = nullptr;
}

} // namespace clyde
