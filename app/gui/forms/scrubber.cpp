#include "gui/forms/scrubber.h"

#include "base/checked.h"
#include "base/units.h"
#include "gui/forms/controls.h"
#include "gui/theme/icons.h"
#include "plan/launches.h"

#include <QSlider>

#include <algorithm>
#include <utility>

namespace clyde {
namespace {

constexpr std::uint64_t maxScrubberStops = 1'000'000;
/// Playback takes about this long, at a pace between these two.
constexpr std::uint64_t playbackMs = 8000;
constexpr std::uint64_t shortestFrameMs = 25;
constexpr std::uint64_t longestFrameMs = 600;

} // namespace

Scrubber::Scrubber(ExperimentContext& context, QWidget* parent) : QWidget(parent), m_context(context)
{
    setAccessibleName(tr("Scrubber"));
    connect(&m_playback, &QTimer::timeout, this, &Scrubber::playNext);
    for (const auto signal :
         {&ExperimentContext::preparedChanged, &ExperimentContext::runChanged, &ExperimentContext::staleChanged})
        connect(&context, signal, this, &Scrubber::followRun);
    // Queued, so that the results of a run are in before the next is asked for.
    connect(&context, &ExperimentContext::runningChanged, this, &Scrubber::askForWanted, Qt::QueuedConnection);
    hide();
    followRun();
}

void Scrubber::buildControls()
{
    m_play = makeIconButton("play", tr("Play"), [this] { setPlaying(!m_playback.isActive()); });
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setAccessibleName(tr("Launches done"));
    m_caption = new Caption;
    m_caption->setObjectName("scrubberCaption");
    connect(m_slider, &QSlider::valueChanged, this, [this](int stop) {
        setPlaying(false);
        seek(static_cast<std::uint64_t>(stop) * launchesPerStop());
    });
    const auto jump = [this](const char* iconName, const QString& name, const std::function<std::uint64_t()>& target) {
        return makeIconButton(iconName, name, [this, target] {
            setPlaying(false);
            seek(target());
        });
    };
    QWidget* buttons = makeRow(
        {jump("first", tr("Go to the start"), [] { return 0; }),
         jump("chevron-left", tr("One launch back"), [this] { return std::max<std::uint64_t>(m_position, 1) - 1; }),
         m_play, jump("chevron-right", tr("One launch on"), [this] { return m_position + 1; }),
         jump("last", tr("Go to the end"), [this] { return m_total; })});
    buttons->layout()->setSpacing(0);
    makeColumn(this)->addWidget(makeRow({buttons, {m_slider, 2}, {m_caption, 3}}));
    layout()->setContentsMargins(4, 2, 6, 2);
}

std::uint64_t Scrubber::launchesOf(const Plan& plan)
{
    const ReportPointer run = m_context.isStale() ? nullptr : m_context.lastRun();
    if (!run)
        m_settled.reset();
    else if (!hasOpenLoops(run->plan->sequence))
        m_settled = launchCount(run->plan->sequence);
    return m_settled.value_or(launchCount(plan.sequence));
}

void Scrubber::followRun()
{
    const ReportPointer prepared = m_context.prepared();
    const ReportPointer run = m_context.lastRun();
    setEnabled(prepared && prepared->plan);
    if (!prepared || prepared->plan)
        m_total = prepared ? launchesOf(*prepared->plan) : 0;
    if (m_total > 1 && !m_slider)
        buildControls();
    if (m_total <= 1 || !isEnabled())
        setPlaying(false);
    setHidden(m_total <= 1);
    m_position = std::min(m_wanted || m_playback.isActive() ? m_position : run ? run->run->launchesDone : 0, m_total);
    showPosition();
}

std::uint64_t Scrubber::launchesPerStop() const
{
    return std::max<std::uint64_t>(divideUp(m_total, maxScrubberStops), 1);
}

void Scrubber::seek(std::uint64_t position)
{
    m_wanted = m_position = std::min(position, m_total);
    showPosition();
    askForWanted();
}

void Scrubber::askForWanted()
{
    if (!m_wanted || m_context.isRunning())
        return;
    const std::uint64_t position = *std::exchange(m_wanted, std::nullopt);
    // The end stays the end when a live rerun has more launches.
    m_context.run(position == m_total ? UINT64_MAX : position);
}

void Scrubber::setPlaying(bool playing)
{
    if (playing == m_playback.isActive())
        return;
    m_play->setIcon(icon(playing ? "pause" : "play"));
    m_play->setAccessibleName(playing ? tr("Pause") : tr("Play"));
    m_play->setToolTip(m_play->accessibleName());
    if (!playing)
        return m_playback.stop();
    m_playback.start(static_cast<int>(std::clamp(playbackMs / m_total, shortestFrameMs, longestFrameMs)));
    seek(m_position >= m_total ? 0 : m_position);
}

void Scrubber::playNext()
{
    if (m_wanted || m_context.isRunning())
        return;
    const ReportPointer report = m_context.lastRun();
    const bool arrived =
        report && report->run && report->run->launchesDone == m_position && report->status == Status::Ok;
    if (arrived && m_position < m_total)
        return seek(m_position + divideUp(m_total, playbackMs / shortestFrameMs));
    setPlaying(false);
    followRun();
}

void Scrubber::showPosition()
{
    if (m_total <= 1)
        return;
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, static_cast<int>(divideUp(m_total, launchesPerStop())));
    m_slider->setPageStep(std::max(1, m_slider->maximum() / 10));
    if (!m_slider->isSliderDown())
        m_slider->setValue(static_cast<int>(divideUp(m_position, launchesPerStop())));
    const ReportPointer run = m_context.lastRun();
    const std::uint64_t done = run ? run->run->launchesDone : 0;
    QString note = tr("before the first launch");
    if (done > 0) {
        const LaunchPosition last = positionOf(*run->plan, done - 1);
        note = QString::fromStdString(run->plan->steps[last.step].kernel);
        if (!last.counters.named.empty() || (run->plan->steps.size() > 1 && !last.isFirstPass))
            note += QString::fromStdString(", " + last.counters.describe());
    }
    const bool isStale = run && m_context.isStale();
    const std::uint64_t total = isStale ? launchCount(run->plan->sequence) : m_total;
    m_caption->setText(
        (isStale ? tr("Stale: %1 of %2") : tr("%1 of %2")).arg(formatCount(done).c_str(), formatCount(total).c_str()),
        note);
}

} // namespace clyde
