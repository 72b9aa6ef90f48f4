#include "gui/editor/marker_layer.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/presentation.h"

#include <QApplication>
#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t maxMarkersDrawnOnALine = 100;
constexpr int maxTipEntries = 5;
constexpr qreal staleOpacity = 0.5;

std::size_t startOf(const Marker& marker)
{
    return marker.range.start;
}

/// The first of the gravest, preferring root causes. `markers` is not empty.
const Marker& leadOf(std::span<const Marker> markers)
{
    return *std::ranges::min_element(
        markers, {}, [](const Marker& marker) { return std::pair(!marker.isRoot, marker.diagnostic->severity); });
}

void drawSquiggle(QPainter& painter, qreal left, qreal right, qreal y, const QColor& ink)
{
    QPolygonF wave;
    for (int step = 0; left + 2.5 * step <= right + 1; ++step)
        wave << QPointF(left + 2.5 * step, y + (step % 2 == 0 ? 1.1 : -1.1));
    painter.setPen(QPen(ink, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(wave);
}

} // namespace

bool Marker::follow(const TextEdit& edit)
{
    const bool wiped = edit.removed > 0 && edit.offset <= range.start &&
                       edit.offset + edit.removed >= std::max(range.end, range.start + 1);
    isStale = isStale || (touches(edit, range) && edit.offset + edit.removed > range.start);
    range = clyde::follow(range, edit);
    return !wiped;
}

MarkerLayer::MarkerLayer(CodeEditor* editor)
    : QObject(editor), m_editor(editor), m_ticks(new QWidget(editor->verticalScrollBar()))
{
    m_ticks->setAttribute(Qt::WA_TransparentForMouseEvents);
    for (QWidget* widget : {m_ticks, m_ticks->parentWidget(), editor->viewport()})
        widget->installEventFilter(this);
    // Scintilla must not be changed while it reports an edit.
    m_layoutTimer.setSingleShot(true);
    connect(&m_layoutTimer, &QTimer::timeout, this, &MarkerLayer::layOutCards);
    connect(editor, &CodeEditor::spliced, this, &MarkerLayer::followEdit);
    connect(editor, &CodeEditor::caretMoved, this, [this] {
        const int line = m_editor->lineAt(m_editor->caret());
        if (std::exchange(m_caretLine, line) != line && m_cards.size() >= maxCards)
            m_layoutTimer.start(0);
    });
    connect(editor, &CodeEditor::SCN_ZOOM, this, [this] {
        m_cards.clear();
        m_layouts.clear();
        m_layoutTimer.start(0);
    });
}

void MarkerLayer::setMarkers(std::vector<Marker> markers, std::function<bool(const Fix&)> canApply)
{
    if (markers.empty() && m_markers.empty())
        return;
    m_markers = std::move(markers);
    std::ranges::stable_sort(m_markers, {}, startOf);
    m_canApply = std::move(canApply);
    m_cards.clear();
    m_layouts.clear();
    m_layoutTimer.start(0);
    emit changed();
}

std::span<const Marker> MarkerLayer::onLine(int line) const
{
    const ByteRange range = m_editor->lineRange(line);
    return {std::ranges::lower_bound(m_markers, range.start, {}, startOf),
            std::ranges::upper_bound(m_markers, range.end, {}, startOf)};
}

std::optional<Severity> MarkerLayer::worstSeverity() const
{
    if (m_markers.empty())
        return {};
    return std::ranges::min(m_markers, {}, [](const Marker& marker) { return marker.diagnostic->severity; })
        .diagnostic->severity;
}

void MarkerLayer::followEdit(const TextEdit& edit)
{
    m_linesMoved = std::exchange(m_lineCount, m_editor->lineCount()) != m_editor->lineCount() || m_linesMoved;
    if (m_markers.empty())
        return;
    m_layoutTimer.start(0);
    for (Marker& marker : m_markers)
        if (!marker.follow(edit))
            marker.diagnostic = nullptr;
    if (std::erase_if(m_markers, [](const Marker& marker) { return !marker.diagnostic; }) > 0)
        emit changed();
}

void MarkerLayer::layOutCards()
{
    QFont font = QApplication::font();
    font.setPointSizeF(qMax(4.0, font.pointSizeF() + static_cast<qreal>(m_editor->send(CodeEditor::SCI_GETZOOM))));
    const int width = qMax(200, m_editor->viewport()->width() - m_editor->gutterWidth() - 12);
    m_cards.clear();
    const auto addCard = [&](const Marker& marker) {
        if (const int line = m_editor->lineAt(marker.range.start); !m_cards.contains(line)) {
            const auto layout =
                m_layouts.try_emplace(marker.diagnostic, *marker.diagnostic, font, m_editor->lineHeight(), width);
            m_cards[line] = {&layout.first->second, marker.isStale};
        }
    };
    // Errors claim the limited cards first. The caret's line always has one.
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
        for (const Marker& marker : m_markers)
            if (m_cards.size() < maxCards && marker.isRoot && marker.diagnostic->severity == severity)
                addCard(marker);
    }
    if (const auto here = onLine(m_caretLine); !here.empty() && leadOf(here).isRoot)
        addCard(leadOf(here));
    reserveRows();
    m_editor->viewport()->update();
    m_rowsOfTicks = 0;
    m_ticks->update();
}

/// Blank annotations make room for the cards.
void MarkerLayer::reserveRows()
{
    std::map<int, int> wanted;
    for (const auto& [line, placed] : m_cards)
        wanted[line] = placed.card->rows();
    if (!std::exchange(m_linesMoved, false) ? wanted == m_reservedRows : wanted.empty() && m_reservedRows.empty())
        return;
    const auto rowOf = [this](long line) { return m_editor->send(CodeEditor::SCI_VISIBLEFROMDOCLINE, line); };
    const long topRow = m_editor->send(CodeEditor::SCI_GETFIRSTVISIBLELINE);
    const long topLine = m_editor->send(CodeEditor::SCI_DOCLINEFROMVISIBLE, topRow);
    const long rowsCut = topRow - rowOf(topLine);
    const long caretRow = rowOf(m_editor->lineAt(m_editor->caret()) - 1) - topRow;
    for (int line = 1, count = m_editor->lineCount(); line <= count; ++line) {
        const int rows = wanted.contains(line) ? wanted[line] : 0;
        if (m_editor->send(CodeEditor::SCI_ANNOTATIONGETLINES, line - 1) != rows)
            m_editor->SendScintilla(CodeEditor::SCI_ANNOTATIONSETTEXT, line - 1,
                                    rows > 0 ? (std::string(rows - 1, '\n') + ' ').c_str() : nullptr);
    }
    m_reservedRows = std::move(wanted);

    // The text stays where it was, unless that would push the caret's line or its card out of view.
    long top = rowOf(topLine) + rowsCut;
    if (const long rows = m_editor->send(CodeEditor::SCI_LINESONSCREEN); caretRow >= 0 && caretRow < rows) {
        const int caretLine = m_editor->lineAt(m_editor->caret());
        top = std::min(std::max(top, rowOf(caretLine) - rows), rowOf(caretLine - 1));
    }
    m_editor->send(CodeEditor::SCI_SETFIRSTVISIBLELINE, top);
}

int MarkerLayer::lineAtPoint(QPoint point) const
{
    const long row = m_editor->send(CodeEditor::SCI_GETFIRSTVISIBLELINE) + point.y() / m_editor->lineHeight();
    return static_cast<int>(m_editor->send(CodeEditor::SCI_DOCLINEFROMVISIBLE, row)) + 1;
}

QPoint MarkerLayer::cardOrigin(int line) const
{
    const int rightmost = m_editor->viewport()->width() - m_cards.at(line).card->rect().width() - 8;
    const QRect code = m_editor->rectAt(m_editor->indentationOf(line).end);
    return {qMax(m_editor->gutterWidth() + 4, qMin(code.x(), rightmost)), code.bottom() + 1};
}

void MarkerLayer::paint(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    for (int y = 0, previous = 0; y < m_editor->viewport()->height() && !m_markers.empty();
         y += m_editor->lineHeight()) {
        const int line = lineAtPoint({0, y});
        if (std::exchange(previous, line) == line || line > m_editor->lineCount())
            continue;
        paintLine(painter, line);
        if (m_cards.contains(line))
            paintCard(painter, line);
    }
}

void MarkerLayer::paintLine(QPainter& painter, int line) const
{
    const std::span<const Marker> markers = onLine(line);
    if (markers.empty())
        return;
    const ByteRange text = m_editor->lineRange(line);
    const QRect row = m_editor->rectAt(text.start);
    const int side = row.height() - 5;
    iconOf(leadOf(markers).diagnostic->severity).paint(&painter, QRect(5, row.y() + 2, side, side));

    for (const Marker& marker : markers.first(std::min(markers.size(), maxMarkersDrawnOnALine))) {
        const int left = m_editor->rectAt(marker.range.start).x();
        const int right = qMax(left + 7, m_editor->rectAt(std::min(marker.range.end, text.end)).x());
        painter.setOpacity(marker.isStale ? staleOpacity : 1);
        drawSquiggle(painter, qMax(left, m_editor->gutterWidth()), qMin(right, m_editor->width()), row.bottom() - 1,
                     colour(inkOf(marker.diagnostic->severity)));
    }
    painter.setOpacity(1);
}

void MarkerLayer::paintCard(QPainter& painter, int line) const
{
    const PlacedCard& placed = m_cards.at(line);
    painter.save();
    painter.translate(cardOrigin(line));
    painter.setOpacity(placed.isStale ? staleOpacity : 1);
    placed.card->paint(painter);
    for (const MarkerCard::Button& button : placed.card->buttons())
        placed.card->paintButton(painter, button, m_canApply(*button.fix));
    painter.restore();
}

void MarkerLayer::paintTicks()
{
    const long rows = std::max(m_editor->send(CodeEditor::SCI_VISIBLEFROMDOCLINE, m_editor->lineCount()),
                               m_editor->send(CodeEditor::SCI_LINESONSCREEN));
    if (std::exchange(m_rowsOfTicks, rows) != rows) {
        m_tickPlaces.clear();
        const long room = m_ticks->height() - 3;
        for (const Marker& marker : m_markers) {
            const long row =
                m_editor->send(CodeEditor::SCI_VISIBLEFROMDOCLINE, m_editor->lineAt(marker.range.start) - 1);
            const auto y = static_cast<int>((2 * row + 1) * room / (2 * std::max(rows, 1L)));
            Severity& shown = m_tickPlaces.try_emplace(m_tickPlaces.end(), y, Severity::Note)->second;
            shown = std::min(shown, marker.diagnostic->severity);
        }
    }
    QPainter painter(m_ticks);
    for (const auto& [y, severity] : m_tickPlaces) {
        const int left = severity == Severity::Error ? 1 : m_ticks->width() / 2;
        painter.fillRect(left, y, m_ticks->width() - left - 1, 3, colour(inkOf(severity)));
    }
}

std::vector<QRect> MarkerLayer::fixButtons(int line) const
{
    std::vector<QRect> rects;
    if (m_cards.contains(line))
        for (const MarkerCard::Button& button : m_cards.at(line).card->buttons())
            rects.push_back(button.rect.translated(cardOrigin(line)));
    return rects;
}

const Fix* MarkerLayer::fixAt(QPoint point) const
{
    const int line = lineAtPoint(point);
    const std::vector<QRect> rects = fixButtons(line);
    for (std::size_t i = 0; i < rects.size(); ++i)
        if (rects[i].contains(point))
            return m_cards.at(line).card->buttons()[i].fix;
    return nullptr;
}

bool MarkerLayer::press(QPoint point)
{
    const Fix* fix = fixAt(point);
    if (!fix)
        return false;
    emit fixChosen(*fix);
    return true;
}

QString MarkerLayer::toolTipAt(QPoint point) const
{
    const int line = lineAtPoint(point);
    if (line > m_editor->lineCount())
        return {};
    const bool wholeLine = point.x() < m_editor->gutterWidth() ||
                           (m_cards.contains(line) && m_cards.at(line).card->rect().contains(point - cardOrigin(line)));
    const auto offset =
        static_cast<std::size_t>(m_editor->send(CodeEditor::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y()));
    QStringList entries;
    for (const Marker& marker : onLine(line)) {
        if (entries.size() == maxTipEntries ||
            !(wholeLine || (offset >= marker.range.start && offset < marker.range.end)))
            continue;
        const Diagnostic& diagnostic = *marker.diagnostic;
        const QString help = QString::fromStdString(diagnostic.help.empty() ? "" : '\n' + diagnostic.help);
        entries << "<p><b>" + QString::fromUtf8(nameOf(diagnostic.severity)) + ":</b> " +
                       asRichText((QString::fromStdString(diagnostic.message) + help).left(2000)) + "</p>";
    }
    return entries.join(QString());
}

bool MarkerLayer::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_ticks) {
        if (event->type() == QEvent::Paint)
            paintTicks();
    } else if (event->type() == QEvent::Resize ||
               (event->type() == QEvent::Paint &&
                std::exchange(m_gutterWidth, m_editor->gutterWidth()) != m_editor->gutterWidth())) {
        m_ticks->resize(m_ticks->parentWidget()->size());
        m_cards.clear();
        m_layouts.clear();
        m_layoutTimer.start(0);
    }
    return false;
}

} // namespace clyde
