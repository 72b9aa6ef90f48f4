#pragma once

#include "base/result.h"

#include <QStringList>

namespace clyde {

/// The bundled examples, by folder name, sorted.
QStringList exampleNames();

/// Copies an example into the user's data folder, leaving alone each file that is there already.
/// Gives the path of the copy's kernel.
Result<QString> installExample(const QString& name);

} // namespace clyde
