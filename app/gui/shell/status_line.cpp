#include "gui/shell/status_line.h"

#include "base/units.h"
#include "gui/editor/editor_area.h"
#include "gui/shell/background_check.h"
#include "gui/shell/workbench_context.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"

#include <array>

namespace clyde {
namespace {

/// Work that ends sooner shows no progress, which would only flicker.
constexpr std::chrono::milliseconds delayOfProgress{250};

QLabel* makeStatusLabel(const char* name)
{
    QLabel* label = makeLabel(name, {8, 0, 8, 0});
    label->setWordWrap(false);
    return label;
}

QString describeBuildTime(const BuildSummary& build)
{
    return StatusLine::tr("Built in %1").arg(formatDuration(static_cast<double>(build.timeNs)).c_str());
}

QString describeChecks(const std::vector<CheckResult>& checks)
{
    const auto failed = static_cast<std::size_t>(std::ranges::count(checks, false, &CheckResult::passed));
    const std::string all = formatCount(checks.size(), "check");
    if (failed > 0)
        return QString::fromStdString(fmt::format("{} of {} failed", failed, all));
    return QString::fromStdString(all + (checks.size() == 1 ? " passes" : " pass"));
}

} // namespace

QString describeStatus(Status status)
{
    constexpr std::array titles{"Done",    "Build failed", "Check failed", "Fault found", "Cannot run",
                                "Crashed", "Timed out",    "Driver error", "Stopped"};
    return StatusLine::tr(titles.at(static_cast<std::size_t>(status)));
}

StatusLine::StatusLine(WorkbenchContext& context, EditorArea& editors, const BackgroundCheck& check)
    : m_context(context), m_check(check), m_outcome(makeStatusLabel("outcome")),
      m_activity(makeStatusLabel("activity")), m_progress(new ProgressBar(tr("Progress"))),
      m_experiment(makeStatusLabel("experiment")), m_caret(makeStatusLabel("caret"))
{
    setSizeGripEnabled(false);
    m_progress->setFixedSize(140, 8);
    m_experiment->setToolTip(tr("The experiment that Run uses"));
    setTextColour(m_experiment, Colour::Muted);
    addWidget(m_progress);
    addWidget(m_activity);
    addWidget(m_outcome, 1);
    addPermanentWidget(m_experiment);
    addPermanentWidget(m_caret);
    m_progress->hide();
    m_activity->hide();

    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, m_progress, &QWidget::show);
    connect(&m_delay, &QTimer::timeout, m_activity, &QWidget::show);
    connect(&m_delay, &QTimer::timeout, m_outcome, &QLabel::clear);
    connect(&context.engines().device, &Engine::progressed, this, &StatusLine::showProgress);
    connect(&context, &WorkbenchContext::workingChanged, this, &StatusLine::showWork);
    connect(&context, &WorkbenchContext::answered, this, &StatusLine::showOutcome);
    connect(&context, &WorkbenchContext::staleChanged, this, &StatusLine::showOutcome);
    connect(&check, &BackgroundCheck::changed, this, &StatusLine::showOutcome);
    connect(&editors, &EditorArea::caretMoved, this,
            [this](int line, int column) { m_caret->setText(tr("Ln %1, Col %2").arg(line).arg(column)); });
    connect(&editors, &EditorArea::currentChanged, m_caret,
            [this](const Document* document) { m_caret->setVisible(document); });
}

void StatusLine::showOutcome()
{
    const JobAnswerPointer answer = m_context.newestAnswer();
    const ReportPointer run = m_context.lastRun();
    const bool awaitsTrust =
        answer && answer->report->status == Status::Invalid && !hasErrors(answer->report->diagnostics);
    const bool failed = answer && answer->report->status != Status::Ok && !answer->awaitsAdoption && !awaitsTrust;
    QStringList parts;
    if (answer && answer->check.hasBegun)
        parts << QString::fromStdString(answer->check.verdict());
    else if (failed && answer->report->status != Status::CheckFailed)
        parts << describeStatus(answer->report->status);
    else if (answer && answer->report->build)
        parts << describeBuildTime(*answer->report->build);
    if (run && m_context.isStale()) {
        parts << (failed ? tr("Results are stale") : tr("Results are stale: press F5 to run again"));
    } else if (run) {
        if (!run->run->checks.empty())
            parts << describeChecks(run->run->checks);
        parts << tr("Kernel time %1").arg(formatDuration(static_cast<double>(kernelTimeOf(*run))).c_str());
    } else if (answer && !failed) {
        parts << tr("Press F5 to run");
    }
    const QuickCheck* check = answer && m_context.isCurrent(*answer) ? m_check.resultFor(*answer) : nullptr;
    if (check != nullptr && m_check.isBusy())
        parts << tr("Checking…");
    else if (check != nullptr && (check->coverage > 0 || check->failure || !check->findings.empty()))
        parts << QString::fromStdString(check->verdict());
    m_outcome->setToolTip(check != nullptr && check->failure
                              ? "<p>" + QString::fromStdString(check->failure->error.message).toHtmlEscaped()
                              : QString());
    m_outcome->setText(parts.join("   ·   "));
    setTextColour(m_outcome, (failed && answer->report->status != Status::Stopped) ||
                                     (check != nullptr && hasErrors(check->findings))
                                 ? Colour::Error
                                 : Colour::Text);
    const bool isDrafted = answer && answer->report->isDrafted;
    m_experiment->setText(QString::fromStdString(fileNameOf(m_context.experimentPath())) +
                          (isDrafted ? tr(" (drafted launch)") : ""));
}

void StatusLine::showWork()
{
    const std::vector<Job> jobs = m_context.engines().device.jobs();
    const auto shown = std::ranges::find_if(jobs, &Job::isShown);
    const QString before = std::exchange(m_shownWork, shown == jobs.end() ? QString() : shown->info().activity);
    if (m_shownWork == before)
        return;
    if (!m_shownWork.isEmpty()) {
        showProgress(m_shownWork, -1);
        if (before.isEmpty())
            m_delay.start(delayOfProgress);
        return;
    }
    m_delay.stop();
    m_progress->hide();
    m_activity->hide();
    showOutcome();
}

void StatusLine::showProgress(const QString& activity, double fraction)
{
    m_activity->setText(activity + tr("…  Shift+F5 stops it"));
    m_progress->setFraction(fraction);
}

} // namespace clyde
