#pragma once

#include <QDialog>

namespace clyde {

class EditorArea;

/// Has scripts use the Python that the user chose, unless the environment names one. Call before any job starts.
void applyPythonSetting();

/// The user's preferences. Each takes effect as it is changed.
class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(EditorArea& editors, QAction& checkAfterRun, QWidget* parent);
};

} // namespace clyde
