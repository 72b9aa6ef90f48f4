#include "gui/shell/check_notices.h"

#include "gui/shell/workbench_context.h"

namespace clyde {

CheckNotices::CheckNotices(WorkbenchContext& context, NoticeBar& banner) : m_context(context), m_banner(banner)
{
    m_slow.setSingleShot(true);
    m_slow.setInterval(std::chrono::seconds(3));
    connect(&context, &WorkbenchContext::workingChanged, this, &CheckNotices::followWork);
    connect(&m_slow, &QTimer::timeout, this, [this] {
        const ReportPointer prepared = m_context.prepared();
        m_banner.tell(Severity::Note, tr("Still checking this large launch. Most faults show in a part of it."),
                      smallerChecks(prepared ? prepared->plan.get() : nullptr));
    });
}

void CheckNotices::followWork()
{
    if (std::exchange(m_wasChecking, m_context.isChecking()) == m_context.isChecking())
        return;
    if (m_wasChecking) {
        m_banner.hide();
        m_slow.start();
    } else if (m_slow.isActive()) {
        m_slow.stop();
    } else if (m_banner.text().startsWith(tr("Still checking"))) {
        m_banner.hide();
    }
}

std::vector<NoticeBar::Choice> CheckNotices::smallerChecks(const Plan* plan)
{
    std::vector<NoticeBar::Choice> choices;
    if (const std::optional<Define> smaller = plan ? suggestSmallerSize(*plan) : std::nullopt)
        choices.push_back({tr("Check with %1 = %2").arg(smaller->name.c_str(), smaller->value.c_str()),
                           [this, smaller] { m_context.check({.setting = smaller}); }});
    choices.push_back(
        {tr("Check %1 Groups").arg(suggestedGroups), [this] { m_context.check({.groups = suggestedGroups}); }});
    return choices;
}

bool CheckNotices::tellOutcome(const JobAnswer& answer)
{
    const Report& report = *answer.report;
    if (!report.run && report.status != Status::Stopped)
        return false;
    const CheckSize& size = answer.job.checkSize;
    QString text = QString::fromStdString(answer.check.verdict());
    if (size.setting)
        text += tr(" with %1 = %2").arg(size.setting->name.c_str(), size.setting->value.c_str());
    if (report.status == Status::CheckFailed)
        text += tr(", but some values are not as expected");

    std::vector<NoticeBar::Choice> choices;
    if (report.status == Status::Stopped)
        choices = smallerChecks(report.plan.get());
    else if (size != CheckSize())
        choices.push_back({tr("Check in Full"), [this] { m_context.check(); }});
    const Severity severity = hasErrors(report.diagnostics)                         ? Severity::Error
                              : answer.check.isClean() && answer.check.hazards == 0 ? Severity::Note
                                                                                    : Severity::Warning;
    m_banner.tell(severity, text + '.', choices);
    return true;
}

} // namespace clyde
