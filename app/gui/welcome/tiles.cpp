#include "gui/welcome/tiles.h"

#include "gui/theme/flat_shapes.h"
#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>

namespace clyde {
namespace {

constexpr int tileRadius = 8;

void drawLine(QPainter& painter, const QRect& rect, const QString& text, Colour ink, bool isBold = false,
              Qt::TextElideMode elision = Qt::ElideRight)
{
    QFont font = painter.font();
    font.setBold(isBold);
    painter.setFont(font);
    painter.setPen(colour(ink));
    painter.drawText(rect, Qt::AlignVCenter, painter.fontMetrics().elidedText(text, elision, rect.width()));
}

} // namespace

Tile::Tile(const QString& title, const QString& detail) : m_title(title), m_detail(detail)
{
    setAccessibleName(title);
    setAccessibleDescription(detail);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Tile::paintBackground(QPainter& painter, bool isRaised) const
{
    const QColor border = underMouse() ? colour(Colour::Accent) : colour(Colour::Border);
    if (isRaised)
        flat::drawBox(&painter, rect(), colour(Colour::Base), border, tileRadius);
    if (underMouse())
        flat::drawBox(&painter, rect(), colour(isDown() ? Colour::Selection : Colour::Hover), Qt::transparent,
                      tileRadius);
    if (hasFocus())
        flat::drawBox(&painter, rect(), colour(Colour::NoteBackground), colour(Colour::Accent), tileRadius);
}

void Tile::keyPressEvent(QKeyEvent* event)
{
    if (isEnterKey(event->key()))
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

RowTile::RowTile(const QString& iconName, const QString& title, const QString& detail) : Tile(title, detail)
{
    setIcon(clyde::icon(iconName, Colour::Accent));
}

void RowTile::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBackground(painter, false);
    const QRect badge(6, 6, 2 * unit(), 2 * unit());
    flat::drawBox(&painter, badge, colour(Colour::Base), colour(Colour::Border), 6);
    icon().paint(&painter, flat::centredIn(badge, unit() + 1, unit() + 1));
    const QRect line(badge.right() + 11, 6, width() - badge.right() - 17, unit());
    drawLine(painter, line, m_title, Colour::Text, false, Qt::ElideMiddle);
    drawLine(painter, line.translated(0, unit()), m_detail, Colour::Muted, false, Qt::ElideMiddle);
}

PictureTile::PictureTile(const QString& picture, const QString& title, const QString& detail)
    : Tile(title, detail), m_picture(picture)
{
    m_picture.convertTo(QImage::Format_RGB32); // one with a palette would be dithered on scaling
}

void PictureTile::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBackground(painter, true);
    const QRect frame(5, 5, width() - 10, pictureHeight());
    const QImage fitted =
        m_picture.scaled(frame.size() * devicePixelRatio(), Qt::KeepAspectRatioByExpanding, Qt::SmoothTransformation);
    const QRectF covering = flat::centredIn(frame, qRound(fitted.width() / devicePixelRatio()),
                                            qRound(fitted.height() / devicePixelRatio()));
    QBrush brush(fitted);
    brush.setTransform(
        QTransform::fromTranslate(covering.x(), covering.y()).scale(1 / devicePixelRatio(), 1 / devicePixelRatio()));
    QPainterPath outline;
    outline.addRoundedRect(frame, tileRadius - 3, tileRadius - 3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(outline, brush);

    const QRect line(10, frame.bottom() + 7, width() - 18, unit());
    drawLine(painter, line, m_title, Colour::Text, true);
    painter.setFont(font());
    painter.setPen(colour(Colour::Muted));
    painter.drawText(line.adjusted(0, unit() + 2, 0, 2 * unit() + 2), Qt::TextWordWrap, m_detail);
}

LessonTile::LessonTile(int number, const QString& title, State state)
    : Tile(title, state == State::Done ? tr("Lesson %1, done").arg(number) : tr("Lesson %1").arg(number)),
      m_number(number), m_state(state)
{
}

void LessonTile::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBackground(painter, false);
    const QRect badge(5, 4, height() - 8, height() - 8);
    const Colour fill = m_state == State::Done   ? Colour::Success
                        : m_state == State::Next ? Colour::Accent
                                                 : Colour::Base;
    flat::drawBox(&painter, badge, colour(fill), colour(m_state == State::Ahead ? Colour::StrongBorder : fill),
                  badge.width() / 2.0);
    painter.setPen(colour(m_state == State::Ahead ? Colour::Muted : Colour::OnAccent));
    if (m_state == State::Done)
        clyde::icon("tick", Colour::OnAccent).paint(&painter, flat::centredIn(badge, unit(), unit()));
    else
        painter.drawText(badge, Qt::AlignCenter, QString::number(m_number));
    drawLine(painter, rect().adjusted(badge.right() + 9, 0, -4, 0), m_title, Colour::Text, m_state == State::Next);
}

TileGrid::TileGrid(QList<Tile*> tiles, int spacing) : m_tiles(std::move(tiles)), m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(spacing);
    for (Tile* tile : std::as_const(m_tiles))
        m_grid->addWidget(tile);
}

void TileGrid::resizeEvent(QResizeEvent*)
{
    if (m_tiles.isEmpty())
        return;
    const int spacing = m_grid->spacing();
    const int columns = std::max(1, (width() + spacing) / (m_tiles.front()->sizeHint().width() + spacing));
    for (int index = 0; index < m_tiles.size(); ++index) {
        m_grid->removeWidget(m_tiles[index]);
        m_grid->addWidget(m_tiles[index], index / columns, index % columns);
    }
    for (int column = 0; column < std::max(columns, m_grid->columnCount()); ++column)
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
}

} // namespace clyde
