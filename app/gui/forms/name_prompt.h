#pragma once

#include "gui/forms/controls.h"

namespace clyde {

struct Prompt {
    QString title;
    QString placeholder;
    std::function<Result<>(ExperimentDocument&, const QString& typed)> add;
    Choices starts; ///< offered below the field; optional
};

/// A button that asks for one line of text, and makes an edit of it.
QWidget* makePrompt(ExperimentForm& form, const Prompt& prompt);

/// What was typed as "name = value". The value may be missing.
struct Assignment {
    std::string name;
    std::string value;
};

Result<Assignment> readAssignment(const QString& typed);

/// A prompt that adds an assignment to a top table such as [params].
QWidget* makeNamePrompt(ExperimentForm& form, const QString& title, const std::string& table);

} // namespace clyde
