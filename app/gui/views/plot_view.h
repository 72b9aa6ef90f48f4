#pragma once

#include "gui/views/chart_view.h"

namespace clyde {

/// Values against their flat index. Where elements outnumber pixels, a band runs from their least to their greatest.
class PlotView : public ChartView {
    Q_OBJECT

public:
    PlotView();

protected:
    void draw() override;

private:
    std::optional<std::uint64_t> elementAt(QPointF point) const;
};

} // namespace clyde
