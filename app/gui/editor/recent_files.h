#pragma once

#include <QStringList>

namespace clyde {

/// The files last opened or saved under a new name, newest first.
QStringList recentFiles();
void rememberRecentFile(const QString& path);
void clearRecentFiles();

} // namespace clyde
