#pragma once

// The welcome page's buttons. All their text is plain, and their sizes follow the type.

#include <QAbstractButton>

class QGridLayout;

namespace clyde {

class Tile : public QAbstractButton {
    Q_OBJECT

protected:
    Tile(const QString& title, const QString& detail);

    /// The height of a line of text.
    int unit() const { return fontMetrics().height(); }
    void paintBackground(QPainter& painter, bool isRaised) const;
    void keyPressEvent(QKeyEvent* event) override;

    QString m_title;
    QString m_detail;
};

/// An icon, a title, and a line of detail under it.
class RowTile : public Tile {
public:
    RowTile(const QString& iconName, const QString& title, const QString& detail);

    QSize sizeHint() const override { return {10 * unit(), 2 * unit() + 12}; }

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A picture over a title and two lines of detail.
class PictureTile : public Tile {
public:
    PictureTile(const QString& picture, const QString& title, const QString& detail);

    QSize sizeHint() const override { return {11 * unit(), pictureHeight() + 3 * unit() + 20}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int pictureHeight() const { return 7 * unit(); }

    QImage m_picture;
};

/// A lesson's number, or a tick once it is done, and its title.
class LessonTile : public Tile {
public:
    enum class State { Ahead, Next, Done };

    LessonTile(int number, const QString& title, State state);

    QSize sizeHint() const override { return {14 * unit(), unit() + 18}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_number;
    State m_state;
};

/// Tiles of one size, in as many columns as fit.
class TileGrid : public QWidget {
public:
    TileGrid(QList<Tile*> tiles, int spacing);

    QSize minimumSizeHint() const override { return {0, QWidget::minimumSizeHint().height()}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QList<Tile*> m_tiles;
    QGridLayout* m_grid;
};

} // namespace clyde
