#include "trace/traffic.h"

#include "trace/addresses.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace clyde {
namespace {

using Accesses = std::span<const MemoryAccess* const>;

/// `accesses` are sorted by region and offset. Regions lie far apart.
void addRequest(Traffic& traffic, Accesses accesses, bool isLocal)
{
    std::vector<LaneAccess> request;
    for (const MemoryAccess* access : accesses) {
        const std::uint64_t first = addressOf(access->region) + access->offset;
        request.push_back({first, first + access->size});
    }
    const RequestCost cost = isLocal ? costInLocalMemory(request) : costInGlobalMemory(request);
    ++traffic.requests;
    traffic.transactions += cost.transactions;
    traffic.leastTransactions += cost.leastTransactions;
}

auto requestOf(const MemoryAccess* access)
{
    return std::pair(access->request, access->item / warpSize);
}

} // namespace

std::string describeMemoryModel()
{
    return fmt::format("Estimates, for warps of {} work-items in lock step, with no cache. Global memory moves in "
                       "sectors of {} bytes; local memory has {} banks of {} bytes, each giving one word a pass.",
                       warpSize, sectorSize, bankCount, bankWidth);
}

std::vector<LineProfile> profileLines(const GroupTrace& trace)
{
    std::map<std::pair<std::string, int>, LineProfile> lines;
    std::vector<LineProfile*> lineOfPlace;
    lineOfPlace.reserve(trace.places.size());
    for (const Place& place : trace.places)
        lineOfPlace.push_back(
            &lines.try_emplace({place.location.file, place.location.line}, LineProfile{place.location}).first->second);
    for (const ItemTrace& item : trace.items)
        for (const Stop& stop : item.stops)
            lineOfPlace[stop.place]->executions += stop.resumes ? 0 : 1;

    const auto isLocal = [&trace](const MemoryAccess& access) {
        return access.region != noIndex && trace.regions[access.region].space == AddressSpace::Local;
    };
    const auto trafficOf = [&](const MemoryAccess& access) -> Traffic& {
        LineProfile& line = *lineOfPlace[trace.stopAt({access.item, access.stop}).place];
        return isLocal(access) ? line.local : line.global;
    };
    std::vector<const MemoryAccess*> modelled;
    for (const MemoryAccess& access : trace.accesses) {
        Traffic& traffic = trafficOf(access);
        traffic.reads += access.reads() ? 1 : 0;
        traffic.writes += access.writes() ? 1 : 0;
        if (access.isValid && !access.isCopy && !trace.regions[access.region].isImage)
            modelled.push_back(&access);
    }
    std::ranges::sort(modelled, {}, [](const MemoryAccess* access) {
        return std::tuple(requestOf(access), access->region, access->offset);
    });
    for (auto first = modelled.begin(); first != modelled.end();) {
        const auto end = std::find_if(
            first, modelled.end(), [&first](const MemoryAccess* next) { return requestOf(next) != requestOf(*first); });
        addRequest(trafficOf(**first), Accesses(first, end), isLocal(**first));
        first = end;
    }

    std::vector<LineProfile> profiles;
    profiles.reserve(lines.size());
    for (auto& [key, line] : lines)
        profiles.push_back(std::move(line));
    return profiles;
}

std::vector<std::uint32_t> findAccesses(const GroupTrace& trace, const std::optional<SourceLocation>& line,
                                        std::optional<std::uint32_t> interval)
{
    std::vector<bool> isOnLine;
    isOnLine.reserve(trace.places.size());
    for (const Place& place : trace.places)
        isOnLine.push_back(!line || (place.location.line == line->line && place.location.file == line->file));
    std::vector<std::uint32_t> found;
    for (std::uint32_t index = 0; index < trace.accesses.size(); ++index) {
        const Stop& stop = trace.stopAt({trace.accesses[index].item, trace.accesses[index].stop});
        if (isOnLine[stop.place] && (!interval || stop.interval == *interval))
            found.push_back(index);
    }
    return found;
}

std::vector<std::uint32_t> accessesAt(const GroupTrace& trace, Cursor cursor)
{
    const std::vector<Stop>& stops = trace.items[cursor.item].stops;
    const std::size_t end = cursor.stop + 1 < stops.size() ? stops[cursor.stop + 1].time : trace.accesses.size();
    std::vector<std::uint32_t> found;
    for (std::uint32_t index = stops[cursor.stop].time; index < end; ++index)
        if (trace.accesses[index].item == cursor.item)
            found.push_back(index);
    return found;
}

} // namespace clyde
