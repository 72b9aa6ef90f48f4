#include "gui/debugger/trace_layer.h"

#include "base/units.h"
#include "gui/debugger/breakpoints.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/wording.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "gui/editor/scintilla_slots.h"
#include "gui/theme/theme.h"

#include <QAction>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr int chipPadding = 5;

std::uint64_t accessCount(const Traffic& traffic)
{
    return traffic.reads + traffic.writes;
}

/// At most four characters.
QString abbreviate(std::uint64_t count)
{
    return count < 10'000      ? QString::number(count)
           : count < 1'000'000 ? QString::number(count / 1000) + 'k'
                               : QString::number(double(count) / 1e6, 'f', 1) + 'M';
}

QColor withAlpha(QColor tint, double alpha)
{
    tint.setAlphaF(static_cast<float>(alpha));
    return tint;
}

/// Draws at the left of `room`, and takes that part off it.
void drawChip(QPainter& painter, QRect& room, const QString& text, Colour ink, const QColor& ground)
{
    const QFontMetrics metrics = painter.fontMetrics();
    // What is about to be written matters most, and comes last.
    const QString shown =
        metrics.elidedText(text, text.contains(u'→') ? Qt::ElideLeft : Qt::ElideRight, room.width() - 2 * chipPadding);
    constexpr qsizetype leastTelling = 8;
    if (shown.isEmpty() || (shown != text && shown.size() < leastTelling))
        return;
    const QRect chip(room.x(), room.y() + 1, metrics.horizontalAdvance(shown) + 2 * chipPadding, room.height() - 2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ground);
    painter.drawRoundedRect(chip, 4, 4);
    painter.setPen(colour(ink));
    painter.drawText(chip, Qt::AlignCenter, shown);
    room.setLeft(chip.right() + chipPadding);
}

} // namespace

TraceLayer::TraceLayer(Debugger& debugger, Document& document, const QAction& heat)
    : QObject(&document), m_debugger(debugger), m_document(document), m_editor(*document.editor()), m_heat(heat)
{
    m_editor.viewport()->installEventFilter(this);
    connect(&m_editor, &CodeEditor::painted, this, &TraceLayer::paint);
    connect(&m_editor, &CodeEditor::SCN_ZOOM, this, &TraceLayer::refresh, Qt::QueuedConnection);
    connect(&Theme::instance(), &Theme::changed, this, &TraceLayer::refresh, Qt::QueuedConnection);
    connect(&debugger, &Debugger::frameStateChanged, this, &TraceLayer::refresh);
    connect(&debugger, &Debugger::stateChanged, this, &TraceLayer::refresh);
    connect(&heat, &QAction::toggled, this, &TraceLayer::refresh);
    refresh();
}

const Recording* TraceLayer::recording() const
{
    return m_debugger.canStep() ? m_debugger.recording().get() : nullptr;
}

const FrameState* TraceLayer::frameState() const
{
    const FrameState* state = m_debugger.canStep() ? m_debugger.frameState().get() : nullptr;
    return state && state->location().file == m_document.path() ? state : nullptr;
}

const LineProfile* TraceLayer::profileOf(int line) const
{
    return recording() ? recording()->find(m_document.path(), line) : nullptr;
}

void TraceLayer::refresh()
{
    m_heatColumns = 0;
    m_mostExecutions = m_mostAccesses = 1;
    // The gutter keeps its width while the trace is stale, so that the text does not jump under the caret.
    if (const RecordingPointer& shown = m_debugger.recording(); shown && m_heat.isChecked())
        for (const LineProfile& line : shown->lines) {
            m_mostExecutions = std::max(m_mostExecutions, line.executions);
            m_mostAccesses = std::max({m_mostAccesses, accessCount(line.global), accessCount(line.local)});
            if (line.location.file == m_document.path())
                m_heatColumns = std::max(m_heatColumns, accessCount(line.local) > 0 ? 3 : 2);
        }
    m_editor.send(CodeEditor::SCI_SETMARGINWIDTHN, HeatMargin, m_heatColumns > 0 ? m_heatColumns * heatCellWidth() : 0);
    m_editor.viewport()->update();
}

int TraceLayer::heatCellWidth() const
{
    return QFontMetrics(m_editor.noteFont(0.54)).horizontalAdvance("G 0000") + 4;
}

QRect TraceLayer::heatCell(int column, const QRect& row) const
{
    const int end =
        m_editor.gutterWidth() - static_cast<int>(m_editor.send(CodeEditor::SCI_GETMARGINWIDTHN, FoldMargin));
    return {end - (m_heatColumns - column) * heatCellWidth() + 1, row.y(), heatCellWidth() - 1, row.height() - 1};
}

QString TraceLayer::valuesAfter(int line) const
{
    const FrameState* shown = frameState();
    if (!shown)
        return {};
    if (line == shown->location().line)
        return toQt(describePresentLine(*shown, m_editor.bytes(m_editor.lineRange(line))));
    const auto found = shown->written.find(line);
    return found == shown->written.end() ? QString() : toQt(found->second);
}

QString TraceLayer::describeHeat(int line) const
{
    const LineProfile* profile = profileOf(line);
    if (!profile)
        return {};
    const GroupTrace& trace = *recording()->trace;
    QStringList sentences = describeTraffic(*profile);
    if (!sentences.isEmpty())
        sentences << toQt(describeMemoryModel());
    sentences.prepend(
        tr("Line %1 ran %2 in group %3.")
            .arg(line)
            .arg(toQt(formatCount(profile->executions, "time")), toQt(trace.launch.describe(trace.group))));
    return "<p>" + sentences.join("<p>");
}

bool TraceLayer::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick) {
        const auto* press = static_cast<QMouseEvent*>(event);
        const int line = m_editor.lineAtHeight(press->pos().y());
        if (press->button() != Qt::LeftButton || line > m_editor.lineCount() ||
            press->pos().x() >= m_editor.send(CodeEditor::SCI_GETMARGINWIDTHN, IconMargin))
            return false;
        toggleBreakpoint(m_editor, line);
        return true;
    }
    if (event->type() != QEvent::ToolTip || m_heatColumns == 0)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    if (help->x() < heatCell(0, {}).x() || help->x() >= m_editor.gutterWidth())
        return false;
    QToolTip::showText(help->globalPos(), describeHeat(m_editor.lineAtHeight(help->y())), m_editor.viewport());
    return true;
}

void TraceLayer::paint(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [line, row] : m_editor.visibleRows()) {
        paintMarks(painter, line, row);
        if (const LineProfile* profile = m_heatColumns > 0 ? profileOf(line) : nullptr)
            paintHeat(painter, *profile, row);
        if (recording())
            paintNotes(painter, line, row);
    }
}

void TraceLayer::paintMarks(QPainter& painter, int line, const QRect& row) const
{
    const double unit = row.height() / 4.0;
    const QPointF centre(row.height() / 2.0 + 2, row.y() + row.height() / 2.0);
    if (hasBreakpoint(m_editor, line)) {
        const bool isNeverReached = recording() && !profileOf(line);
        painter.setPen(QPen(colour(Colour::Error), 1.5));
        painter.setBrush(isNeverReached ? QBrush() : QBrush(colour(Colour::Error)));
        painter.drawEllipse(centre, unit * 1.1, unit * 1.1);
    }
    if (!frameState() || frameState()->location().line != line)
        return;
    const QColor ink = colour(frameState()->frame == 0 ? Colour::Accent : Colour::Success);
    const QRect band = row.adjusted(m_editor.gutterWidth(), 0, 0, 0);
    painter.fillRect(band, withAlpha(ink, 0.17));
    painter.fillRect(band.x(), band.y(), 2, band.height(), ink);
    painter.setPen(QPen(colour(Colour::Base), 1));
    painter.setBrush(ink);
    painter.drawPolygon(QPolygonF(
        {centre + QPointF(-0.7, -1.4) * unit, centre + QPointF(1.7, 0) * unit, centre + QPointF(-0.7, 1.4) * unit}));
}

void TraceLayer::paintHeat(QPainter& painter, const LineProfile& profile, const QRect& row) const
{
    painter.setFont(m_editor.noteFont(0.54));
    const auto paintCell = [&](int column, const QString& letter, std::uint64_t count, std::uint64_t most, int series) {
        if (count == 0)
            return;
        const QRect cell = heatCell(column, row);
        painter.fillRect(cell, withAlpha(seriesColour(series), 0.06 + 0.4 * std::sqrt(double(count) / double(most))));
        painter.setPen(colour(Colour::Text));
        painter.drawText(cell.adjusted(2, 0, -2, 0), Qt::AlignLeft | Qt::AlignVCenter,
                         letter + ' ' + abbreviate(count));
    };
    paintCell(0, "×", profile.executions, m_mostExecutions, 1);
    paintCell(1, "G", accessCount(profile.global), m_mostAccesses, 0);
    paintCell(2, "L", accessCount(profile.local), m_mostAccesses, 2);
}

void TraceLayer::paintNotes(QPainter& painter, int line, const QRect& row) const
{
    const ByteRange text = m_editor.lineRange(line);
    const LineProfile* profile = m_heatColumns > 0 ? profileOf(line) : nullptr;
    QStringList costs;
    if (profile && profile->global.excess() > 0)
        costs << describeCoalescing(profile->global);
    if (profile && profile->local.excess() > 0)
        costs << describeBankConflicts(profile->local);
    const QString values = valuesAfter(line);
    if (values.isEmpty() && costs.isEmpty())
        return;

    painter.setFont(m_editor.noteFont(0.62));
    const int gap = row.height() / 2;
    QRect room = row.adjusted(std::max(m_editor.rectAt(text.end).x(), m_editor.gutterWidth()) + gap, 0, -2, 0);
    // A comment gives way to notes that would not fit after it.
    const std::size_t comment = m_editor.bytes(text).find("//");
    if (comment != std::string::npos &&
        painter.fontMetrics().horizontalAdvance(values + costs.join("    ")) > room.width()) {
        room.setLeft(std::max(m_editor.rectAt(text.start + comment).x(), m_editor.gutterWidth()));
        painter.fillRect(room.adjusted(0, 0, 2, 0), colour(Colour::Base));
    }
    for (const QString& cost : costs)
        drawChip(painter, room, cost, Colour::Warning, colour(Colour::WarningBackground));
    const bool isPresent = frameState() && frameState()->location().line == line;
    drawChip(painter, room, values, isPresent ? Colour::OnAccent : Colour::Note,
             colour(isPresent ? Colour::Accent : Colour::NoteBackground));
}

} // namespace clyde
