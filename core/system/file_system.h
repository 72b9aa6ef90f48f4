#pragma once

// What std::filesystem lacks.

#include "base/result.h"

#include <chrono>
#include <memory>
#include <optional>

namespace clyde {

/// Differs after any change to a file, unless the clock has not moved since the one before.
struct FileStamp {
    std::uint64_t node = 0;
    std::uint64_t size = 0;
    std::chrono::nanoseconds modified{}; ///< these two since 1970
    std::chrono::nanoseconds changed{};

    /// Whether it is so new that another write might leave it as it is.
    bool isFresh() const;
    bool operator==(const FileStamp&) const = default;
};

/// Nothing if there is no such file.
std::optional<FileStamp> stampOf(const std::string& path);

/// The error is the system's reason.
Result<> checkWritable(const std::string& path);

/// A new folder for this user alone, in the one for temporary files.
Result<std::string> makeTemporaryFolder(std::string_view prefix);

/// Null if another holds the lock. It lasts until the pointer's last copy, or this process, is gone.
std::shared_ptr<void> lockFolder(const std::string& path);

/// The first `size` bytes of a file, shared with all that map it.
enum class MapFor { Reading, Writing };
Result<std::shared_ptr<std::byte>> mapFile(const std::string& path, std::uint64_t size, MapFor use);
/// Zeros that take memory only where they are written, and so may be more than the machine has.
Result<std::shared_ptr<std::byte>> mapSparseZeros(std::uint64_t size);

/// Whether a name fits a shell's pattern, such as "blur_*".
bool matchesGlob(const std::string& pattern, const std::string& name);

} // namespace clyde
