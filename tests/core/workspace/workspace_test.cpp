#include "support/paths.h"
#include "support/test.h"
#include "workspace/workspace.h"

#include <filesystem>

using namespace clyde;
using Kind = ExperimentJob::Kind;

class WorkspaceTest : public QObject {
    Q_OBJECT

    std::string path(const char* name) const { return m_folder->path(name); }
    void openDocument(const char* name) { m_workspace.setDocument(path(name), {m_folder->read(name)}); }
    void rereadDisk() { m_workspace.setDisk(readDisk(m_workspace.watchedFiles())); }

    /// What a job would answer that read the kernel and its header.
    JobAnswerPointer answerTo(Kind kind) const
    {
        const ExperimentJob job{kind, false, m_experiment};
        const JobInput input = m_workspace.inputFor(job);
        const auto read = [&](const char* name) {
            return SourceFile{path(name), test::valueOf(readText(path(name), input.request.unsaved))};
        };
        const auto report =
            std::make_shared<const Report>(Report{.source = ProgramPlan{.source = {{read("k.cl")}, {read("k.h")}}}});
        return std::make_shared<const JobAnswer>(
            JobAnswer{job, input, report, fingerprintOf(input, dataVersionsOf(input), *report)});
    }

    Fingerprint run()
    {
        const JobAnswerPointer answer = answerTo(Kind::Run);
        m_workspace.take(answer);
        return answer->fingerprint;
    }

    std::unique_ptr<test::ScratchFolder> m_folder;
    std::string m_experiment;
    Workspace m_workspace;

private slots:
    void init()
    {
        m_folder = std::make_unique<test::ScratchFolder>();
        m_folder->write("k.cl", "kernel");
        m_folder->write("k.h", "header");
        m_folder->write("x.csv", "1\n");
        m_experiment = m_folder->write("study.toml", "sources = ['k.cl']\nbuffers.x.file = 'x.csv'\n");
        m_workspace = {};
        openDocument("k.cl");
        openDocument("study.toml");
        QVERIFY(m_workspace.open(m_experiment, m_experiment));
    }

    void findsTheExperimentOfAFile()
    {
        QCOMPARE(m_workspace.experimentFor(path("k.cl")), m_experiment);
        QCOMPARE(m_workspace.experimentFor(path("other.cl"), m_experiment), path("other.clyde.toml"));
        QCOMPARE(m_workspace.experimentFor(path("k.h")), "");
        run();
        QCOMPARE(m_workspace.experimentFor(path("k.h")), m_experiment);

        const std::string own = m_folder->write("k.clyde.toml", "");
        QCOMPARE(m_workspace.experimentFor(path("k.cl")), own);
        QCOMPARE(m_workspace.experimentFor(path("k.cl"), m_experiment), m_experiment);
    }

    void anExperimentStaysOpenWhileOneOfItsFilesIs()
    {
        m_workspace.closeDocument(m_experiment);
        QVERIFY(m_workspace.closeUnused().empty());
        CLYDE_VERIFY_CONTAINS(m_workspace.textOf(m_experiment), "x.csv");
        m_workspace.closeDocument(path("k.cl"));
        QCOMPARE(m_workspace.closeUnused(), std::vector{m_experiment});
    }

    void draftsFromAKernelUntilTheDraftIsTouched()
    {
        const std::string draft = path("k.clyde.toml");
        m_workspace.open(draft, path("k.cl"));
        m_workspace.setDocument(draft, {"drafted", false, false});
        QCOMPARE(m_workspace.inputFor({.experiment = draft}).request.files, std::vector{path("k.cl")});
        m_workspace.setDocument(draft, {"touched", true, false});
        const Request request = m_workspace.inputFor({.experiment = draft}).request;
        QCOMPARE(request.files, std::vector{draft});
        QCOMPARE(request.unsaved.at(draft), "touched");
    }

    void onlyACommandOrTrustLetsCodeRun()
    {
        QVERIFY(!m_workspace.inputFor({Kind::Prepare, false, m_experiment}).request.editing->isTrusted);
        QVERIFY(m_workspace.inputFor({Kind::Run, true, m_experiment}).request.editing->isTrusted);
        m_workspace.at(m_experiment).isTrusted = true;
        QVERIFY(m_workspace.inputFor({Kind::Prepare, false, m_experiment}).request.editing->isTrusted);
    }

    void aReportIsStaleWhileAnythingDiffers()
    {
        const Fingerprint fingerprint = run();
        const std::function<void(bool)> changes[] = {
            [&](bool on) {
                m_workspace.setDocument(path("k.cl"), {on ? "edited" : "kernel", on});
            },
            [&](bool on) {
                m_workspace.setDocument(m_experiment, {on ? "" : m_folder->read("study.toml"), on});
            },
            [&](bool on) { m_workspace.setDevice(on ? "other" : "", {}); },
            [&](bool on) { m_workspace.setDevice("", on ? std::optional<std::uint64_t>(8) : std::nullopt); },
            [&](bool on) { m_workspace.setVariant(m_experiment, on ? "fast" : ""); },
            [&](bool on) {
                on ? m_workspace.setDocument(path("k.h"), {"edited", true}) : m_workspace.closeDocument(path("k.h"));
            },
        };
        for (const auto& change : changes)
            for (const bool on : {true, false}) {
                change(on);
                QCOMPARE(m_workspace.isCurrent(fingerprint), !on);
            }
    }

    void theDiskCountsOnlyOnceItHasBeenRead()
    {
        Fingerprint fingerprint = run();
        m_folder->write("k.h", "changed");
        QVERIFY(m_workspace.isCurrent(fingerprint));
        rereadDisk();
        QVERIFY(!m_workspace.isCurrent(fingerprint));

        fingerprint = run();
        rereadDisk();
        QVERIFY(m_workspace.isCurrent(fingerprint));
        const auto written = std::filesystem::last_write_time(path("x.csv"));
        std::filesystem::last_write_time(path("x.csv"), written + std::chrono::seconds(1));
        rereadDisk();
        QVERIFY(!m_workspace.isCurrent(fingerprint));
    }

    void aLateAnswerDoesNotHideAChangeOnDisk()
    {
        run();
        const JobAnswerPointer late = answerTo(Kind::Run);
        m_folder->write("k.h", "changed");
        rereadDisk();
        m_workspace.take(late);
        QVERIFY(!m_workspace.isCurrent(late->fingerprint));
    }

    void preparingLeavesACurrentRunOnShow()
    {
        run();
        QVERIFY(!m_workspace.take(answerTo(Kind::Prepare)));
        QCOMPARE(m_workspace.at(m_experiment).results.newest->job.kind, Kind::Run);
        m_workspace.setDocument(path("k.cl"), {"edited", true});
        QVERIFY(m_workspace.take(answerTo(Kind::Prepare)));
        QCOMPARE(m_workspace.at(m_experiment).results.newest->job.kind, Kind::Prepare);
    }
};

CLYDE_TEST(WorkspaceTest)
#include "workspace_test.moc"
