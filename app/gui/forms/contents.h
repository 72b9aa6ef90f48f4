#pragma once

#include "gui/forms/controls.h"

namespace clyde {

/// The first of `keys` that the table has, or `otherwise`.
std::string keyPresent(const Sheet& sheet, const TomlPath& table, const std::vector<std::string>& keys,
                       const std::string& otherwise);

/// A field for the value of whichever key `key` finds in a table: values, a formula, a file and so on.
TextField* makeContentsField(ExperimentForm& form, const QString& name, const PathFinder& table,
                             const std::function<std::string(const Sheet&)>& key);

/// An array as the list of a `values` key. Fails where that would be too long to read.
Result<std::string> valuesNotation(const Array& array);

/// A chooser of zeros, fill, random and the rest for a buffer or image, and a field for its value.
std::vector<Cell> makeContentsCells(ExperimentForm& form, const QString& name,
                                    const std::function<std::string(const Sheet&)>& memory);
/// The same for one entry of its `fields`.
std::vector<Cell> makeFieldContentsCells(ExperimentForm& form, const QString& name, const PathFinder& field);

/// Asks for a data file; "" if the user declines.
std::string askForDataFile(ExperimentForm& form);
/// A path as the experiment names it.
std::string pathNotation(const ExperimentForm& form, const std::string& path);

/// Reads the file on another thread, then makes it the contents of a buffer or image. Where the shape is made of
/// params, they take the file's sizes, so that the launch and the other buffers follow.
void bindDataFile(ExperimentForm& form, const std::string& memory, const std::string& path);

} // namespace clyde
