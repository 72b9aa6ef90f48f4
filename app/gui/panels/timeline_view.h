#pragma once

#include "plan/report.h"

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
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRectF lanes() const;
    double xOf(std::uint64_t time) const;
    int commandAt(QPointF point) const;
    void paintAxes(QPainter& painter) const;
    void paintCommand(QPainter& painter, const CommandTiming& command) const;

    std::vector<CommandTiming> m_commands;
    std::uint64_t m_span = 1; ///< nanoseconds
    int m_current = -1;
};

} // namespace clyde
