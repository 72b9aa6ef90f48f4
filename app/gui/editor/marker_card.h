#pragma once

#include "diagnostics/diagnostic.h"

#include <QFont>
#include <QRect>
#include <QStringList>

#include <vector>

class QPainter;

namespace clyde {

/// A diagnostic's message, fixes and help, laid out in rows as high as the editor's lines. Coordinates start at its
/// top left corner.
class MarkerCard {
public:
    struct Button {
        QRect rect;
        const Fix* fix;
    };

    MarkerCard(const Diagnostic& diagnostic, const QFont& font, int rowHeight, int maxWidth);

    int rows() const { return m_helpRow + static_cast<int>(m_help.size()); }
    QRect rect() const { return {0, 0, m_width, rows() * m_rowHeight}; }
    const std::vector<Button>& buttons() const { return m_buttons; }

    void paint(QPainter& painter) const;
    void paintButton(QPainter& painter, const Button& button, bool enabled) const;

private:
    Severity m_severity;
    QFont m_font;
    int m_rowHeight;
    int m_width = 0;
    int m_helpRow = 0;
    QStringList m_message;
    QStringList m_help;
    std::vector<Button> m_buttons;
};

} // namespace clyde
