#pragma once

#include "workspace/experiment_job.h"

#include <set>

namespace clyde {

/// A file as an editor has it.
struct OpenDocument {
    std::string text;
    bool isModified = false;
    bool isOnDisk = true;

    bool isUnsaved() const { return isModified || !isOnDisk; }
};

/// What jobs have answered for one experiment. Each is null until there is one.
struct ExperimentResults {
    JobAnswerPointer newest;
    JobAnswerPointer attempt; ///< the newest Run, finished or not
    JobAnswerPointer run;     ///< the newest that has run results
    ReportPointer previousRun;
    ReportPointer prepared; ///< the newest that has a program built for the device
};

struct OpenExperiment {
    std::string kernel;        ///< the one that it lies beside, if it was reached from there
    std::string baseText;      ///< as on disk, or else as drafted
    std::string draftedKernel; ///< the name of the one that a draft launches, if the user has chosen
    std::string variant;
    std::vector<Define> draftDefines;       ///< what the user has given for drafts to be built with
    bool isTrusted = false;                 ///< the user has built or run it, so its code may run
    bool isBeingTyped = false;              ///< the user's latest work was in its own text, which may be half typed
    std::optional<std::uint64_t> stopAfter; ///< of the newest run, which Live repeats
    std::vector<KernelInfo> fittedKernels;  ///< the signatures that the text last had a plan with
    std::set<std::string> sources;          ///< with headers, as last built
    FileVersions filesRead;                 ///< by any of its jobs
    std::optional<std::string> movedText;   ///< its text after move(), while its run may yet prove to hold
    ExperimentResults results;
};

/// What is open, which experiment a file belongs to, what is trusted and what is stale. It is told what editors and
/// the disk hold, and reads no file itself. All paths are absolute.
class Workspace {
public:
    void setDocument(const std::string& path, OpenDocument document);
    void closeDocument(const std::string& path);
    void setDevice(std::string id, std::optional<std::uint64_t> subGroupSize);
    /// The files to keep an eye on, for readDisk().
    FileVersions watchedFiles() const;
    /// True if that changes what a job would read.
    bool setDisk(DiskState disk);

    /// `preferred`, which may be empty, is chosen for a file that it uses, and for a header that none uses.
    std::string experimentFor(const std::string& file, const std::string& preferred = {}) const;
    /// Opens `experiment`, as reached from `file`. False if it was open.
    bool open(const std::string& experiment, const std::string& file);
    /// Closes those that no document stands for, and names them.
    std::vector<std::string> closeUnused();
    /// Opens `to` with the settings and the run of `from`, whose text was `oldText`. That run is stale until a build
    /// at the new place has read the same sources and data.
    void move(const std::string& from, const std::string& oldText, const std::string& to, const std::string& kernel);
    /// Null unless it is open.
    const OpenExperiment* find(const std::string& experiment) const;
    OpenExperiment& at(const std::string& experiment) { return m_experiments.at(experiment); }
    void setVariant(const std::string& experiment, const std::string& variant);
    void chooseDraftedKernel(const std::string& experiment, const std::string& kernel);
    void setDraftDefines(const std::string& experiment, std::vector<Define> defines);
    void setDraft(const std::string& experiment, const std::string& text);

    const std::string& textOf(const std::string& experiment) const;
    /// The sources that its text names.
    const std::vector<std::string>& sourcesOf(const std::string& experiment) const;
    bool uses(const std::string& experiment, const std::string& file) const;
    /// The kernel to draft from, while the experiment is neither on disk nor touched by the user; else empty.
    std::string draftedFrom(const std::string& experiment) const;

    Revision revision() const { return m_revision; }
    JobInput inputFor(const ExperimentJob& job) const;
    /// Keeps an answer for an open experiment. False if it adds nothing to the newest one, which stays.
    bool take(const JobAnswerPointer& answer);
    /// Learns the files that work has read, which began at revision `start`.
    void learnFiles(const Fingerprint& fingerprint, Revision start);
    /// Whether the same work would now start from the same text, files and device.
    bool isCurrent(const Fingerprint& fingerprint) const;

private:
    void noteSourceChange() { m_revision = {m_revision.all + 1, m_revision.sources + 1}; }
    const OpenDocument* documentAt(const std::string& path) const;
    bool holdsKernels(const std::string& file) const;
    bool isInUse(const std::string& experiment) const;

    std::map<std::string, OpenDocument> m_documents;
    Versions m_documentVersions;
    FileVersions m_disk;
    std::map<std::string, OpenExperiment> m_experiments;
    /// By experiment: a version of its text, and the sources that this names.
    mutable std::map<std::string, std::pair<std::uint64_t, std::vector<std::string>>> m_namedSources;
    std::string m_device;
    std::optional<std::uint64_t> m_subGroupSize;
    Revision m_revision;
};

} // namespace clyde
