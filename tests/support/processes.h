#pragma once

#include <string_view>
#include <vector>

namespace clyde::test {

/// The ids of the living children of `parent` that run this program.
std::vector<int> childrenNamed(int parent, std::string_view program);

/// False for a process that has ended, even if nobody has waited for it yet.
bool isRunning(int process);

} // namespace clyde::test
