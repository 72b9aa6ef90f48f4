#pragma once

#include "engine/engine.h"
#include "gui/models/background_job.h"
#include "teaching/grading.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;
class QStackedWidget;
class QTreeWidget;

namespace clyde {

class EmptyState;
class PathField;
class ProgressBar;

/// Grades a folder of kernels, and shows each one's marks and feedback. It has an engine of its own, so the workbench
/// stays usable meanwhile.
class GradeDialog : public QDialog {
    Q_OBJECT

public:
    /// `basis` gives the device and the unsaved text to grade with.
    GradeDialog(std::function<Request()> basis, QWidget* parent);

    /// Fills in the exercise, unless one is chosen.
    void suggestExercise(const std::string& path);
    /// Off the GUI thread: as CSV, or as JUnit XML if the name ends in .xml.
    void save(const QString& path);

signals:
    void openAsked(const std::string& path);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeForm();
    QWidget* makeResults();
    void startOrStop();
    void showGrades(Grades grades, const QStringList& names = {});
    void showFeedback();
    void showProgress(const QString& activity, double fraction);
    void askWhereToSave();
    void updateButtons();
    const Verdict* currentVerdict() const;

    std::function<Request()> m_basis;
    Engine m_engine;
    Job m_grading;
    std::shared_ptr<const Grades> m_grades = std::make_shared<const Grades>();
    BackgroundJob m_saving;
    PathField* m_exercise;
    PathField* m_submissions;
    QSpinBox* m_timeout;
    QCheckBox* m_onDevice;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    QTreeWidget* m_table;
    QPlainTextEdit* m_feedback;
    QLabel* m_status;
    ProgressBar* m_progress;
    QPushButton* m_grade = nullptr;
    QPushButton* m_open = nullptr;
    QPushButton* m_save = nullptr;
};

} // namespace clyde
