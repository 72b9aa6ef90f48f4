#pragma once

#include <QWidget>

#include <cstdint>

class QLabel;
class QToolButton;

namespace clyde {

class CellGrid;
class ExperimentContext;
class Tutor;
class WiringView;

/// The student's own launch, or, once the tutor has traced it, what its work-items read and wrote.
class LessonDiagram : public QWidget {
    Q_OBJECT

public:
    LessonDiagram(ExperimentContext& context, Tutor& tutor);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void showLaunch();
    void showWiring();
    void fitGrid();

    ExperimentContext& m_context;
    Tutor& m_tutor;
    QLabel* m_title;
    QToolButton* m_earlier;
    QToolButton* m_later;
    CellGrid* m_grid;
    WiringView* m_wiring;
    QLabel* m_caption;
    std::size_t m_stage = 0;
};

} // namespace clyde
