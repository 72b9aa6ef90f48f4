#pragma once

#include <QStringList>

namespace clyde::test {

/// A folder for OCL_ICD_VENDORS that registers these drivers, in order: "pocl", "rusticl", "oclgrind" or a path.
QString driverRegistry(const QStringList& drivers);

} // namespace clyde::test
