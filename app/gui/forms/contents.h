#pragma once

#include "gui/forms/controls.h"

namespace clyde {

/// The first of `keys` that the table has, or `otherwise`.
std::string keyPresent(const ExperimentDocument& document, const TomlPath& table, const std::vector<std::string>& keys,
                       const std::string& otherwise);

/// A field for the value of whichever key `key` finds in a table: values, a formula, a file and so on.
TextField* makeContentsField(ExperimentForm& form, const QString& name, const PathFinder& table,
                             const std::function<std::string(const ExperimentDocument&)>& key);

/// New contents replace the old ones whole, with the cells and fields that were set on top of them.
Result<> replaceContents(ExperimentDocument& document, const TomlPath& table, const std::string& key,
                         const std::string& value);

/// An array as the list of a `values` key. Fails where that would be too long to read.
Result<std::string> valuesNotation(const Array& array);

/// A chooser of zeros, fill, random and the rest for a buffer or image, and a field for its value.
std::vector<Cell> makeContentsCells(ExperimentForm& form, const QString& name,
                                    const std::function<std::string(const ExperimentDocument&)>& memory);
/// The same for one entry of its `fields`.
std::vector<Cell> makeFieldContentsCells(ExperimentForm& form, const QString& name, const PathFinder& field);

/// Asks for a data file; "" if the user declines.
std::string askForDataFile(ExperimentForm& form);
/// A path as the experiment names it.
std::string pathNotation(const ExperimentForm& form, const std::string& path);

} // namespace clyde
