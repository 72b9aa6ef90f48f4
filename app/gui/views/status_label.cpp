#include "gui/views/status_label.h"

#include <QPainter>

namespace clyde {

StatusLabel::StatusLabel(Qt::Alignment side)
{
    setTextFormat(Qt::PlainText);
    setAlignment(side | Qt::AlignVCenter);
    setMargin(1);
}

void StatusLabel::setMessage(const QString& text, Colour tint)
{
    m_tint = tint;
    setText(text);
    setToolTip(text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped() + "</qt>");
    update();
}

void StatusLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(colour(m_tint));
    painter.drawText(rect(), static_cast<int>(alignment()), fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

} // namespace clyde
