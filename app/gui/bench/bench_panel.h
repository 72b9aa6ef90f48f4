#pragma once

#include "gui/bench/bench_controller.h"
#include "gui/models/background_job.h"
#include "gui/theme/colours.h"

#include <QWidget>

class QAction;
class QLabel;
class QPushButton;
class QStackedLayout;
class QTabBar;
class QTextEdit;
class QToolButton;

namespace clyde {

class BenchControls;
class Chart;
class DeviceSelection;
class EmptyState;
class RowsTable;
class StatusLabel;

/// Starts a bench, and shows its entries, plots and notes.
class BenchPanel : public QWidget {
    Q_OBJECT

public:
    enum class View { Distribution, Scaling, Roofline, Steps, Notes };
    using Render = std::string (*)(const BenchReport&);

    BenchPanel(BenchController& controller, DeviceSelection& devices);

    void start(BenchRequest::Roofline roofline = BenchRequest::Roofline::IfMetrics);
    /// Writes the result off the GUI thread.
    void save(const QString& path, Render render);

private:
    QWidget* makeResults();
    QToolButton* makeMoreButton();
    void askWhereToSave(const QString& suffix, const QString& filter, Render render);
    void refresh();
    void showResult();
    void fillTable();
    void showView();
    void showSteps(const BenchEntry& entry);
    void showAbsence(const QString& title, const QString& hint);
    void showStale();
    void showMessage(const QString& text, Colour tint = Colour::Muted);
    const BenchEntry& currentEntry() const;

    BenchController& m_controller;
    BenchResultPointer m_shown;
    BenchControls* m_controls;
    QPushButton* m_start;
    QPushButton* m_measure = nullptr;
    QList<QAction*> m_exports;
    QLabel* m_message;
    QStackedLayout* m_pages;
    EmptyState* m_empty;
    RowsTable* m_table;
    QTabBar* m_views;
    StatusLabel* m_stale;
    QStackedLayout* m_viewPages;
    Chart* m_chart;
    EmptyState* m_absence;
    RowsTable* m_steps;
    QTextEdit* m_notes;
    BackgroundJob m_saving;
};

} // namespace clyde
