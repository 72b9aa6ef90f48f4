#pragma once

#include <QTimer>
#include <QWidget>

#include <cstdint>

class QLabel;
class QToolButton;

namespace clyde {

class CellGrid;
class ExperimentContext;
class PlaybackView;
class Tutor;

/// The student's own launch, or, once the tutor has traced it, their kernel played over its buffers.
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
    void showScene();
    void goTo(std::size_t scene);
    void setPlaying(bool isPlaying);
    void fitGrid();

    ExperimentContext& m_context;
    Tutor& m_tutor;
    QLabel* m_title;
    QToolButton* m_earlier;
    QToolButton* m_play;
    QToolButton* m_later;
    CellGrid* m_grid;
    PlaybackView* m_view;
    QLabel* m_caption;
    QTimer m_player;
    std::size_t m_scene = 0;
};

} // namespace clyde
