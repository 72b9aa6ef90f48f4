#pragma once

#include "gui/panels/time_axis.h"

#include <QWidget>

namespace clyde {

/// A run's commands along the device's clock, in a lane each for uploads, kernels and downloads.
/// A bar spans start to end; the line before it is the wait since it was queued.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    explicit TimelineView(QWidget* parent = nullptr);

    void setCommands(std::vector<CommandTiming> commands);
    /// Outlines one command; -1 for none.
    void setCurrent(int command);
    QRectF barOf(const CommandTiming& command) const;
    QSize sizeHint() const override;

signals:
    void commandClicked(int command);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    double xOf(std::uint64_t time) const;
    int commandAt(QPointF point) const;
    void paintLanes(QPainter& painter) const;
    void paintTicks(QPainter& painter) const;
    void paintStretch(QPainter& painter, const TimeAxis::Stretch& stretch) const;
    void paintCommand(QPainter& painter, const CommandTiming& command) const;

    std::vector<CommandTiming> m_commands;
    TimeAxis m_axis;
    QRectF m_lanes;
    int m_current = -1;
};

} // namespace clyde
