#pragma once

#include "simulator/machine/group_observer.h"

#include <cstring>

namespace clyde::sim {

class Worker;

/// How a value comes to matter.
enum class ValueUse : std::uint8_t { Branch, Index, Output, Argument };

constexpr std::array<Origin, largestValue> allDefined{};

inline bool areDefined(const Origin* origins, std::uint64_t count)
{
    Origin any = 0;
    for (std::uint64_t index = 0; index < count; ++index)
        any |= origins[index];
    return any == definedOrigin;
}

/// Remembers where the undefined values of one work-group came from, until one of them matters.
class UndefinedValues {
public:
    explicit UndefinedValues(Worker& worker) : m_worker(worker) {}

    void beginGroup();

    /// The origin of what a read gets from `size` of its bytes, from `first` on.
    Origin originOfRead(const MemoryEvent& read, std::uint64_t first, std::uint64_t size);
    /// The origin of a value that breaks the site's rule for `item`, for a value that may leave that work-item.
    Origin originOfRule(const Site& site, std::uint32_t item);
    /// The same origin, fit to be kept in memory that other work-items read.
    Origin shared(Origin origin, std::uint32_t item);

    void reportUse(Origin origin, std::uint32_t item, const Site& site, ValueUse use);
    /// Reports the greatest of these, unless all are defined.
    void require(std::span<const Origin> origins, std::uint32_t item, const Site& site, ValueUse use);

private:
    struct Event {
        const Site* site = nullptr;
        std::uint32_t item = 0;
        std::uint32_t allocation = 0; ///< 0 where the site's rule was broken
        std::int64_t offset = 0;
    };

    Origin add(const Event& event);

    Worker& m_worker;
    std::vector<Event> m_events;
    std::vector<Origin> m_latestOfSite;
};

} // namespace clyde::sim
