#include "gui/course/tutor.h"

#include "gui/course/course.h"
#include "gui/debugger/debugger.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/device_selection.h"
#include "gui/views/data_panel.h"
#include "teaching/budgets.h"

namespace clyde {
namespace {

/// Whether a goal limits sectors or bank conflicts, which come of how a whole group's accesses fall.
bool concernsAccessPattern(const Goal& goal, const ExperimentContext& context)
{
    using Measure = BudgetSpec::Measure;
    const auto experiment = context.prepared() ? context.prepared()->experiment : nullptr;
    return experiment && std::ranges::any_of(experiment->goals.budgets, [&goal](const BudgetSpec& budget) {
               return titleOf(budget) == goal.title &&
                      (budget.measure == Measure::GlobalSectors || budget.measure == Measure::BankConflicts);
           });
}

} // namespace

Tutor::Tutor(const WindowParts& parts, Course& course, Debugger& debugger)
    : QObject(&course), m_parts(parts), m_course(course), m_debugger(debugger)
{
    connect(&course, &Course::lessonChanged, this, &Tutor::startLesson);
    connect(&parts.editors, &EditorArea::textChanged, this, &Tutor::noteEdit);
    connect(&parts.context, &WorkbenchContext::answered, this, &Tutor::takeAnswer);
    connect(&parts.context, &WorkbenchContext::stopAsked, this, [this] {
        m_repeated.reset();
        if (m_phase == Phase::Judging)
            abandon();
    });
}

void Tutor::startLesson()
{
    m_verdict = {.goals = m_course.work() ? m_course.work()->goals() : std::vector<Goal>()};
    m_playback.reset();
    m_parts.devices.holdSimulator(m_course.work() && m_course.work()->lesson().needsSimulator);
    abandon();
    emit playbackChanged();
}

void Tutor::noteEdit(const Document* document)
{
    const std::optional<StudentWork>& work = m_course.work();
    if (work && document->path().starts_with(work->folder() + '/') && document->path() != work->experimentPath() &&
        (m_phase == Phase::Judging || m_phase == Phase::Judged))
        abandon();
}

void Tutor::abandon()
{
    m_drawing.cancel();
    m_judging.cancel();
    m_repeated.reset();
    setPhase(m_verdict.path.empty() ? Phase::Untried : Phase::Stale);
}

void Tutor::takeAnswer(const JobAnswerPointer& answer)
{
    if (!m_course.work() || answer->job.kind != ExperimentJob::Kind::Run || !answer->job.isCommand)
        return;
    if (const std::optional<Evidence> repeated = std::exchange(m_repeated, std::nullopt)) {
        if (repeated->mismatch) {
            m_parts.panels.data->showBuffer(repeated->mismatch->buffer);
            m_parts.panels.data->showView(DataPanel::View::Diff);
            m_parts.docks.reveal(m_parts.panels.dataPage);
        }
        return;
    }
    std::optional<Request> request = m_parts.context.request();
    if (!request || answer->report->status == Status::Stopped || !m_parts.context.isCurrent(*answer))
        return;
    m_drawing.cancel();
    m_judging.cancel();
    request->timeout = defaultGoalTimeout;
    judge(*request);
    if (answer->report->plan && m_course.work()->lesson().diagram == Lesson::Diagram::Trace)
        record(*request, *answer->report->plan);
}

void Tutor::judge(const Request& request)
{
    const auto work = [work = *m_course.work(), request](Session& session) { return work.judge(session, request); };
    Engine& engine = m_parts.context.engines().side;
    m_judging = engine.submit({JobInfo::Role::Background}, work, this, [this](std::optional<Verdict> verdict) {
        if (!verdict)
            return;
        m_verdict = std::move(*verdict);
        if (m_verdict.status == Status::Ok)
            m_course.notePass();
        setPhase(Phase::Judged);
    });
    setPhase(Phase::Judging);
}

void Tutor::record(const Request& request, const Plan& plan)
{
    const Result<TracedLaunch> launch = launchToDraw(plan);
    if (!launch)
        return;
    const auto work = [request, launch = *launch](Session& session) {
        return recordPlayback(session, request, launch);
    };
    Engine& engine = m_parts.context.engines().side;
    m_drawing = engine.submit({JobInfo::Role::Background}, work, this, [this](const auto& playback) {
        m_playback = playback.value_or(m_playback);
        emit playbackChanged();
    });
}

void Tutor::setPhase(Phase phase)
{
    m_phase = phase;
    emit verdictChanged();
}

const Goal* Tutor::firstFailure() const
{
    const auto failed = std::ranges::find(m_verdict.goals, Goal::State::Fails, &Goal::state);
    return m_phase == Phase::Judged && failed != m_verdict.goals.end() ? &*failed : nullptr;
}

bool Tutor::setUpTrial(const Trial& trial)
{
    WorkbenchContext& context = m_parts.context;
    const Result<std::string> text = m_course.work()->experimentTextFor(trial);
    if (!text) {
        m_parts.editors.notice()->tell(Severity::Error, QString::fromStdString(text.error().message));
        return false;
    }
    context.setVariant({});
    if (*text == context.experimentText())
        return true;
    context.editExperiment(*text);
    const QString values = QString::fromStdString(trial.describe());
    m_parts.editors.current()->notice()->tell(
        Severity::Note, tr("The experiment now has %1.").arg(values.isEmpty() ? tr("the lesson's own values") : values),
        {{tr("Undo"), [&context] { context.undo(); }}});
    return true;
}

void Tutor::showCause(const Goal& goal)
{
    const Evidence& evidence = *goal.evidence;
    if (!setUpTrial(evidence.trial))
        return;
    if (const SourceLocation& place = evidence.diagnostics.front().location; place.file == m_verdict.path)
        m_parts.editors.showLocation(place);
    if (evidence.item) {
        traceItem(evidence.item->launch.value_or(0), evidence.item->item);
        if (concernsAccessPattern(goal, m_parts.context))
            emit m_debugger.memoryAsked();
    } else if (goal.kind == Goal::Kind::Clean) {
        m_parts.context.check();
    } else {
        m_repeated = evidence;
        m_parts.context.run();
    }
}

void Tutor::traceMismatch(const Goal& goal)
{
    if (setUpTrial(goal.evidence->trial))
        m_debugger.askOrigin(*goal.evidence->mismatch);
}

void Tutor::traceItem(std::uint64_t launch, const Id3& item)
{
    m_debugger.pick(launch, item);
    emit m_debugger.traceAsked();
}

} // namespace clyde
