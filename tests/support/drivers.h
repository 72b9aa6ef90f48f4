#pragma once

#include <QStringList>

namespace clyde::test {

/// A folder for OCL_ICD_VENDORS that registers these drivers, in order: "pocl", "oclgrind" or a library's path.
QString driverRegistry(const QStringList& drivers);

} // namespace clyde::test
