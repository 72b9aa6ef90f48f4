#pragma once

#include "base/result.h"

#include <QStringList>

namespace clyde {

struct Example {
    QString name; ///< of its folder
    QString title;
    QString summary;
};

/// Those that examples.json lists, in its order.
QList<Example> bundledExamples();
QString exampleCopiesFolder();

/// Copies an example into the user's data folder, leaving alone each file that is there already.
/// Gives the path of the copy's kernel.
Result<QString> installExample(const QString& name);

} // namespace clyde
