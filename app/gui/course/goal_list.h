#pragma once

#include <QScrollArea>

namespace clyde {

class Tutor;
struct Goal;

/// Which goals hold, and for one that fails, why, and the ways to its cause.
class GoalList : public QScrollArea {
    Q_OBJECT

public:
    explicit GoalList(Tutor& tutor);

    /// All its rows, up to two fifths of the window.
    QSize sizeHint() const override;

signals:
    /// Its buttons are new ones.
    void refreshed();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void explainFirstFailure();
    void refresh();
    QWidget* makeGoalRow(std::size_t index);
    QLayout* makeLeads(const Goal& goal);

    Tutor& m_tutor;
    std::size_t m_explained = 0;
};

} // namespace clyde
