#pragma once

#include "base/source_location.h"

#include <QTimer>
#include <QWidget>

#include <optional>
#include <vector>

class QCheckBox;
class QComboBox;
class QLabel;
class QTabBar;
class QToolButton;

namespace clyde {

class AccessMap;
class Debugger;
class LocalView;
class RowsTable;

/// The traced group's use of memory: a map of its accesses, its local memory, and the figures for each line.
/// Its playback moves the debugger from barrier to barrier.
class MemoryPanel : public QWidget {
    Q_OBJECT

public:
    explicit MemoryPanel(Debugger& debugger);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeMapPage();
    QWidget* makeLinesPage();
    QToolButton* makeButton(const char* iconName, const QString& text);
    void listLines();
    std::optional<SourceLocation> chosenLine() const;
    void refresh();
    void skipBarriers(int count);
    void setPlaying(bool playing);
    std::uint32_t interval() const;
    std::uint32_t lastInterval() const;

    Debugger& m_debugger;
    QTabBar* m_tabs;
    QToolButton* m_previous;
    QToolButton* m_play;
    QToolButton* m_next;
    QLabel* m_phase;
    QComboBox* m_line;
    QCheckBox* m_thisPhase;
    AccessMap* m_map;
    QLabel* m_cost;
    LocalView* m_local;
    RowsTable* m_lines;
    std::vector<int> m_listed; ///< the lines that use memory, as indices into Recording::lines
    SourceLocation m_chosen;   ///< the listed line on show, which a new trace keeps
    QTimer m_playback;
};

} // namespace clyde
