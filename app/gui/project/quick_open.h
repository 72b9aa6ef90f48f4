#pragma once

#include "gui/models/background_job.h"
#include "gui/theme/filter_popup.h"

namespace clyde {

class EditorArea;
class ProjectFolder;

/// Opens a file by some letters of its path: an open one, a recent one, or one in the folder.
class QuickOpen : public FilterPopup {
    Q_OBJECT

public:
    QuickOpen(EditorArea& editors, const ProjectFolder& folder);

protected:
    void fill(const QString& filter) override;
    void pick(const QTreeWidgetItem& row) override;

private:
    EditorArea& m_editors;
    QStringList m_names; ///< as ProjectFolder::nameOf() gives them
    std::string m_folder;
    BackgroundJob m_listing;
};

} // namespace clyde
