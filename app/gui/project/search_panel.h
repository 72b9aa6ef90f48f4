#pragma once

#include "gui/models/background_job.h"
#include "gui/project/folder_search.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace clyde {

class EditorArea;
class ProjectFolder;
class RowsTable;

/// Finds text in the folder's files, and lists references.
class SearchPanel : public QWidget {
    Q_OBJECT

public:
    SearchPanel(EditorArea& editors, const ProjectFolder& folder);

    /// Takes the keyboard, and the editor's selection if there is one.
    void start();
    void showReferences(const QString& name, const std::vector<SourceLocation>& places);

private:
    void search();
    void present(const QString& summary, std::vector<FoundText> found);

    EditorArea& m_editors;
    const ProjectFolder& m_folder;
    QLineEdit* m_text;
    QCheckBox* m_matchesCase;
    QCheckBox* m_isWord;
    QCheckBox* m_isPattern;
    QLabel* m_summary;
    RowsTable* m_rows;
    std::vector<FoundText> m_found;
    BackgroundJob m_searching{BackgroundJob::Length::Long};
};

} // namespace clyde
