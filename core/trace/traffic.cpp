#include "trace/traffic.h"

#include "base/checked.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace clyde {
namespace {

using Accesses = std::span<const MemoryAccess* const>;

/// The different units of memory that some accesses touch. Regions lie far apart, each at a multiple of any unit.
std::vector<std::uint64_t> unitsTouched(Accesses accesses, std::uint64_t unit)
{
    std::vector<std::uint64_t> units;
    for (const MemoryAccess* access : accesses) {
        const std::uint64_t first = (std::uint64_t(access->region) << 48) + access->offset;
        for (std::uint64_t index = first / unit; index * unit < first + access->size; ++index)
            units.push_back(index);
    }
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
    return units;
}

/// The different bytes among accesses that are sorted by region and offset.
std::uint64_t bytesTouched(Accesses accesses)
{
    std::uint64_t count = 0;
    std::uint64_t reached = 0;
    for (const MemoryAccess* access : accesses) {
        const std::uint64_t first = (std::uint64_t(access->region) << 48) + access->offset;
        const std::uint64_t end = std::max(first + access->size, reached);
        count += end - std::max(first, reached);
        reached = end;
    }
    return count;
}

void addGlobalRequest(Traffic& traffic, Accesses accesses)
{
    ++traffic.requests;
    traffic.transactions += unitsTouched(accesses, sectorSize).size();
    traffic.leastTransactions += divideUp(bytesTouched(accesses), sectorSize);
}

void addLocalRequest(Traffic& traffic, Accesses accesses)
{
    const std::vector<std::uint64_t> words = unitsTouched(accesses, bankWidth);
    std::array<std::uint64_t, bankCount> wordsInBank{};
    for (const std::uint64_t word : words)
        ++wordsInBank[word % bankCount];
    ++traffic.requests;
    traffic.transactions += std::ranges::max(wordsInBank);
    traffic.leastTransactions += divideUp(words.size(), bankCount);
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
        (isLocal(**first) ? addLocalRequest : addGlobalRequest)(trafficOf(**first), Accesses(first, end));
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
