#pragma once

#include "engine/engine.h"
#include "gui/host_code/host_files.h"

#include <QDialog>

class QComboBox;

namespace clyde {

class PathField;
class NoticeBar;

/// Writes the active experiment, with any unsaved edits, as a stand-alone program.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Request request, const std::string& experimentPath, HostLanguage language, Engine& engine,
                 QWidget* parent);

private:
    HostLanguage language() const;
    std::string usualFolder(HostLanguage language) const;
    void save(bool overwrite);

    Request m_request;
    std::string m_experimentPath;
    Engine& m_engine;
    QComboBox* m_language;
    PathField* m_folder;
    NoticeBar* m_outcome;
};

} // namespace clyde
