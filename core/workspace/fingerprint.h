#pragma once

#include "workflows/run.h"

#include <map>

namespace clyde {

/// By path: a hash of a text, or when a data file was written. 0 for a file that cannot be read.
using Versions = std::map<std::string, std::uint64_t>;

struct FileVersions {
    Versions texts;
    Versions data;

    bool operator==(const FileVersions&) const = default;
};

std::uint64_t versionOfText(std::string_view text);

/// Counts changes to a workspace.
struct Revision {
    std::uint64_t all = 0;
    std::uint64_t sources = 0; ///< leaves out edits to experiments
};

/// An experiment as it stood when a job began.
struct JobInput {
    std::string experiment; ///< its path
    std::string experimentText;
    Request request;
    Revision revision;
    bool mayAdoptSignatures = false;  ///< on a command; other jobs only say that one would
    std::uint64_t editorRevision = 0; ///< for an editor that follows diagnostics through later edits
};

/// All that a report depends on. The report is stale once the workspace would give another value.
struct Fingerprint {
    std::string experiment;
    std::string device;
    std::optional<std::uint64_t> subGroupSize;
    std::string variant;
    FileVersions files; ///< with the experiment's own text
    /// Stands for the sources where the work failed before it knew them.
    std::optional<std::uint64_t> sourceRevision;

    bool operator==(const Fingerprint&) const = default;
};

/// The sources, headers and script that a report was made from.
std::vector<const SourceFile*> sourceFilesOf(const Report& report);

/// Those, as they are written, and the experiment.
TextOverlay textsOf(const Report& report);

// The rest reads the disk, so it is for a worker thread.

/// Taken before the work that reads them, so that a write meanwhile makes its report stale.
Versions dataVersionsOf(const JobInput& input);
Fingerprint fingerprintOf(const JobInput& input, Versions dataVersions, const Report& report);

struct DiskState {
    FileVersions files;
    TextOverlay experiments; ///< the texts of those among the files
};

/// What the disk now has for the same paths.
DiskState readDisk(FileVersions files);

} // namespace clyde
