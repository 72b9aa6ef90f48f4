#pragma once

#include "gui/window/main_window.h"

#include <functional>
#include <string>
#include <vector>

namespace clyde::test {

/// One job, as the command line and the window each ask for it.
struct Feature {
    const char* name;
    std::vector<std::string> command; ///< after `clyde`, in the input's folder
    std::function<void(MainWindow&)> start;
};

/// In order: each finds the caches as those before it left them.
const std::vector<Feature>& features();

} // namespace clyde::test
