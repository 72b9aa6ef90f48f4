#pragma once

#include "gui/forms/controls.h"

namespace clyde {

/// The first of `keys` that the table has, or `otherwise`.
std::string keyPresent(const ExperimentDocument& document, const TomlPath& table, const std::vector<std::string>& keys,
                       const std::string& otherwise);

using KeyFinder = std::function<std::string(const ExperimentDocument&)>;

/// The controls for the value of whichever key is found in a table: values, a formula, a file and so on.
struct ContentsEditor {
    QWidget* beside; ///< for short values
    QWidget* below;  ///< a line of its own for formulas, hidden otherwise
};

/// `remark` stands in for a key that has no value to edit. `takeFile` hears of a file that the user has browsed for.
ContentsEditor makeContentsEditor(ExperimentForm& form, const QString& name, const PathFinder& table,
                                  const KeyFinder& key, const std::function<void(const std::string&)>& takeFile = {},
                                  QWidget* remark = nullptr);

/// New contents replace the old ones whole, with the cells and fields that were set on top of them.
Result<> replaceContents(ExperimentDocument& document, const TomlPath& table, const std::string& key,
                         const std::string& value);

/// An array as the list of a `values` key. Fails where that would be too long to read.
Result<std::string> valuesNotation(const Array& array);

struct ContentsRows {
    std::vector<Cell> cells;
    QWidget* below;
};

/// A chooser of zeros, fill, random and the rest for a buffer or image, and the editor for its value.
ContentsRows makeContentsRows(ExperimentForm& form, const QString& name, const KeyFinder& memory);
/// The same for one entry of its `fields`.
ContentsRows makeFieldContentsRows(ExperimentForm& form, const QString& name, const PathFinder& field);

/// A path with a button to browse for it: for a folder if there is no `filter`.
TextField* makePathField(ExperimentForm& form, const QString& name, const FieldBinding& binding,
                         const QString& filter = {});

/// These give "" if the user declines.
std::string askForPath(ExperimentForm& form, const QString& title, const QString& filter = {});
std::string askForDataFile(ExperimentForm& form);
/// A path as the experiment names it.
std::string pathAsWritten(const ExperimentForm& form, const std::string& path);

} // namespace clyde
