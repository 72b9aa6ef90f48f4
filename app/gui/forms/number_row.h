#pragma once

#include "gui/forms/text_field.h"

namespace clyde {

/// A number that a row edits: a param, or an argument, which may stand for a param.
struct NumberSource {
    FieldBinding binding;
    /// The param that holds the value, or "".
    std::function<std::string(const ExperimentDocument&)> param;
    std::optional<Scalar> type; ///< unknown for a param by itself
};

NumberSource paramSource(const std::string& name);

/// A caption, a field, and a slider wherever the value is a plain number that has a range or can be given one.
QWidget* makeNumberRow(ExperimentForm& form, const QString& name, const QString& note, const NumberSource& source);

} // namespace clyde
