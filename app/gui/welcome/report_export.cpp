#include "gui/welcome/report_export.h"

#include "gui/editor/document.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/workbench_context.h"
#include "gui/widgets/commands.h"
#include "html_report/html_report.h"
#include "html_report/report_goals.h"

#include <QDesktopServices>
#include <QDir>
#include <QUrl>

namespace clyde {
namespace {

Report withFaults(Report run, const Report& checked)
{
    if (checked.status != Status::FaultsFound)
        return run;
    const auto isFault = [](const Diagnostic& found) { return found.origin == Origin::Run; };
    std::ranges::copy_if(checked.diagnostics, std::back_inserter(run.diagnostics), isFault);
    if (run.status == Status::Ok)
        run.status = checked.status;
    return run;
}

} // namespace

ReportExport::ReportExport(WorkbenchContext& context, NoticeBar& notice, QWidget& window)
    : QObject(&context), m_context(context), m_notice(notice), m_window(window)
{
    connect(&context, &WorkbenchContext::answered, this, &ReportExport::takeAnswer);
    connect(&context, &WorkbenchContext::activeChanged, this, [this] { m_notice.withdraw(m_toldSaved); });
    for (const auto abandoned : {&WorkbenchContext::activeChanged, &WorkbenchContext::stopAsked})
        connect(&context, abandoned, this, [this] {
            if (!std::exchange(m_awaitedPath, {}).isEmpty())
                m_notice.tell(Severity::Warning, tr("No report was saved, since its run did not finish."));
        });
}

void ReportExport::askWhereToSave()
{
    const QFileInfo experiment(QString::fromStdString(m_context.experimentPath()));
    const bool isUntitled = folderOf(m_context.experimentPath()) == Document::untitledFolder();
    const QDir folder = isUntitled ? QDir::home() : experiment.dir();
    askForSavePath(m_window, tr("Save Report"), folder.filePath(experiment.baseName() + ".html"),
                   {tr("Web page (*.html)")}, [this](const QString& path) { save(path); });
}

void ReportExport::save(const QString& path)
{
    if (const JobAnswerPointer attempt = m_context.newestAttempt(); attempt && m_context.isCurrent(*attempt) &&
                                                                    attempt->job.kind == ExperimentJob::Kind::Run &&
                                                                    attempt->report->status != Status::Stopped)
        return write(attempt->report, path);
    m_awaitedPath = path;
    m_context.run();
}

void ReportExport::takeAnswer(const JobAnswerPointer& answer)
{
    if (answer->job.kind == ExperimentJob::Kind::Check)
        m_check = answer;
    if (answer->job.kind == ExperimentJob::Kind::Run && answer->job.isCommand && !m_awaitedPath.isEmpty())
        write(answer->report, std::exchange(m_awaitedPath, {}));
}

void ReportExport::write(const ReportPointer& run, const QString& path)
{
    const bool isChecked =
        m_check && m_check->job.experiment == m_context.experimentPath() && m_context.isCurrent(*m_check);
    const Report report = isChecked ? withFaults(*run, *m_check->report) : *run;
    m_writing.start([this, report, path, variant = m_context.variant(),
                     inputs = m_context.inputFiles()](const std::stop_token& stop) {
        Session session;
        const std::stop_callback relay(stop, [&session] { session.control().stopRequested = true; });
        const std::optional<Verdict> goals = judgeGoalsOfRun(session, report, {.overrides = {.variant = variant}});
        const std::string file = path.toStdString();
        const Result<> written =
            inputs.checkOutputs({file}).and_then([&] { return writeHtmlReport(file, report, goals); });
        return [this, path, written] {
            if (!written)
                return m_notice.tell(Severity::Error, QString::fromStdString(written.error().message));
            m_toldSaved = tr("Saved the report as %1").arg(path);
            m_notice.tell(Severity::Note, m_toldSaved,
                          {{tr("Open"), [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); }}});
        };
    });
}

} // namespace clyde
