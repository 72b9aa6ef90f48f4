#include "tune/merge.h"

#include "tune/record_json.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

Result<> requireEveryShard(const std::map<std::uint64_t, std::string>& present, std::uint64_t count)
{
    constexpr std::size_t mostNamed = 20;
    std::vector<std::uint64_t> missing;
    for (std::uint64_t number = 1; number <= count && missing.size() < mostNamed; ++number)
        if (!present.contains(number))
            missing.push_back(number);
    if (missing.empty())
        return {};
    const std::uint64_t absent = count - present.size();
    return tl::unexpected(Error{fmt::format("of {} shards, {} missing: {}{}", count,
                                            absent == 1 ? "one is" : fmt::format("{} are", absent),
                                            fmt::join(missing, ", "), absent > missing.size() ? ", ..." : ""),
                                {},
                                fmt::format("Run each, as with --shard {}/{}, and merge again.", missing[0], count)});
}

} // namespace

Result<> mergeShards(TuneRecord& record, const std::vector<std::string>& paths)
{
    std::optional<TuneRecord> first;
    std::map<std::uint64_t, std::string> pathOfShard;
    for (const std::string& path : paths) {
        const TuneRecord part = CLYDE_TRY(readResults(path, record));
        const Shard shard = part.shard.value_or(Shard());
        if (!first)
            first = part;
        if (part.device != first->device || part.driver != first->driver)
            return tl::unexpected(
                Error{fmt::format("the shards are from different devices: '{}' from {} ({}), '{}' from {} ({})",
                                  paths[0], first->device, first->driver, path, part.device, part.driver),
                      {},
                      "Their times cannot be compared. Have the scheduler use one kind of node."});
        if (const std::uint64_t count = first->shard.value_or(Shard()).count; shard.count != count)
            return fail("'{}' is one of {} shards, but '{}' is one of {}", paths[0], count, path, shard.count);
        if (!pathOfShard.emplace(shard.number, path).second)
            return fail("'{}' and '{}' are both shard {}", pathOfShard[shard.number], path, shard.number);
        if (!part.isComplete)
            return tl::unexpected(
                Error{fmt::format("shard {} in '{}' is unfinished: {}", shard.number, path, part.describeCounts()),
                      {},
                      "Run it again with --resume."});
        record.trials.insert(record.trials.end(), part.trials.begin(), part.trials.end());
    }
    CLYDE_TRY(requireEveryShard(pathOfShard, first->shard.value_or(Shard()).count));
    if (first->device != record.device)
        return tl::unexpected(
            Error{fmt::format("the shards are from {}, but this device is {}", first->device, record.device),
                  {},
                  "A merge times the leaders again, so it needs the same kind of device."});
    record.total = record.trials.size();
    return {};
}

} // namespace clyde
