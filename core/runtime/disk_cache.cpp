#include "runtime/disk_cache.h"

#include "base/hash.h"
#include "system/file_system.h"
#include "system/files.h"

#include <filesystem>
#include <map>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// Covers the key too, so a file under another's name is refused.
std::string sealOf(const std::string& key, std::string_view value)
{
    return hashHex(key + hashHex(value));
}

} // namespace

DiskCache::DiskCache(std::string folder, std::uint64_t capacity) : m_folder(std::move(folder)), m_capacity(capacity) {}

std::optional<std::string> DiskCache::load(const std::string& key) const
{
    if (m_folder.empty())
        return std::nullopt;
    const std::string path = resolvePath(m_folder, key);
    const std::string entry = readFile(path, m_capacity).value_or("");
    const std::size_t sealEnd = entry.find('\n');
    if (sealEnd == std::string::npos)
        return std::nullopt;
    std::string value = entry.substr(sealEnd + 1);
    if (entry.compare(0, sealEnd, sealOf(key, value)) != 0)
        return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return value;
}

void DiskCache::store(const std::string& key, const std::string& value) const
{
    if (m_folder.empty())
        return;
    std::error_code ignored;
    fs::create_directories(m_folder, ignored);
    if (writeFile(resolvePath(m_folder, key), sealOf(key, value) + '\n' + value))
        evict();
}

void DiskCache::evict() const
{
    // Counting a small entry as large bounds the number of files, and so the time of this scan.
    constexpr std::uint64_t leastCharge = 128 << 10;
    std::multimap<std::chrono::nanoseconds, std::pair<fs::path, std::uint64_t>, std::greater<>> newestFirst;
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(m_folder, ignored))
        if (const std::optional<FileStamp> stamp = stampOf(file.path()))
            newestFirst.emplace(stamp->modified, std::pair(file.path(), std::max(stamp->size, leastCharge)));
    std::uint64_t used = 0;
    for (const auto& [time, file] : newestFirst)
        if ((used += file.second) > m_capacity)
            fs::remove(file.first, ignored);
}

} // namespace clyde
