#include "plan/data_cache.h"

#include "experiment/suggestion.h"
#include "system/file_system.h"
#include "system/files.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>

namespace clyde {
namespace {

constexpr std::size_t mostCachedFiles = 64;
constexpr std::uint64_t mostCachedBytes = 2ULL << 30;

std::string keyOf(const DataRequest& request)
{
    std::string key = fmt::format("{} [{}] {} {}", request.name, fmt::join(request.shape.value_or(Shape()), ","),
                                  request.type.name, request.type.size);
    for (const Column& column : columnsOf(request.type))
        key += fmt::format(" {}:{}@{}", column.name, nameOf(column.scalar), column.offset);
    if (const auto& pixels = request.pixels)
        key += fmt::format(" {} {} {}", pixels->channels, pixels->white, pixels->packedBits[1]);
    return key;
}

/// Empty for a file so fresh that another write might leave its times as they are.
std::string cacheKey(const std::string& path, const DataRequest& request)
{
    const std::optional<FileStamp> file = stampOf(path);
    if (!file || file->isFresh())
        return {};
    return fmt::format("{} {} {} {} {} {}", file->node, file->size, file->modified.count(), file->changed.count(),
                       keyOf(request), path);
}

class DataCache {
public:
    std::optional<Array> find(const std::string& key)
    {
        const std::lock_guard lock(m_mutex);
        const auto found = std::ranges::find(m_files, key, &CachedFile::key);
        if (found == m_files.end())
            return std::nullopt;
        m_files.splice(m_files.begin(), m_files, found);
        return found->array;
    }

    void add(const std::string& key, const Array& array)
    {
        const std::lock_guard lock(m_mutex);
        m_files.push_front({key, array});
        m_bytes += array.stored.size();
        for (; m_files.size() > mostCachedFiles || (m_bytes > mostCachedBytes && m_files.size() > 1);
             m_files.pop_back())
            m_bytes -= m_files.back().array.stored.size();
    }

private:
    struct CachedFile {
        std::string key;
        Array array;
    };

    std::mutex m_mutex;
    std::list<CachedFile> m_files; ///< the most recently used first
    std::uint64_t m_bytes = 0;
};

DataCache cache;

} // namespace

Result<Array> readScriptArray(const ScriptArrays& returned, std::string_view function, const DataRequest& request,
                              const SourceLocation& use)
{
    const auto npy = returned.arrays.find(request.name);
    if (npy == returned.arrays.end()) {
        const std::vector<std::string> names = namesOf(returned.arrays, [](const auto& entry) { return entry.first; });
        return failAt(use, "the script's {}() returned no '{}'; it returned {}", function, request.name,
                      names.empty() ? "an empty dict" : fmt::format("'{}'", fmt::join(names, "', '")));
    }
    const std::string key = returned.id + ' ' + keyOf(request);
    if (auto known = cache.find(key))
        return std::move(*known);
    Result<Array> array = npy->second.and_then([&](const Bytes& file) { return readNpy(file, request); });
    if (!array)
        return failAt(use, "cannot use '{}' from the script's {}(): {}", request.name, function, array.error().message);
    cache.add(key, *array);
    return array;
}

Result<Array> readDataFileCached(const Value& path, const DataRequest& request)
{
    const std::string file = resolvePath(folderOf(path.location.file), path.text);
    const std::string key = cacheKey(file, request);
    if (auto known = cache.find(key))
        return std::move(*known);
    Result<Array> array = readDataFile(file, request);
    if (array && !key.empty())
        cache.add(key, *array);
    if (!array && array.error().location.line == 0)
        array.error().location = path.location;
    return array;
}

} // namespace clyde
