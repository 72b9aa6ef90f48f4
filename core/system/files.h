#pragma once

#include "base/result.h"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace clyde {

constexpr std::uint64_t maxTextFileSize = 64 << 20;

/// Text that stands in for files on disk, such as an editor's unsaved text, by absolute path.
using TextOverlay = std::map<std::string, std::string>;

/// `path` made absolute against `folder`, which is itself taken from the working directory, without "." or "..".
std::string resolvePath(std::string_view folder, std::string_view path);
std::string absolutePath(std::string_view path);
std::string folderOf(std::string_view path);
std::string fileNameOf(std::string_view path);
/// In lower case, with its dot.
std::string extensionOf(std::string_view path);

/// The bytes of a regular file of at most `limit` bytes.
Result<std::string> readFile(const std::string& path, std::uint64_t limit = maxTextFileSize);
/// The overlay's text for `path`, or else the file's, without a byte-order mark.
Result<std::string> readText(const std::string& path, const TextOverlay& overlay);

/// Replaces a file atomically, keeping its permissions and following a symbolic link.
Result<> writeFile(const std::string& path, std::string_view bytes);
/// As above, for contents that `produce` hands to its argument piece by piece. An error leaves the old file.
using ByteSink = std::function<void(std::string_view)>;
Result<> writeFile(const std::string& path, const std::function<Result<>(const ByteSink&)>& produce);

} // namespace clyde
