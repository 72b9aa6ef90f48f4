#pragma once

#include "gui/theme/colours.h"

#include <QStyleOption>

/// The pieces that FlatStyle draws its controls from.
namespace clyde::flat {

constexpr int cornerRadius = 4;
constexpr int controlHeight = 24;

bool has(const QStyleOption* option, QStyle::State state);
bool isHovered(const QStyleOption* option);
QColor accentOf(const QStyleOption* option);
void drawBox(QPainter* painter, const QRectF& rect, const QBrush& fill, const QColor& outline = Qt::transparent,
             qreal radius = cornerRadius);
void drawRule(QPainter* painter, const QRect& rect, Qt::Edge edge, const QColor& ink = colour(Colour::Border),
              int width = 1);
QRect centredIn(const QRect& rect, int width, int height);
void drawGlyph(QPainter* painter, const QStyleOption* option, const QRect& rect, const char* name, int side = 12,
               Colour tint = Colour::Muted);
QColor outlineOf(const QStyleOption* option);
void drawButton(QPainter* painter, const QStyleOption* option, bool flat);
void drawCheck(QPainter* painter, const QStyleOption* option, bool round);
void drawTab(QPainter* painter, const QStyleOptionTab* tab);
void drawDivider(QPainter* painter, const QRect& rect, const QColor& ink);
void drawProgress(QPainter* painter, const QStyleOptionProgressBar* bar);
void drawDockTitle(QPainter* painter, const QString& title, const QRect& rect);
void drawSlider(QPainter* painter, const QStyleOptionSlider* slider, const QRect& handle);
QRect scrollBarPart(const QStyleOptionSlider* bar, QStyle::SubControl part);
void drawScrollBar(QPainter* painter, const QStyleOptionSlider* bar);

} // namespace clyde::flat
