#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clyde {

/// A bounded folder of checksummed entries that several processes may share. Trouble with the disk is only a miss.
class DiskCache {
public:
    /// An empty `folder` keeps nothing.
    DiskCache(std::string folder, std::uint64_t capacity);

    std::optional<std::string> load(const std::string& key) const;
    /// Then evicts the entries that were used longest ago, down to the capacity.
    void store(const std::string& key, const std::string& value) const;

private:
    void evict() const;

    std::string m_folder;
    std::uint64_t m_capacity;
};

} // namespace clyde
