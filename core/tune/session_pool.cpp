#include "tune/session_pool.h"

#include <QThreadPool>

namespace clyde {

struct SessionPool::Member {
    Member()
    {
        thread.setMaxThreadCount(1);
        thread.setExpiryTimeout(-1);
    }

    ~Member() { thread.waitForDone(); }

    std::optional<Session> session{std::in_place};
    QThreadPool thread;
};

SessionPool::SessionPool(Session& first, std::size_t size) : m_first(first), m_others(size - 1)
{
    std::ranges::generate(m_others, [] { return std::make_unique<Member>(); });
    // A flag, which a signal handler may set, cannot be waited for.
    m_stopRelay = std::jthread([this](const std::stop_token& ending) {
        for (; !ending.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5)))
            for (const auto& member : m_others)
                member->session->control().stopRequested = m_first.control().stopRequested.load();
    });
}

SessionPool::~SessionPool()
{
    m_stopRelay = {};
    for (const auto& member : m_others)
        member->thread.start([&session = member->session] { session.reset(); });
}

std::future<void> SessionPool::start(std::size_t number, const Work& work)
{
    Member& member = *m_others[number - 1];
    const auto task =
        std::make_shared<std::packaged_task<void()>>([&member, &work, number] { work(*member.session, number); });
    std::future<void> done = task->get_future();
    member.thread.start([task] { (*task)(); });
    return done;
}

void SessionPool::runOn(std::size_t number, const Work& work)
{
    if (number == 0)
        work(m_first, 0);
    else
        start(number, work).get();
}

void SessionPool::runOnAll(const Work& work)
{
    std::vector<std::future<void>> others;
    for (std::size_t number = 1; number < size(); ++number)
        others.push_back(start(number, work));
    work(m_first, 0);
    for (std::future<void>& other : others)
        other.get();
}

} // namespace clyde
