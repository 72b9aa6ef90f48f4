#include "trace/barriers.h"

#include <algorithm>

namespace clyde {

std::optional<DivergentBarrier> findDivergentBarrier(const GroupTrace& trace)
{
    // Work-items that waited at one barrier all go on from the same place and moment.
    std::vector<std::uint32_t> resumed(trace.items.size());
    for (std::uint32_t interval = 1; interval < trace.intervalStarts.size(); ++interval) {
        std::optional<Cursor> leader;
        std::optional<std::uint32_t> ended;
        std::optional<std::uint32_t> apart;
        for (std::uint32_t item = 0; item < trace.items.size(); ++item) {
            const std::vector<Stop>& stops = trace.items[item].stops;
            std::uint32_t& stop = resumed[item];
            while (stop < stops.size() && stops[stop].interval < interval)
                ++stop;
            if (stop == stops.size())
                ended = ended || trace.items[item].isCut ? ended : item;
            else if (!leader)
                leader = {item, stop};
            else if (const Stop& first = trace.stopAt(*leader);
                     !apart && (stops[stop].place != first.place || stops[stop].moment != first.moment))
                apart = item;
        }
        if (leader && (ended || apart))
            return DivergentBarrier{
                {leader->item, std::max(leader->stop, 1U) - 1}, ended ? *ended : *apart, ended.has_value()};
    }
    return std::nullopt;
}

} // namespace clyde
