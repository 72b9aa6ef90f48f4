#include "gui/panels/timeline_view.h"

#include "gui/panels/timing_table.h"
#include "gui/theme/colours.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <array>
#include <cmath>

namespace clyde {
namespace {

constexpr std::array laneNames{"Upload", "Kernel", "Download"};
constexpr double timelineMargin = 8;
constexpr double narrowestBar = 2;

/// 1, 2 or 5 times a power of ten, and at least `least`.
double roundTickStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(std::max(least, 1.0))));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least)
            return factor * power;
    return 10 * power;
}

} // namespace

TimelineView::TimelineView(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(tr("The table below holds the same times."));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void TimelineView::setCommands(std::vector<CommandTiming> commands)
{
    m_commands = std::move(commands);
    m_axis = TimeAxis(m_commands);
    setCurrent(-1);
}

void TimelineView::setCurrent(int command)
{
    m_current = command;
    update();
}

QSize TimelineView::sizeHint() const
{
    return {400, 4 * fontMetrics().height()};
}

void TimelineView::resizeEvent(QResizeEvent*)
{
    const double labels = fontMetrics().horizontalAdvance(laneNames.back()) + 2 * timelineMargin;
    m_lanes = QRectF(rect()).adjusted(labels, 0, -timelineMargin, -fontMetrics().height());
}

double TimelineView::xOf(std::uint64_t time) const
{
    return m_lanes.left() + m_lanes.width() * m_axis.placeOf(time);
}

QRectF TimelineView::barOf(const CommandTiming& command) const
{
    const double height = m_lanes.height() / laneNames.size();
    const double left = xOf(command.start);
    return {left, height * static_cast<int>(command.kind) + 1, std::max(xOf(command.end) - left, narrowestBar),
            height - 2};
}

int TimelineView::commandAt(QPointF point) const
{
    for (const double reach : {0, 3}) {
        const auto found = std::ranges::find_if(m_commands, [&](const CommandTiming& command) {
            return barOf(command).adjusted(-reach, 0, reach, 0).contains(point);
        });
        if (found != m_commands.end())
            return static_cast<int>(found - m_commands.begin());
    }
    return -1;
}

bool TimelineView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text = tr("A bar runs from start to end. The dotted line before it is the wait since it was queued. "
                      "A hatched band is a long wait, drawn shorter.");
    if (const int index = commandAt(help->pos()); index >= 0) {
        const CommandTiming& command = m_commands[static_cast<std::size_t>(index)];
        text = describeCommand(command) + ": " + durationText(command.end - command.start);
    }
    QToolTip::showText(help->globalPos(), "<p>" + text.toHtmlEscaped(), this);
    return true;
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    if (const int index = commandAt(event->position()); index >= 0)
        emit commandClicked(index);
}

void TimelineView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintLanes(painter);
    if (m_axis.stretches().size() == 1)
        paintTicks(painter);
    else
        for (const TimeAxis::Stretch& stretch : m_axis.stretches())
            paintStretch(painter, stretch);
    painter.setPen(QPen(colour(Colour::Muted), 1, Qt::DotLine));
    for (const CommandTiming& command : m_commands) {
        const QRectF bar = barOf(command);
        painter.drawLine(QLineF(xOf(command.queued), bar.center().y(), bar.left(), bar.center().y()));
    }
    for (const CommandTiming& command : m_commands)
        paintCommand(painter, command);
    if (m_current >= 0) {
        painter.setPen(QPen(colour(Colour::Text), 2));
        painter.drawRect(barOf(m_commands[static_cast<std::size_t>(m_current)]));
    }
}

void TimelineView::paintLanes(QPainter& painter) const
{
    painter.fillRect(m_lanes, colour(Colour::Base));
    painter.setPen(colour(Colour::Muted));
    double top = 0;
    for (const char* name : laneNames) {
        painter.drawText(QRectF(timelineMargin, top, m_lanes.left(), fontMetrics().height()), Qt::AlignVCenter,
                         tr(name));
        top += m_lanes.height() / laneNames.size();
    }
}

void TimelineView::paintTicks(QPainter& painter) const
{
    const std::uint64_t span = m_axis.stretches().back().end;
    const double line = fontMetrics().height();
    const double labelWidth = 6 * line;
    const auto step = static_cast<std::uint64_t>(
        roundTickStep(static_cast<double>(span) * labelWidth / std::max(m_lanes.width(), labelWidth)));
    for (std::uint64_t time = 0; time <= span; time += step) {
        const QString label = time == 0 ? "0" : durationText(time);
        painter.fillRect(QRectF(xOf(time), 0, 1, m_lanes.height() + line / 2), colour(Colour::Border));
        if (xOf(time) + 3 + fontMetrics().horizontalAdvance(label) <= width())
            painter.drawText(QRectF(xOf(time) + 3, m_lanes.bottom(), labelWidth, line), Qt::AlignVCenter, label);
    }
}

/// Ticks cannot be even across a fold, so each stretch is labelled with its length.
void TimelineView::paintStretch(QPainter& painter, const TimeAxis::Stretch& stretch) const
{
    const QRectF band(QPointF(xOf(stretch.start), 0), QPointF(xOf(stretch.end), m_lanes.bottom()));
    const double line = fontMetrics().height();
    if (stretch.isFolded)
        painter.fillRect(band, QBrush(colour(Colour::Border), Qt::BDiagPattern));
    painter.fillRect(QRectF(band.left(), 0, 1, band.height() + line / 2), colour(Colour::Border));
    const QString length = durationText(stretch.end - stretch.start);
    for (const QString& label : {stretch.isFolded ? tr("%1 idle").arg(length) : length, length})
        if (fontMetrics().horizontalAdvance(label) + 4 <= band.width())
            return painter.drawText(QRectF(band.left(), band.bottom(), band.width(), line), Qt::AlignCenter, label);
}

void TimelineView::paintCommand(QPainter& painter, const CommandTiming& command) const
{
    const bool isKernel = command.kind == CommandTiming::Kind::Kernel;
    const QRectF bar = barOf(command);
    const double gap = bar.width() > 2 * narrowestBar ? 1 : 0;
    painter.fillRect(bar.adjusted(0, 0, -gap, 0), colour(isKernel ? Colour::Accent : Colour::Muted));
    if (bar.width() < 2 * timelineMargin)
        return;
    const QString name = QString::fromStdString(command.name);
    if (fontMetrics().horizontalAdvance(name) + timelineMargin < bar.width()) {
        painter.setPen(colour(isKernel ? Colour::OnAccent : Colour::Base));
        painter.drawText(bar, Qt::AlignCenter, name);
    }
}

} // namespace clyde
