#include "gui/project/project_folder.h"

#include "gui/editor/editor_area.h"

#include <QFileInfo>
#include <QSettings>

namespace clyde {
namespace {

constexpr auto openFolderKey = "session/folder";

} // namespace

ProjectFolder::ProjectFolder(EditorArea& editors, QObject* parent) : QObject(parent), m_editors(editors)
{
    if (const QString last = QSettings().value(openFolderKey).toString(); QFileInfo(last).isDir())
        m_path = last.toStdString();
    connect(&editors, &EditorArea::currentChanged, this, &ProjectFolder::followCurrent);
    connect(&editors, &EditorArea::documentRenamed, this, &ProjectFolder::followCurrent);
}

void ProjectFolder::open(const std::string& path)
{
    m_isChosen = true;
    QSettings().setValue(openFolderKey, QString::fromStdString(m_path = path));
    emit changed();
}

void ProjectFolder::followCurrent()
{
    const Document* document = m_editors.current();
    if (m_isChosen || !document || document->isUntitled() || !nameOf(document->path()).startsWith('/'))
        return;
    m_path = folderOf(document->path());
    emit changed();
}

QString ProjectFolder::nameOf(const std::string& file) const
{
    const bool isBelow = !m_path.empty() && file.starts_with(m_path + '/');
    return QString::fromStdString(isBelow ? file.substr(m_path.size() + 1) : file);
}

} // namespace clyde
