#pragma once

#include <QStringList>

namespace clyde::test {

/// A folder for OCL_ICD_VENDORS that registers these drivers, in order: "pocl", "rusticl", "simulator" or a library's
/// path. The simulator's library, registered so, is a second driver that Clyde finds and chooses like any other.
QString driverRegistry(const QStringList& drivers);

} // namespace clyde::test
