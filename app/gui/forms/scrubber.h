#pragma once

#include <QTimer>
#include <QWidget>

#include <cstdint>
#include <memory>
#include <optional>

class QSlider;
class QToolButton;

namespace clyde {

class Caption;
class ExperimentContext;
struct Plan;

/// A bar that moves through the launches of a run, and plays them. It hides while the plan has only one.
/// It asks for one run at a time: of the positions chosen meanwhile, only the last is run.
class Scrubber : public QWidget {
    Q_OBJECT

public:
    explicit Scrubber(ExperimentContext& context, QWidget* parent = nullptr);

private:
    void buildControls();
    void followPlan();
    void followRun();
    void seek(std::uint64_t position);
    void askForWanted();
    void setPlaying(bool playing);
    void playNext();
    void showPosition();
    std::uint64_t launchesPerStop() const;

    ExperimentContext& m_context;
    std::shared_ptr<const Plan> m_plan;
    std::uint64_t m_total = 0;
    std::uint64_t m_position = 0;          ///< launches done, as shown
    std::optional<std::uint64_t> m_wanted; ///< not asked for yet
    QTimer m_playback;
    QToolButton* m_play = nullptr;
    QSlider* m_slider = nullptr;
    Caption* m_caption = nullptr;
};

} // namespace clyde
