#pragma once

#include <boost/context/fiber.hpp>

#include <functional>
#include <vector>

namespace clyde::sim {

/// A stack for each work-item of a group, with a guard page below it.
class Fibres {
public:
    using Body = std::function<void(std::uint32_t index)>;

    Fibres(std::size_t count, std::size_t stackSize, Body body);
    /// No fibre may be inside its body.
    ~Fibres();
    Fibres(const Fibres&) = delete;
    Fibres& operator=(const Fibres&) = delete;

    /// Goes on from where it was suspended, or runs its body anew.
    void resume(std::uint32_t index) { m_fibres[index] = std::move(m_fibres[index]).resume(); }
    /// From inside a body, returns to the caller of resume().
    void suspend() { m_scheduler = std::move(m_scheduler).resume(); }

private:
    Body m_body;
    boost::context::fiber m_scheduler;
    std::vector<boost::context::fiber> m_fibres;
    bool m_isEnding = false;
};

} // namespace clyde::sim
