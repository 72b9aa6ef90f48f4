#include "base/units.h"
#include "capture/capture.h"
#include "capture/captured_checks.h"
#include "capture/captured_program.h"
#include "device/device_choice.h"
#include "draft/draft.h"
#include "plan/portable_files.h"
#include "toml/editor.h"
#include "workflows/layouts.h"
#include "workflows/run.h"

#include <QTemporaryDir>

#include <filesystem>

namespace clyde {
namespace {

namespace fs = std::filesystem;
using CaptureOutcome = CapturedLaunch::Outcome;

std::string launchesText(std::uint64_t count)
{
    return formatCount(count) + (count == 1 ? " launch" : " launches");
}

/// An earlier capture, which may have been edited since, keeps its folder.
Result<std::string> makeLaunchFolder(const std::string& parent, const std::string& name)
{
    std::error_code error;
    for (int copy = 1; !error || error == std::errc::file_exists; ++copy)
        if (std::string folder = resolvePath(parent, copy == 1 ? name : fmt::format("{}.{}", name, copy));
            fs::create_directory(folder, error))
            return folder;
    return fail("cannot make a folder in '{}': {}", parent, error.message());
}

class ExperimentWriter {
public:
    ExperimentWriter(Session& session, const CaptureRequest& request, const recording::Spool& spool,
                     std::uint64_t entry, const recording::Launch& launch)
        : m_session(session), m_request(request), m_spool(spool), m_entry(entry), m_launch(launch),
          m_stem(plainName(launch.kernel).substr(0, 100)), m_program(captureProgram(launch.program, m_stem))
    {
    }

    CapturedLaunch write()
    {
        CapturedLaunch captured{m_launch.kernel, m_launch.number};
        if (const Result<> written = writeFiles(); !written) {
            if (std::error_code ignored; !m_folder.empty())
                fs::remove_all(m_folder, ignored);
            captured.notes = {written.error().message};
            return captured;
        }
        captured.experiment = m_experiment.files.front();
        captured.notes = m_program.notes;
        if (!m_launch.finished)
            captured.notes.emplace_back("the launch did not finish, so it has no checks");
        verify(captured);
        const auto hasNewValues = [this](const CapturedOutput& output) { return changedInValue(output, m_folder); };
        if (!m_outputs.empty() && std::ranges::none_of(m_outputs, hasNewValues) &&
            !(captured.outcome == CaptureOutcome::Verified && clearAnOutput()))
            captured.notes.emplace_back("the launch changed no value, so a kernel that does nothing passes its checks");
        return captured;
    }

    /// Whether it was the disk that kept the launch from being captured.
    bool failedToWrite() const { return m_failedToWrite; }

private:
    template <typename T>
    Result<T> noteWriting(Result<T> outcome)
    {
        m_failedToWrite |= !outcome;
        return outcome;
    }

    Result<> save(const std::string& name, std::string_view contents)
    {
        const std::string path = resolvePath(m_folder, name);
        std::error_code ignored; // writing says what is wrong
        fs::create_directories(folderOf(path), ignored);
        return noteWriting(writeFile(path, contents));
    }

    Result<> moveData(std::size_t memory, bool isAfter, const std::string& name)
    {
        std::error_code error;
        if (fs::rename(m_spool.dataPath(m_entry, memory, isAfter), resolvePath(m_folder, name), error); error)
            return noteWriting<void>(fail("cannot write '{}': {}", resolvePath(m_folder, name), error.message()));
        return {};
    }

    /// The program may have been built without argument info, so it is built again for its signature.
    Result<CapturedStep> describeStep()
    {
        const Report built = buildProgram(m_session, m_experiment);
        std::vector<ParameterInfo> parameters(m_launch.arguments.size());
        if (!built.program)
            return captureStep(m_launch, parameters, {});
        const auto kernel = std::ranges::find(built.program->kernels, m_launch.kernel, &KernelInfo::name);
        if (kernel != built.program->kernels.end() && kernel->parameters.size() == parameters.size())
            parameters = kernel->parameters;
        const std::vector<std::string> names =
            typesNeeded(experimentOfSources(m_program.sources), {{.parameters = parameters}});
        return captureStep(m_launch, parameters,
                           findUsableLayouts(m_session, *built.program, names, m_request.timeout));
    }

    void useOwnDevice()
    {
        if (const Result<DeviceInfo> device = chooseDevice(m_session.devices(), m_launch.device))
            m_experiment.device = device->id;
        else
            m_program.notes.push_back(fmt::format("Clyde does not see its device, {}", m_launch.device));
    }

    Result<> writeFiles()
    {
        if (!m_launch.obstacle.empty())
            return fail("{}", m_launch.obstacle);
        m_folder =
            CLYDE_TRY(noteWriting(makeLaunchFolder(m_request.folder, fmt::format("{}-{}", m_stem, m_launch.number))));
        const std::string path = experimentPathFor(resolvePath(m_folder, m_stem + ".cl"));
        m_experiment = {.files = {path},
                        .device = m_request.device,
                        .host = m_request.host,
                        .timeout = m_request.timeout,
                        .wantedData = std::vector<std::string>()};
        if (m_request.device.empty() && m_request.host.empty())
            useOwnDevice();
        for (const SourceFile& file : m_program.files)
            CLYDE_TRY(save(file.path, file.text));
        CLYDE_TRY(save(path, m_program.head()));

        const CapturedStep step = CLYDE_TRY(describeStep());
        if (m_session.control().stopRequested)
            return fail("the capture was stopped");
        if (!step.wrapper.empty())
            CLYDE_TRY(save(m_program.sources.emplace_back("sub-buffers.cl"), step.wrapper));
        for (std::size_t memory = 0; memory < step.dataFiles.size(); ++memory) {
            const auto& [before, after] = step.dataFiles[memory];
            if (!before.empty())
                CLYDE_TRY(moveData(memory, false, before));
            if (after != before)
                CLYDE_TRY(moveData(memory, true, after));
        }
        m_text = fmt::format("# Launch {} of {}, captured on {}.\n{}{}", m_launch.number, m_stem,
                             tomlString(m_launch.device), m_program.head(), step.text);
        m_outputs = step.outputs;
        if (!m_outputs.empty())
            m_text += "\n# What the launch left in the program's own run.";
        for (const CapturedOutput& output : m_outputs)
            m_text += CLYDE_TRY(checksOf(output, m_folder));
        return save(path, m_text);
    }

    /// An output may hold the right values already, as in a program's second launch, and then a kernel that does
    /// nothing would pass. So it starts from other values, if the kernel makes the recorded ones from those too.
    bool clearAnOutput()
    {
        for (const CapturedOutput& output : m_outputs) {
            for (const int fill : {0, 1}) {
                const TomlPath table{output.isImage ? "images" : "buffers", output.name};
                Result<TomlEditor> editor = TomlEditor::open(m_text);
                if (!editor || !editor->set(table / "fill", std::to_string(fill)) || !editor->remove(table / "file"))
                    break;
                Request request = m_experiment;
                request.unsaved[request.files.front()] = editor->text();
                const Report report = runExperiment(m_session, request);
                if (report.status != Status::Ok)
                    break;
                const auto& buffers = report.plan->buffers;
                const Statistics& left =
                    report.run->buffers[std::ranges::find(buffers, output.name, &BufferPlan::name) - buffers.begin()]
                        .statistics;
                if (left.min.toDouble() != fill || left.max.toDouble() != fill || left.nanCount > 0)
                    return save(request.files.front(), editor->text()).has_value();
            }
        }
        return false;
    }

    /// A launch that did not finish is not run again: it may be what crashed the program.
    void verify(CapturedLaunch& captured)
    {
        const bool runs = m_request.verifies && m_launch.finished;
        const Report report =
            runs ? runExperiment(m_session, m_experiment) : prepareExperiment(m_session, m_experiment);
        const bool isUndecided = report.status == Status::Stopped || report.status == Status::TimedOut;
        captured.outcome = report.status == Status::Ok && runs          ? CaptureOutcome::Verified
                           : report.status == Status::Ok || isUndecided ? CaptureOutcome::Unverified
                                                                        : CaptureOutcome::Failing;
        const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
        if (error != report.diagnostics.end())
            captured.notes.push_back(error->message);
    }

    Session& m_session;
    const CaptureRequest& m_request;
    const recording::Spool& m_spool;
    std::uint64_t m_entry;
    const recording::Launch& m_launch;
    std::string m_stem;
    CapturedProgram m_program;
    std::string m_folder;
    std::string m_text;
    std::vector<CapturedOutput> m_outputs;
    Request m_experiment;
    bool m_failedToWrite = false;
};

void explainGaps(Capture& capture, const recording::Ledger& ledger, const CaptureFilter& filter)
{
    const auto warn = [&capture](std::string message, std::string help) {
        capture.diagnostics.push_back({Severity::Warning, Origin::Run, {}, std::move(message), std::move(help)});
    };
    if (ledger.processes == 0)
        warn("the program never loaded Clyde's OpenCL layer",
             "Either it made no OpenCL call, or it does not use a loader that knows OPENCL_LAYERS, as ocl-icd 2.3 and "
             "Khronos's do. The libOpenCL of some GPU toolkits does not; put the system's first with LD_PRELOAD.");
    else if (ledger.launchesSeen == 0)
        warn("the program launched no kernel", "Launches in command buffers and other extensions are not seen.");
    else if (ledger.launchesChosen == 0)
        warn(fmt::format("the filter takes none of the program's {}", launchesText(ledger.launchesSeen)),
             "Names are matched whole, and * stands for any text. Each kernel's launches count from 1.");
    else if (ledger.launchesKept == filter.mostLaunches && ledger.launchesChosen > ledger.launchesKept)
        warn(fmt::format("the capture reached its limit of {}", launchesText(filter.mostLaunches)),
             "Raise the limit, or choose kernels and launch numbers.");
}

} // namespace

std::string_view nameOf(CapturedLaunch::Outcome outcome)
{
    return std::array{"verified", "unverified", "failing", "not-captured"}.at(static_cast<std::size_t>(outcome));
}

std::string Capture::summary() const
{
    const auto count =
        std::ranges::count_if(launches, [](const CapturedLaunch& launch) { return !launch.experiment.empty(); });
    return fmt::format("Captured {} of {}{}.", formatCount(count), launchesText(launchesSeen),
                       count > 0 ? fmt::format(", in {}", formatBytes(bytes)) : "");
}

Capture writeExperiments(Session& session, const CaptureRequest& request, const ProgramRecording& recording)
{
    const recording::Spool spool(recording.spool->path().toStdString());
    const auto mapped = spool.mapLedger();
    if (!mapped)
        return {.diagnostics = {toDiagnostic(mapped.error(), Origin::Run)}};
    const recording::Ledger& ledger = **mapped;
    Capture capture{
        .launchesSeen = ledger.launchesSeen, .launchesChosen = ledger.launchesChosen, .bytes = ledger.bytesKept};
    explainGaps(capture, ledger, request.filter);

    std::uint64_t unwritten = ledger.launchesUnwritten;
    std::string whyUnwritten = ledger.whyUnwritten.data();
    const std::uint64_t entries = ledger.entries;
    for (std::uint64_t entry = 0; entry < entries; ++entry) {
        // An entry has no launch if it was given up, or if the program ended while it was being written.
        Result<recording::Launch> launch = spool.readLaunch(entry);
        if (!launch)
            continue;
        if (session.control().stopRequested)
            launch->obstacle = "the capture was stopped";
        session.control().progressed("Writing experiments", double(entry) / double(entries));
        ExperimentWriter writer(session, request, spool, entry, *launch);
        const CapturedLaunch& captured = capture.launches.emplace_back(writer.write());
        if (writer.failedToWrite() && unwritten++ == 0)
            whyUnwritten = captured.notes.front();
    }
    if (unwritten > 0)
        capture.diagnostics.push_back(toDiagnostic(
            {fmt::format("{} could not be written to '{}': {}", launchesText(unwritten), request.folder, whyUnwritten),
             {},
             "Make room there, or choose fewer launches."},
            Origin::Run));
    return capture;
}

} // namespace clyde
