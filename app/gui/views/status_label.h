#pragma once

#include "gui/theme/colours.h"

#include <QLabel>

namespace clyde {

/// One line of plain text that gives way, with an ellipsis, where there is no room for it.
class StatusLabel : public QLabel {
    Q_OBJECT

public:
    explicit StatusLabel(Qt::Alignment side = Qt::AlignLeft);

    void setMessage(const QString& text, Colour tint = Colour::Muted);
    QSize minimumSizeHint() const override { return {0, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Colour m_tint = Colour::Muted;
};

} // namespace clyde
