#include "gui/shell/background_check.h"

#include "gui/shell/workbench_context.h"
#include "system/process.h"

#include <QAction>
#include <QSettings>

namespace clyde {
namespace {

constexpr const char* checkSetting = "run/checkAfterRun";
constexpr int stepsOfPriority = 5;

} // namespace

BackgroundCheck::BackgroundCheck(WorkbenchContext& context)
    : m_context(context), m_action(new QAction(tr("Chec&k After Each Run"), this))
{
    m_action->setObjectName("checkAfterRun");
    m_action->setCheckable(true);
    m_action->setChecked(QSettings().value(checkSetting, true).toBool());
    connect(m_action, &QAction::toggled, this, [this](bool isOn) {
        QSettings().setValue(checkSetting, isOn);
        m_job.cancel();
    });
    connect(&context, &WorkbenchContext::answered, this, &BackgroundCheck::follow);
    connect(&context, &WorkbenchContext::stopAsked, this, [this] { m_job.cancel(); });
    connect(&context, &WorkbenchContext::workingChanged, this, [this] {
        if (m_context.isWorking())
            m_job.cancel();
    });
}

void BackgroundCheck::follow(const JobAnswerPointer& answer)
{
    const ReportPointer report = answer->report;
    const bool hasLaunched = report->run || report->status == Status::Crashed;
    if (!m_action->isChecked() || answer->job.kind != ExperimentJob::Kind::Run || answer->job.stopAfter ||
        !report->plan || !hasLaunched || report->plan->program.source.sources.empty() || m_context.isWorking())
        return;
    m_job.cancel();
    m_run = answer;
    const auto work = [report,
                       found = m_engine.relay([this](const QuickCheck& soFar) { take(soFar); })](Session& session) {
        lowerThreadPriority(stepsOfPriority);
        return checkRun(session, *report, budgetAfterRun, found);
    };
    m_job = m_engine.submit({}, work, this, [this, run = m_run](const std::optional<QuickCheck>& result) {
        if (run.lock() == m_run.lock())
            take(result.value_or(m_result));
    });
    take({});
}

void BackgroundCheck::take(const QuickCheck& result)
{
    m_result = result;
    emit changed();
}

} // namespace clyde
