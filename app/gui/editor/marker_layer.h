#pragma once

#include "diagnostics/diagnostic.h"
#include "gui/editor/marker_card.h"
#include "gui/editor/text_edit.h"

#include <QTimer>

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace clyde {

class CodeEditor;

struct Marker {
    ByteRange range;
    const Diagnostic* diagnostic = nullptr; ///< outlives the marker
    bool isRoot = true;                     ///< only root causes get their message inline
    bool isStale = false;                   ///< its text has been edited

    /// Returns false if the edit removed all that it marked.
    bool follow(const TextEdit& edit);
};

/// Draws diagnostics over an editor: gutter icons, squiggles, cards under their lines, and ticks on the scroll bar.
/// Only those in view cost anything to paint.
class MarkerLayer : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t maxCards = 50;

    explicit MarkerLayer(CodeEditor* editor);

    void setMarkers(std::vector<Marker> markers, std::function<bool(const Fix&)> canApply);
    /// In the order of the text.
    const std::vector<Marker>& all() const { return m_markers; }
    std::span<const Marker> onLine(int line) const;
    std::optional<Severity> worstSeverity() const;

    void paint(QPainter& painter) const;
    /// Points are in the viewport's coordinates.
    const Fix* fixAt(QPoint point) const;
    /// Where the fix buttons under `line` are.
    std::vector<QRect> fixButtons(int line) const;
    /// Returns whether a fix button took the press.
    bool press(QPoint point);
    /// Rich text, or empty.
    QString toolTipAt(QPoint point) const;

signals:
    void changed();
    void fixChosen(const clyde::Fix& fix);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct PlacedCard {
        const MarkerCard* card;
        bool isStale;
    };

    void followEdit(const TextEdit& edit);
    void layOutCards();
    void reserveRows();
    int lineAtPoint(QPoint point) const;
    QPoint cardOrigin(int line) const;
    void paintLine(QPainter& painter, int line) const;
    void paintCard(QPainter& painter, int line) const;
    void paintTicks();

    CodeEditor* m_editor;
    QWidget* m_ticks;
    std::vector<Marker> m_markers;
    std::function<bool(const Fix&)> m_canApply;
    std::map<const Diagnostic*, MarkerCard> m_layouts;
    std::map<int, PlacedCard> m_cards;    ///< by line
    std::map<int, int> m_reservedRows;    ///< by line
    std::map<int, Severity> m_tickPlaces; ///< by y
    long m_rowsOfTicks = 0;               ///< the rows of text that those were placed for; 0 if they are out of date
    bool m_linesMoved = false;
    int m_gutterWidth = 0; ///< when last painted
    int m_lineCount = 1;
    int m_caretLine = 1;
    QTimer m_layoutTimer;
};

} // namespace clyde
