#pragma once

#include "engine/session.h"

#include <future>
#include <thread>

namespace clyde {

/// Sessions that work side by side, each on a thread of its own and with its own processes. Number 0 is the
/// caller's, on the caller's thread; a request to stop that one reaches all.
class SessionPool {
public:
    using Work = std::function<void(Session& session, std::size_t number)>;

    SessionPool(Session& first, std::size_t size);
    ~SessionPool();

    std::size_t size() const { return m_others.size() + 1; }
    /// Both wait until the work is done.
    void runOn(std::size_t number, const Work& work);
    void runOnAll(const Work& work);

private:
    struct Member;

    std::future<void> start(std::size_t number, const Work& work);

    Session& m_first;
    std::vector<std::unique_ptr<Member>> m_others;
    std::jthread m_stopRelay;
};

} // namespace clyde
