#pragma once

#include "gui/forms/experiment_form.h"

namespace clyde {

/// Reads a file's shape on another thread, then makes the file the contents of a buffer or image.
/// Where the shape is made of params, they take the file's sizes, so that the launch follows. Where other buffers use
/// them too, the form says so, and leaves it to the user unless the others can only be meant to follow.
void bindDataFile(ExperimentForm& form, const std::string& memory, const std::string& path);

} // namespace clyde
