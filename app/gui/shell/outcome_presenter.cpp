#include "gui/shell/outcome_presenter.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/panels/build_log_panel.h"
#include "gui/panels/output_panel.h"
#include "gui/panels/problems_panel.h"
#include "gui/panels/timing_panel.h"
#include "gui/shell/defines_notice.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/panels.h"
#include "gui/shell/status_line.h"
#include "gui/shell/workbench_context.h"

namespace clyde {
namespace {

/// The banner is a summary; Problems has the whole text.
constexpr qsizetype longestBanner = 600;
constexpr std::chrono::milliseconds lifeOfOldBanner{500};

const Diagnostic* mainFindingOf(const Report& report)
{
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    const auto ofRun = std::ranges::find(report.diagnostics, Origin::Run, &Diagnostic::origin);
    const auto found = error != report.diagnostics.end() ? error : ofRun;
    return found == report.diagnostics.end() ? nullptr : &*found;
}

} // namespace

OutcomePresenter::OutcomePresenter(WorkbenchContext& context, EditorArea& editors, NoticeBar& banner,
                                   const Panels& panels, DockLayout& docks, const BackgroundCheck& check)
    : m_context(context), m_editors(editors), m_banner(banner), m_panels(panels), m_docks(docks), m_check(check),
      m_checkNotices(context, banner)
{
    connect(&context, &WorkbenchContext::activeChanged, this, &OutcomePresenter::showActive);
    connect(&context, &WorkbenchContext::answered, this, &OutcomePresenter::showAnswer);
    connect(&check, &BackgroundCheck::changed, this, &OutcomePresenter::showChecked);
    connect(&context, &WorkbenchContext::runChanged, this, &OutcomePresenter::showRun);
    connect(&context, &WorkbenchContext::requestChanged, this, &OutcomePresenter::showStale);
    connect(&context, &WorkbenchContext::staleChanged, this, &OutcomePresenter::showStale);
    connect(&context, &WorkbenchContext::signaturesAdopted, this, [this] { m_hasAdopted = true; });
    // The banner sums up Problems, so a stale one leaves with the findings that it told of.
    connect(&editors, &EditorArea::diagnosticsChanged, this, [this] { m_banner.withdraw(m_staleVerdict); });
    // The last run's report leaves during a long run. A short one replaces it, with no flicker.
    connect(&context, &WorkbenchContext::runningChanged, this, [this] {
        QTimer::singleShot(lifeOfOldBanner, this, [this, reported = std::weak_ptr(m_context.newestAttempt())] {
            if (m_context.isRunning() && m_context.newestAttempt() == reported.lock())
                m_banner.hide();
        });
    });
}

void OutcomePresenter::showActive()
{
    const JobAnswerPointer answer = m_context.newestAnswer();
    const JobAnswerPointer attempt = m_context.newestAttempt();
    m_hasAdopted = false;
    m_banner.hide();
    m_panels.output->setReport(attempt ? attempt->report : nullptr);
    m_panels.buildLog->setLog(answer && answer->report->build ? answer->report->build->log : "");
    if (!answer || !m_context.isCurrent(*answer))
        return m_editors.setDiagnostics({});
    showDiagnostics(*answer);
    if (deservesBanner(*answer))
        showBanner(answer);
}

void OutcomePresenter::showAnswer(const JobAnswerPointer& answer)
{
    const bool isOvertaken = !answer->job.isCommand && answer->input.editorRevision < m_liveRevision;
    if (!isOvertaken || m_context.isCurrent(*answer))
        showDiagnostics(*answer);
    if (answer->report->build)
        m_panels.buildLog->setLog(answer->report->build->log);
    if (answer->job.kind == ExperimentJob::Kind::Run)
        m_panels.output->setReport(answer->report);
    showStale();
    if (m_isQuietAboutChecks && answer->job.kind == ExperimentJob::Kind::Run && answer->job.isCommand &&
        answer->report->status == Status::CheckFailed) {
        m_banner.hide();
        return m_docks.reveal(answer->report->output.empty() ? static_cast<QWidget*>(m_panels.timing)
                                                             : m_panels.output);
    }
    if (deservesBanner(*answer))
        showBanner(answer);
    if (answer->job.isCommand)
        bringForward(*answer);
}

void OutcomePresenter::showLiveDiagnostics(const Diagnostics& diagnostics)
{
    m_liveRevision = m_editors.revision();
    const JobAnswerPointer answer = m_context.newestAnswer();
    if (answer && m_context.isCurrent(*answer))
        showDiagnostics(*answer);
    else
        m_editors.setDiagnostics(diagnostics);
}

void OutcomePresenter::showDiagnostics(const JobAnswer& answer)
{
    Diagnostics diagnostics = answer.report->diagnostics;
    if (answer.awaitsAdoption) {
        std::erase_if(diagnostics, [](const Diagnostic& found) { return found.origin == Origin::Experiment; });
        diagnostics.push_back(
            {.severity = Severity::Note,
             .message = "the kernel's parameters no longer match the experiment",
             .help = "Run (F5) or Build fits the experiment to them, and keeps every other setting."});
    }
    if (const QuickCheck* check = m_check.resultFor(answer))
        addFindingsOfCheck(diagnostics, check->findings);
    if (!m_advice.empty() && m_context.isCurrent(m_advised) && m_context.isCurrent(answer))
        diagnostics.insert(diagnostics.end(), m_advice.begin(), m_advice.end());
    TextOverlay texts = textsOf(*answer.report);
    texts.emplace(answer.job.experiment, answer.report->experimentText);
    m_editors.setDiagnostics(std::move(diagnostics), answer.input.editorRevision, texts);
}

/// A file that lacks defines when it is opened has nothing else to show. Later on, a name may be half typed.
bool OutcomePresenter::deservesBanner(const JobAnswer& answer) const
{
    return answer.job.kind != ExperimentJob::Kind::Prepare ||
           (!answer.report->missingDefines.empty() && !m_context.prepared());
}

void OutcomePresenter::showBanner(const JobAnswerPointer& answer)
{
    tellOutcome(*answer);
    m_inBanner = answer;
    m_verdict = answer->report->status != Status::Ok || answer->check.hasBegun ? m_banner.text() : QString();
}

void OutcomePresenter::tellOutcome(const JobAnswer& answer)
{
    const Report& report = *answer.report;
    const bool hasAdopted = std::exchange(m_hasAdopted, false);
    if (answer.check.hasBegun && m_checkNotices.tellOutcome(answer))
        return;
    if (offerDefinesForm(answer, m_context, m_banner))
        return;
    const bool isMarkedInText =
        report.status == Status::BuildFailed || (report.status == Status::Invalid && !answer.job.isCommand);
    if (report.status == Status::Ok && hasAdopted)
        return m_banner.tell(Severity::Note, tr("The experiment was fitted to the kernel's new parameters."),
                             {{tr("Undo"), [this] { m_context.undo(); }}});
    if (report.status == Status::Ok || isMarkedInText)
        return m_banner.hide();

    QString text = describeStatus(report.status);
    std::vector<NoticeBar::Choice> choices;
    if (const Diagnostic* finding = mainFindingOf(report)) {
        const QString account = QString::fromStdString(finding->message + '\n' + finding->help).trimmed();
        const bool namesItsStatus =
            finding->origin == Origin::Check || report.status == Status::Crashed || report.status == Status::Stopped;
        text = namesItsStatus ? account.front().toUpper() + account.mid(1) : text + ": " + account;
        if (finding->location.line > 0)
            choices.push_back({tr("Show"), [this, place = finding->location] { m_editors.showDiagnosed(place); }});
    }
    if (answer.job.kind == ExperimentJob::Kind::Run && report.plan &&
        (report.status == Status::FaultsFound || report.status == Status::Crashed))
        choices.push_back({tr("Find the Line with Check"), [this] { m_context.check(); }});
    offerOrigin(report, choices);
    if (text.size() > longestBanner)
        text = text.left(longestBanner) + "…";
    m_banner.tell(report.status == Status::Stopped ? Severity::Note : Severity::Error, text, choices);
}

void OutcomePresenter::offerOrigin(const Report& report, std::vector<NoticeBar::Choice>& choices)
{
    for (std::size_t index = 0; report.run && index < report.run->checks.size(); ++index) {
        const CheckPlan& check = report.plan->checks[index];
        const CheckResult& result = report.run->checks[index];
        if (result.passed || result.provesNothing() || !check.comparesElements())
            continue;
        choices.push_back({tr("Where Did It Come From?"), [this, buffer = report.plan->buffers[check.buffer].name,
                                                           wrong = result.comparison.first.front()] {
                               emit originAsked(buffer, wrong.index, wrong.column);
                           }});
        return;
    }
}

void OutcomePresenter::bringForward(const JobAnswer& answer)
{
    const Report& report = *answer.report;
    // An error in a header would otherwise be marked nowhere in sight.
    if (const Diagnostic* error = mainFindingOf(report);
        report.status == Status::BuildFailed && error != nullptr && report.source &&
        report.source->source.findFile(error->location.file) != nullptr &&
        m_editors.find(error->location.file) == nullptr)
        m_editors.showDiagnosed(error->location);
    if (answer.job.kind == ExperimentJob::Kind::Run && report.run)
        m_panels.dataPage->parentWidget()->raise();
    const bool hasProblems = !std::ranges::all_of(m_editors.diagnostics(), &Diagnostic::isNoise);
    const bool wasOnEmptyProblems = !hasProblems && m_docks.isInFront(m_panels.problems);
    if (hasErrors(report.diagnostics) || (answer.job.kind == ExperimentJob::Kind::Build && hasProblems))
        m_docks.reveal(m_panels.problems);
    else if (answer.job.kind == ExperimentJob::Kind::Check)
        return;
    else if (!report.output.empty())
        m_docks.reveal(m_panels.output);
    else if (report.run && wasOnEmptyProblems)
        m_docks.reveal(m_panels.timing);
}

void OutcomePresenter::showAdvice(const Fingerprint& fingerprint, Diagnostics advice)
{
    m_advised = fingerprint;
    m_advice = std::move(advice);
    if (const JobAnswerPointer answer = m_context.newestAnswer(); answer && m_context.isCurrent(*answer))
        showDiagnostics(*answer);
}

void OutcomePresenter::showChecked()
{
    const JobAnswerPointer answer = m_context.newestAnswer();
    const QuickCheck* check = answer && m_context.isCurrent(*answer) ? m_check.resultFor(*answer) : nullptr;
    if (check == nullptr || check->findings.empty())
        return;
    showDiagnostics(*answer);
    const Diagnostic* fault = firstError(check->findings);
    if (fault == nullptr || m_isQuietAboutChecks)
        return;
    const QString status = answer->report->status == Status::Ok ? describeStatus(Status::FaultsFound)
                                                                : describeStatus(answer->report->status);
    std::vector<NoticeBar::Choice> choices{
        {tr("Show"), [this, place = fault->location] { m_editors.showDiagnosed(place); }}};
    offerOrigin(*answer->report, choices);
    m_banner.tell(Severity::Error,
                  tr("%1: line %2: %3").arg(status, QString::number(fault->location.line), fault->message.c_str()),
                  choices);
    m_inBanner = answer;
    m_verdict = m_banner.text();
}

void OutcomePresenter::showRun()
{
    m_panels.timing->setReport(m_context.lastRun());
}

void OutcomePresenter::showStale()
{
    const JobAnswerPointer attempt = m_context.newestAttempt();
    m_panels.timing->setStale(m_context.isStale());
    m_panels.output->setStale(attempt && !attempt->report->output.empty() && !m_context.isCurrent(*attempt));
    if (m_verdict.isEmpty() || m_banner.text() != m_verdict)
        return;
    if (const JobAnswerPointer told = m_inBanner.lock(); !told || !m_context.isCurrent(*told)) {
        m_staleVerdict = tr("Stale: %1").arg(std::exchange(m_verdict, {}).section('\n', 0, 0));
        m_banner.tell(Severity::Note, m_staleVerdict);
    }
}

} // namespace clyde
