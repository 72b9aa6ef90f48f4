#pragma once

#include "data/histogram.h"
#include "gui/views/chart_view.h"

namespace clyde {

/// How many values fall in each of equal bins. Zooming bins them anew.
class HistogramView : public ChartView {
    Q_OBJECT

public:
    HistogramView();

protected:
    void draw() override;

private:
    void showBars(const Bins& bins, bool integers, const std::vector<Chart::Series>& bars, bool fit);
    void describeBin(double value);

    QComboBox* m_binChoice;
    QToolButton* m_logarithmic;
    Bins m_bins;
    bool m_integers = false;
};

} // namespace clyde
