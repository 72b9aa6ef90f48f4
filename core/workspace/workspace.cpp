#include "workspace/workspace.h"

#include "draft/draft.h"
#include "experiment/paths.h"
#include "source/embedded_source.h"

#include <filesystem>

namespace clyde {
namespace {

bool existsOnDisk(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

/// True if another version was known.
bool replaceVersion(Versions& known, const std::string& path, std::uint64_t version)
{
    return std::exchange(known.try_emplace(path, version).first->second, version) != version;
}

} // namespace

void Workspace::setDocument(const std::string& path, OpenDocument document)
{
    if (replaceVersion(m_documentVersions, path, versionOfText(document.text)))
        isExperimentFile(path) ? void(++m_revision.all) : noteSourceChange();
    m_documents[path] = std::move(document);
}

void Workspace::closeDocument(const std::string& path)
{
    if (const OpenDocument* document = documentAt(path); document && !document->isUnsaved()) {
        m_disk.texts[path] = m_documentVersions.at(path);
        if (find(path))
            at(path).baseText = document->text;
    }
    m_documents.erase(path);
    m_documentVersions.erase(path);
    noteSourceChange();
}

void Workspace::setDevice(std::string id, std::optional<std::uint64_t> subGroupSize)
{
    m_device = std::move(id);
    m_subGroupSize = subGroupSize;
    noteSourceChange();
}

FileVersions Workspace::watchedFiles() const
{
    FileVersions all;
    for (const auto& [path, experiment] : m_experiments) {
        all.texts.emplace(path, 0);
        all.texts.insert(experiment.filesRead.texts.begin(), experiment.filesRead.texts.end());
        all.data.insert(experiment.filesRead.data.begin(), experiment.filesRead.data.end());
    }
    return all;
}

bool Workspace::setDisk(DiskState disk)
{
    bool hasChanged = false;
    for (const auto& [path, version] : disk.files.texts) {
        const bool isOther = replaceVersion(m_disk.texts, path, version);
        hasChanged = hasChanged || (isOther && !documentAt(path));
        if (find(path) && (isOther || version != 0))
            at(path).baseText = std::move(disk.experiments[path]);
    }
    for (const auto& [path, version] : disk.files.data)
        hasChanged = replaceVersion(m_disk.data, path, version) || hasChanged;
    if (hasChanged)
        noteSourceChange();
    return hasChanged;
}

std::string Workspace::experimentFor(const std::string& file, const std::string& preferred) const
{
    if (isExperimentFile(file))
        return file;
    if (!preferred.empty() && uses(preferred, file))
        return preferred;
    std::string own = experimentPathFor(file);
    const bool hasKernels = holdsKernels(file);
    if (hasKernels && (documentAt(own) || existsOnDisk(own)))
        return own;
    for (const auto& [path, document] : m_documents)
        if (isExperimentFile(path) && uses(path, file))
            return path;
    return hasKernels ? own : preferred;
}

bool Workspace::holdsKernels(const std::string& file) const
{
    return isKernelFile(file) || (documentAt(file) && hasKernelStrings(file, documentAt(file)->text));
}

bool Workspace::open(const std::string& experiment, const std::string& file)
{
    const auto [entry, isNew] = m_experiments.try_emplace(experiment);
    if (experiment == experimentPathFor(file) && holdsKernels(file))
        entry->second.kernel = file;
    return isNew;
}

bool Workspace::isInUse(const std::string& experiment) const
{
    if (const std::string kernel = draftedFrom(experiment); !kernel.empty())
        return documentAt(kernel);
    const auto isItsSource = [&](const auto& document) { return uses(experiment, document.first); };
    return documentAt(experiment) || (existsOnDisk(experiment) && std::ranges::any_of(m_documents, isItsSource));
}

std::vector<std::string> Workspace::closeUnused()
{
    std::vector<std::string> unused;
    for (const auto& [path, experiment] : m_experiments)
        if (!isInUse(path))
            unused.push_back(path);
    for (const std::string& path : unused)
        m_experiments.erase(path);
    return unused;
}

const OpenExperiment* Workspace::find(const std::string& experiment) const
{
    const auto found = m_experiments.find(experiment);
    return found == m_experiments.end() ? nullptr : &found->second;
}

const OpenDocument* Workspace::documentAt(const std::string& path) const
{
    const auto found = m_documents.find(path);
    return found == m_documents.end() ? nullptr : &found->second;
}

void Workspace::setVariant(const std::string& experiment, const std::string& variant)
{
    at(experiment).variant = variant;
    noteSourceChange();
}

void Workspace::chooseDraftedKernel(const std::string& experiment, const std::string& kernel)
{
    at(experiment).draftedKernel = kernel;
    noteSourceChange();
}

void Workspace::setDraftDefines(const std::string& experiment, std::vector<Define> defines)
{
    at(experiment).draftDefines = std::move(defines);
    noteSourceChange();
}

void Workspace::setDraft(const std::string& experiment, const std::string& text)
{
    at(experiment).baseText = text;
    ++m_revision.all;
}

const std::string& Workspace::textOf(const std::string& experiment) const
{
    static const std::string none;
    if (const OpenDocument* document = documentAt(experiment))
        return document->text;
    return find(experiment) ? find(experiment)->baseText : none;
}

const std::vector<std::string>& Workspace::sourcesOf(const std::string& experiment) const
{
    auto& [version, sources] = m_namedSources[experiment];
    if (const std::uint64_t present = versionOfText(textOf(experiment)); std::exchange(version, present) != present) {
        const NamedFiles named = filesNamedBy(experiment, textOf(experiment));
        sources = named.sources;
        std::ranges::copy(named.scripts, std::back_inserter(sources));
    }
    return sources;
}

bool Workspace::uses(const std::string& experiment, const std::string& file) const
{
    const OpenExperiment* entry = find(experiment);
    return (entry && (entry->kernel == file || entry->sources.contains(file))) ||
           std::ranges::count(sourcesOf(experiment), file) > 0;
}

std::string Workspace::draftedFrom(const std::string& experiment) const
{
    const OpenDocument* document = documentAt(experiment);
    const bool isDraft = find(experiment) && !(document && document->isModified) && !existsOnDisk(experiment);
    return isDraft ? find(experiment)->kernel : "";
}

JobInput Workspace::inputFor(const ExperimentJob& job) const
{
    const OpenExperiment& experiment = m_experiments.at(job.experiment);
    const std::string kernel = draftedFrom(job.experiment);
    Request request{.files = {kernel.empty() ? job.experiment : kernel},
                    .overrides = {.variant = experiment.variant,
                                  .defines = kernel.empty() ? std::vector<Define>() : experiment.draftDefines},
                    .device = m_device,
                    .subGroupSize = m_subGroupSize,
                    .kernel = kernel.empty() ? "" : experiment.draftedKernel,
                    .stopAfter = job.stopAfter,
                    .editing = Editing{.isTrusted = job.kind != ExperimentJob::Kind::Prepare || experiment.isTrusted,
                                       .mayRunScript = job.kind != ExperimentJob::Kind::Prepare,
                                       .earlierKernels = experiment.fittedKernels}};
    for (const auto& [path, document] : m_documents)
        if (document.isUnsaved())
            request.unsaved[path] = document.text;
    if (!textOf(job.experiment).empty())
        request.unsaved[job.experiment] = textOf(job.experiment);
    if (const JobAnswerPointer& last = experiment.results.run;
        job.stopAfter && last && last->report->status == Status::Ok &&
        last->report->run->launchesDone <= *job.stopAfter && isCurrent(last->fingerprint))
        request.resumeFrom = last->report;
    return {job.experiment, textOf(job.experiment), std::move(request), m_revision,
            kernel.empty() && !experiment.isBeingTyped};
}

void Workspace::learnFiles(const Fingerprint& fingerprint, Revision start)
{
    if (!find(fingerprint.experiment))
        return;
    FileVersions& read = at(fingerprint.experiment).filesRead;
    read.texts.insert(fingerprint.files.texts.begin(), fingerprint.files.texts.end());
    read.data.insert(fingerprint.files.data.begin(), fingerprint.files.data.end());
    // After a change, what the work saw may be older than what is known, or the text of a document that has closed.
    if (start.sources != m_revision.sources)
        return;
    for (const auto& [path, version] : fingerprint.files.texts)
        if (!documentAt(path) && path != fingerprint.experiment)
            m_disk.texts[path] = version;
    for (const auto& [path, version] : fingerprint.files.data)
        m_disk.data[path] = version;
}

bool Workspace::isCurrent(const Fingerprint& fingerprint) const
{
    const OpenExperiment* experiment = find(fingerprint.experiment);
    if (!experiment)
        return false;
    const auto versionIn = [](const Versions& known, const std::string& path) {
        return known.contains(path) ? known.at(path) : 0;
    };
    Fingerprint present{fingerprint.experiment, m_device, m_subGroupSize, experiment->variant, fingerprint.files};
    for (auto& [path, version] : present.files.texts)
        version = documentAt(path)                 ? m_documentVersions.at(path)
                  : path == fingerprint.experiment ? versionOfText(experiment->baseText)
                                                   : versionIn(m_disk.texts, path);
    for (auto& [path, version] : present.files.data)
        version = versionIn(m_disk.data, path);
    if (fingerprint.sourceRevision)
        present.sourceRevision = m_revision.sources;
    return present == fingerprint;
}

} // namespace clyde
