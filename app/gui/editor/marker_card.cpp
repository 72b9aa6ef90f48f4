#include "gui/editor/marker_card.h"

#include "gui/editor/presentation.h"

#include <QFontMetrics>
#include <QPainter>
#include <QTextLayout>

namespace clyde {
namespace {

constexpr int cardPadding = 10;
constexpr int maxRowsOfText = 3;
constexpr std::size_t maxCardBytes = 1500;
constexpr std::size_t maxCardButtons = 3;

QStringList wrapped(const std::string& bytes, const QFont& font, int width)
{
    const QString text = QString::fromStdString(bytes.substr(0, maxCardBytes)).simplified();
    QStringList rows;
    QTextLayout layout(text, font);
    layout.beginLayout();
    while (!text.isEmpty() && rows.size() < maxRowsOfText) {
        QTextLine line = layout.createLine();
        if (!line.isValid())
            break;
        line.setLineWidth(width);
        const QString row = text.mid(line.textStart(), rows.size() + 1 < maxRowsOfText ? line.textLength() : -1);
        rows << QFontMetrics(font).elidedText(row.trimmed(), Qt::ElideRight, width + 2);
    }
    layout.endLayout();
    return rows;
}

} // namespace

MarkerCard::MarkerCard(const Diagnostic& diagnostic, const QFont& font, int rowHeight, int maxWidth)
    : m_severity(diagnostic.severity), m_font(font), m_rowHeight(rowHeight)
{
    const QFontMetrics metrics(font);
    const int room = maxWidth - 2 * cardPadding;
    m_message = wrapped(diagnostic.message, font, room);
    m_help = wrapped(diagnostic.help, font, room);
    if (m_message.isEmpty())
        m_message << QString();
    for (const QString& row : m_message + m_help)
        m_width = qMax(m_width, metrics.horizontalAdvance(row) + 2 * cardPadding);

    int row = static_cast<int>(m_message.size()) - 1;
    int x = metrics.horizontalAdvance(m_message.last()) + 2 * cardPadding;
    for (std::size_t i = 0; i < qMin(diagnostic.fixes.size(), maxCardButtons); ++i) {
        const Fix& fix = diagnostic.fixes[i];
        const int width = qMin(room, metrics.horizontalAdvance(QString::fromStdString(fix.title)) + rowHeight + 8);
        if (x + width > maxWidth - cardPadding) {
            x = cardPadding;
            ++row;
        }
        m_buttons.push_back({QRect(x, row * rowHeight + 2, width, rowHeight - 3), &fix});
        x += width + 4;
        m_width = qMax(m_width, x);
    }
    m_helpRow = row + 1;
}

void MarkerCard::paint(QPainter& painter) const
{
    const QRect card = rect().adjusted(0, 1, 0, 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour(backgroundOf(m_severity)));
    painter.drawRoundedRect(card, 4, 4);
    painter.fillRect(QRect(card.topLeft(), QSize(3, card.height())), colour(inkOf(m_severity)));

    painter.setFont(m_font);
    const auto write = [&](const QStringList& texts, int row, Colour ink) {
        painter.setPen(colour(ink));
        for (const QString& text : texts)
            painter.drawText(QRect(cardPadding, row++ * m_rowHeight, m_width, m_rowHeight), Qt::AlignVCenter, text);
    };
    write(m_message, 0, inkOf(m_severity));
    write(m_help, m_helpRow, Colour::Muted);
}

void MarkerCard::paintButton(QPainter& painter, const Button& button, bool enabled) const
{
    const Colour ink = enabled ? Colour::Accent : Colour::Disabled;
    painter.setPen(colour(ink));
    painter.setBrush(colour(Colour::Base));
    painter.drawRoundedRect(QRectF(button.rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    const int side = button.rect.height() - 4;
    icon("fix", ink).paint(&painter, QRect(button.rect.topLeft() + QPoint(4, 2), QSize(side, side)));
    const QRect label = button.rect.adjusted(side + 7, 0, 0, 0);
    painter.drawText(
        label, Qt::AlignVCenter,
        painter.fontMetrics().elidedText(QString::fromStdString(button.fix->title), Qt::ElideRight, label.width()));
}

} // namespace clyde
