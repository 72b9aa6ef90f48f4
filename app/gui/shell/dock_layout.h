#pragma once

#include <QObject>

#include <set>
#include <vector>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;

namespace clyde {

/// The window's docked panels: where they start, and where the user left them.
class DockLayout : public QObject {
    Q_OBJECT

public:
    /// Panels in one place share it as tabs.
    enum class Place { UpperRight, LowerRight, Bottom, Left };

    explicit DockLayout(QMainWindow& window);

    /// `name` identifies the panel in the saved layout. A panel that is not `shown` waits for reveal(),
    /// at every start.
    QDockWidget* add(const QString& name, const QString& title, QWidget* panel, Place place, bool shown = true);
    /// Shows a panel and brings its tab to the front. The keyboard focus stays where it is.
    void reveal(const QWidget* panel);
    /// Opens a panel, and leaves the tab that is in front there.
    void openBehind(const QWidget* panel);
    /// Closes a panel that waits for reveal().
    void conceal(const QWidget* panel);
    /// Whether a panel is open, and not behind another's tab.
    bool isInFront(const QWidget* panel) const { return m_inFront.contains(panel); }
    /// Whether `control` is in a panel behind another's tab. Qt only moves those off the screen.
    bool isCovered(const QWidget* control) const;
    /// A command for each panel, which shows it and gives it the keyboard, then those for the layout.
    void fillMenu(QMenu* menu);

    /// Call once, after the last add().
    void restore();
    void save() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        QDockWidget* dock;
        Place place;
        bool shown;
    };

    void reset();
    void fitTitleBars();

    QMainWindow& m_window;
    std::vector<Entry> m_entries;
    std::set<const QWidget*> m_inFront;
    QList<QAction*> m_actions;
    QAction* m_rearrange;
};

} // namespace clyde
