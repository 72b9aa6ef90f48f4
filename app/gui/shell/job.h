#pragma once

#include "workflows/check.h"

#include <filesystem>
#include <map>

namespace clyde {

/// A smaller size to check than the experiment's own.
struct CheckSize {
    std::optional<Define> setting;
    std::optional<std::uint64_t> groups;

    bool operator==(const CheckSize&) const = default;
};

/// For each wait on the driver in a Prepare job, which nobody asked for.
constexpr std::chrono::seconds backgroundTimeout{20};

/// Work on an experiment that the window wants done.
struct Job {
    enum class Kind { Prepare, Build, Run, Check };

    Kind kind = Kind::Prepare;
    /// The user asked for this very job with Run, Build or Check, as opposed to typing, Live or the scrubber.
    bool isCommand = false;
    std::string experiment;
    std::optional<std::uint64_t> stopAfter;
    CheckSize checkSize;
};

/// What a job starts from.
struct JobInput {
    Request request;
    std::string experimentText;
    bool mayAdoptSignatures = false;  ///< on a command; other jobs only say that one would
    std::uint64_t editorRevision = 0; ///< EditorArea::revision()
    std::uint64_t revision = 0;       ///< grows with any change that could give another answer
    std::uint64_t sourceRevision = 0; ///< the same, but for edits to the experiment's own text
};

/// Data files, and when each was last written.
using DataFileTimes = std::map<std::string, std::filesystem::file_time_type>;

DataFileTimes dataFilesOf(const std::string& experiment, const std::string& text);

struct JobAnswer {
    Job job;
    JobInput input; ///< without the unsaved text and the run to resume
    ReportPointer report;
    CheckSummary check; ///< for a Check
    /// The report's errors come from changed signatures, which Run or Build would adopt.
    bool awaitsAdoption = false;
    DataFileTimes dataFiles;

    /// The sources and headers that the report was made from.
    std::vector<const SourceFile*> sourceFiles() const;
    bool hasDataFileChanged() const;
};

using JobAnswerPointer = std::shared_ptr<const JobAnswer>;

/// Blocks, so it is for the engine's thread.
JobAnswerPointer performJob(Session& session, const Job& job, JobInput input);

} // namespace clyde
