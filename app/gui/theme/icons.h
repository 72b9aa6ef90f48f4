#pragma once

#include "gui/theme/colours.h"

#include <QIcon>

namespace clyde {

/// resources/icons/NAME.svg, with `currentColor` in the theme's colour at the time of painting. That is the text
/// colour, but for run, stop, success, error, warning, note and fix, which have their own.
QIcon icon(const QString& name);
QIcon icon(const QString& name, Colour tint);

} // namespace clyde
