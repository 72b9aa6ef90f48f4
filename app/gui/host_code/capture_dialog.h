#pragma once

#include "capture/capture.h"
#include "engine/engine.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;
class QTabWidget;
class QTreeWidget;

namespace clyde {

class PathField;
class NoticeBar;

/// Runs a program, and lists the experiments that its launches became. Closing it stops the program.
class CaptureDialog : public QDialog {
    Q_OBJECT

public:
    explicit CaptureDialog(QWidget* parent);

    void reject() override;

signals:
    void openAsked(const std::string& experiment);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeForm();
    QWidget* makeResults();
    Result<CaptureRequest> readForm() const;
    void start();
    void stop();
    void convert(const CaptureRequest& request, const ProgramRecording& recording);
    void present(const Capture& capture, int exitCode);
    void showPrinted();
    void openCurrent();

    struct Printed;
    std::shared_ptr<Printed> m_printed;
    Engine m_engine; ///< its own, since a program may run for hours
    bool m_wasStopped = false;

    QLineEdit* m_command = nullptr;
    PathField* m_workingFolder = nullptr;
    PathField* m_folder = nullptr;
    QLineEdit* m_kernels = nullptr;
    QLineEdit* m_launches = nullptr;
    QSpinBox* m_mostLaunches = nullptr;
    QSpinBox* m_mostMebibytes = nullptr;
    QCheckBox* m_verifies = nullptr;
    NoticeBar* m_outcome = nullptr;
    QTabWidget* m_tabs = nullptr;
    QTreeWidget* m_list = nullptr;
    QPlainTextEdit* m_output = nullptr;
    QPushButton* m_start = nullptr;
    QPushButton* m_open = nullptr;
};

} // namespace clyde
