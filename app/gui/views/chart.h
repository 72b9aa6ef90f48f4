#pragma once

#include <QImage>
#include <QList>
#include <QWidget>

#include <optional>
#include <vector>

class QCustomPlot;

namespace clyde {

/// Axes that the mouse and the keyboard zoom and pan. The only code that knows the plotting library.
class Chart : public QWidget {
    Q_OBJECT

public:
    struct Range {
        double low = 0;
        double high = 1;

        /// A range that an axis can have, with `share` of its size to spare at each end.
        Range padded(double share) const;
    };

    struct Series {
        /// A Limit is a line in the colour of text, with no marks.
        enum class Kind { Line, Band, Bars, NotFinite, Legend, Points, Limit };

        Kind kind = Kind::Line;
        QString name;
        int colour = 0;     ///< for seriesColour()
        bool faint = false; ///< dashed or hollow, as an input beside its output
        QList<double> x;
        QList<double> y;
        double barWidth = 1;
    };

    explicit Chart(Qt::Orientations zoomable, QWidget* parent = nullptr);

    void setSeries(std::vector<Series> series);
    /// A picture that covers these ranges, under the series.
    void setPicture(const QImage& picture, Range x, Range y);
    void setRange(Qt::Orientation axis, Range range);
    Range range(Qt::Orientation axis) const;
    /// The user cannot move the horizontal axis beyond this.
    void setBounds(Range bounds) { m_bounds = bounds; }
    void setWholeTicks(Qt::Orientation axis, bool whole);
    /// Gives an axis a title and a scale. Call before setWholeTicks() and setRange().
    void setAxis(Qt::Orientation axis, const QString& title, bool logarithmic);
    void setLegendCorner(Qt::Alignment corner);
    QSize plotSize() const;
    const std::vector<Series>& series() const { return m_series; }
    void zoom(double factor);

signals:
    void moved();
    void resized();
    void fitRequested();
    void hovered(QPointF point);
    void left();
    void activated(QPointF point);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyTheme();
    void addToPlot(const Series& series);
    bool handleKey(int key);
    QPointF pointAt(QPointF position) const;
    void pan(QPoint direction);
    void finishMove();

    QCustomPlot* m_plot;
    Qt::Orientations m_zoomable;
    std::optional<Range> m_bounds;
    std::vector<Series> m_series;
    bool m_setting = false;
};

} // namespace clyde
