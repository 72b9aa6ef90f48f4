#include "gui/editor/recent_files.h"

#include <QSettings>

namespace clyde {
namespace {

const char* const recentKey = "editor/recentFiles";
constexpr int maxRecentFiles = 12;

} // namespace

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void rememberRecentFile(const QString& path)
{
    QStringList paths = recentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue(recentKey, paths.mid(0, maxRecentFiles));
}

void clearRecentFiles()
{
    QSettings().remove(recentKey);
}

} // namespace clyde
