#pragma once

#include <QByteArray>
#include <QObject>

#include <map>

class QAction;
class QDockWidget;
class QMainWindow;

namespace clyde {

/// The window's docked panels: where they start, and where the user left them.
class DockLayout : public QObject {
    Q_OBJECT

public:
    /// Panels in one place share it as tabs.
    enum class Place { UpperRight, LowerRight, Bottom };

    explicit DockLayout(QMainWindow& window);

    /// `name` identifies the panel in the saved layout. A panel that is not `shown` waits for reveal().
    QDockWidget* add(const QString& name, const QString& title, QWidget* panel, Place place, bool shown = true);
    /// Shows a panel and brings its tab to the front. The keyboard focus stays where it is.
    void reveal(const QWidget* panel);
    /// One for each panel: shows it and gives it the keyboard.
    QList<QAction*> actions() const { return m_actions; }

    /// Call once, after the last add().
    void restore();
    void save() const;
    void reset();

private:
    struct Entry {
        QDockWidget* dock;
        Place place;
        bool shown;
    };

    QMainWindow& m_window;
    std::vector<Entry> m_entries;
    QList<QAction*> m_actions;
};

} // namespace clyde
