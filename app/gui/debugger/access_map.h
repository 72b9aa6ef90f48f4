#pragma once

#include "gui/models/background_job.h"
#include "gui/widgets/canvas.h"
#include "trace/provenance.h"

namespace clyde {

/// Work-items downwards against addresses across, with a lane for each buffer or local array.
class AccessMap : public Canvas {
    Q_OBJECT

public:
    /// Leave out the line or the interval to show all of them.
    struct Selection {
        TracePointer trace;
        std::optional<SourceLocation> line;
        std::optional<std::uint32_t> interval;

        bool operator==(const Selection&) const = default;
    };

    AccessMap();

    void select(const Selection& selection, std::uint32_t item);

signals:
    void picked(clyde::Cursor cursor);

protected:
    void paint(QPainter& painter) override;
    void pointAt(std::optional<QPointF> position) override;
    void movePointer(QPoint direction, bool far) override;
    void pick() override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Picture;

    QRect plotArea() const;
    void render();
    void point(std::optional<std::size_t> mark);
    std::optional<std::size_t> markNear(QPointF position) const;
    void paintAxes(QPainter& painter) const;
    void paintFoot(QPainter& painter) const;

    Selection m_selection;
    std::uint32_t m_item = 0;
    std::shared_ptr<const Picture> m_picture;
    std::optional<std::size_t> m_pointed;
    BackgroundJob m_rendering;
};

} // namespace clyde
