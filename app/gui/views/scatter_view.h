#pragma once

#include "gui/views/chart_view.h"

namespace clyde {

/// Every element as a point, with one of its columns along each axis.
class ScatterView : public ChartView {
    Q_OBJECT

public:
    ScatterView();

protected:
    void draw() override;

private:
    void listAxes();

    QComboBox* m_across;
    QComboBox* m_up;
    QStringList m_names;
};

} // namespace clyde
