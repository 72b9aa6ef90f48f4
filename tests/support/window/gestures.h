#pragma once

#include "support/window/workbench.h"

#include <QAbstractButton>

namespace clyde::test {

/// The visible button below `parent` whose text or accessible name starts with `name`; or null.
QAbstractButton* findButton(const QWidget& parent, const QString& name);
/// Waits for that button, and clicks it.
void clickButton(const QWidget& parent, const QString& name);

/// Types `words` into the command palette, and presses Enter.
void command(Workbench& window, const QString& words);
/// Types a path into the file dialog that is open, and presses Enter.
void chooseInDialog(Workbench& window, const std::string& path);

} // namespace clyde::test
