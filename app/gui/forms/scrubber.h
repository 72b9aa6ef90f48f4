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
/// It asks for one run at a time: of the positions chosen meanwhile, only the last is run. Its caption
/// is always about the results on show.
class Scrubber : public QWidget {
    Q_OBJECT

public:
    explicit Scrubber(ExperimentContext& context, QWidget* parent = nullptr);

private:
    void buildControls();
    void followRun();
    std::uint64_t launchesOf(const Plan& plan);
    void seek(std::uint64_t position);
    void askForWanted();
    void setPlaying(bool playing);
    void playNext();
    void showPosition();
    std::uint64_t launchesPerStop() const;

    ExperimentContext& m_context;
    std::uint64_t m_total = 0;              ///< of a run of the present text
    std::optional<std::uint64_t> m_settled; ///< the same, once a run has shown where loops with `until` end
    std::uint64_t m_position = 0;           ///< of the handle
    std::optional<std::uint64_t> m_wanted;  ///< not asked for yet
    QTimer m_playback;
    QToolButton* m_play = nullptr;
    QSlider* m_slider = nullptr;
    Caption* m_caption = nullptr;
};

} // namespace clyde
