#include "gui/profile/cost_layer.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/document.h"
#include "gui/editor/scintilla_slots.h"
#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace clyde {
namespace {

constexpr double costFontScale = 0.58;

} // namespace

CostLayer::CostLayer(const ProfileController& controller, Document& document)
    : QObject(&document), m_controller(controller), m_document(document), m_editor(*document.editor())
{
    m_editor.viewport()->installEventFilter(this);
    connect(&m_editor, &CodeEditor::painted, this, &CostLayer::paint);
    connect(&m_editor, &CodeEditor::SCN_ZOOM, this, &CostLayer::refresh, Qt::QueuedConnection);
    connect(&Theme::instance(), &Theme::changed, this, &CostLayer::refresh, Qt::QueuedConnection);
    connect(&controller, &ProfileController::changed, this, &CostLayer::refresh);
    refresh();
}

const LineCost* CostLayer::costOf(int line) const
{
    const auto found = m_costs.find(line);
    return found == m_costs.end() ? nullptr : &found->second;
}

void CostLayer::refresh()
{
    const ProfileResultPointer result = m_controller.result();
    const bool hadCosts = !std::exchange(m_costs, {}).empty();
    if (result && result->profile)
        for (const LineCost& line : result->profile->lines)
            if (line.location.file == m_document.path())
                m_costs[line.location.line] = line;
    // The gutter keeps its width while the profile is stale, so that the text does not jump under the caret.
    const int width =
        m_costs.empty() ? 0 : QFontMetrics(m_editor.noteFont(costFontScale)).horizontalAdvance("100%") + 14;
    if (width != m_editor.send(CodeEditor::SCI_GETMARGINWIDTHN, CostMargin))
        m_editor.send(CodeEditor::SCI_SETMARGINWIDTHN, CostMargin, width);
    if (m_controller.isStale())
        m_costs.clear();
    if (hadCosts || !m_costs.empty())
        m_editor.viewport()->update();
}

QRect CostLayer::cellIn(const QRect& row) const
{
    const auto widthOf = [this](EditorMargin margin) {
        return int(m_editor.send(CodeEditor::SCI_GETMARGINWIDTHN, margin));
    };
    return {widthOf(IconMargin) + widthOf(NumberMargin) + 3, row.y() + 1, widthOf(CostMargin) - 4, row.height() - 2};
}

void CostLayer::paint(QPainter& painter) const
{
    if (m_costs.empty())
        return;
    painter.setFont(m_editor.noteFont(costFontScale));
    for (const auto& [line, row] : m_editor.visibleRows()) {
        const LineCost* cost = costOf(line);
        if (cost == nullptr || cost->share < 0.005)
            continue;
        const QRect cell = cellIn(row);
        painter.fillRect(cell, blend(seriesColour(1), colour(Colour::Base), 0.12F));
        painter.fillRect(cell.x(), cell.y(), qRound(cell.width() * cost->share), cell.height(),
                         blend(seriesColour(1), colour(Colour::Base), 0.5F));
        painter.setPen(colour(Colour::Text));
        painter.drawText(cell.adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(qRound(100 * cost->share)) + '%');
    }
}

bool CostLayer::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    const LineCost* cost = costOf(m_editor.lineAtHeight(help->y()));
    if (cost == nullptr || help->x() < cellIn({}).left() || help->x() > cellIn({}).right())
        return false;
    QToolTip::showText(help->globalPos(),
                       tr("<p>About %1% of the time on a GPU, by the model.<p>%2")
                           .arg(qRound(100 * cost->share))
                           .arg(describeCounts(*cost).c_str()),
                       m_editor.viewport());
    return true;
}

} // namespace clyde
