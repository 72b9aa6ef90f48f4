#pragma once

// These read the disk, so they are not for the GUI thread.

#include "base/source_location.h"
#include "system/files.h"

#include <QRegularExpression>

#include <stop_token>

namespace clyde {

constexpr std::size_t mostFilesListed = 50'000;
constexpr std::size_t mostMatchesListed = 5000;

/// Below `folder`, the nearest first. Hidden files and folders, links to folders and build trees are left out.
std::vector<std::string> filesBelow(const std::string& folder, const std::stop_token& stop);

struct FoundText {
    SourceLocation place;
    QString line;
};

/// In text files of up to 8 MiB.
std::vector<FoundText> searchFiles(const std::vector<std::string>& files, const TextOverlay& unsaved,
                                   const QRegularExpression& pattern, const std::stop_token& stop);

std::vector<FoundText> withLines(const std::vector<SourceLocation>& places, const TextOverlay& unsaved);

} // namespace clyde
