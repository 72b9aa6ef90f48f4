#pragma once

#include "gui/models/background_job.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedLayout;

namespace clyde {

class EditorArea;
class EmptyState;
class ProgressBar;
class TuneController;
class TuneResults;

/// The commands that menus and the panel share.
struct TuneActions {
    QAction* start;
    QAction* resume;
    QAction* applyBest;
    QAction* exportT4;
};

/// A search's progress and results. It builds its contents when it is first shown.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    TunePanel(TuneController& controller, const TuneActions& actions, EditorArea& editors);

    /// Asks where to.
    void exportT4();
    QSize minimumSizeHint() const override { return {120, 60}; }

signals:
    void valuesAsked();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeButtons(QWidget* options);
    void showState();
    void showSummary();
    void showProgress(const QString& activity, double fraction);

    TuneController& m_controller;
    TuneActions m_actions;
    EditorArea& m_editors;
    QPushButton* m_start = nullptr;
    QPushButton* m_stop = nullptr;
    QPushButton* m_resume = nullptr;
    QPushButton* m_applySelected = nullptr;
    QPushButton* m_showLine = nullptr;
    ProgressBar* m_progress = nullptr;
    QLabel* m_summary = nullptr;
    QLabel* m_detail = nullptr;
    QLabel* m_remarks = nullptr;
    QStackedLayout* m_pages = nullptr;
    EmptyState* m_empty = nullptr;
    TuneResults* m_results = nullptr;
    BackgroundJob m_saving{BackgroundJob::Length::Long};
};

} // namespace clyde
