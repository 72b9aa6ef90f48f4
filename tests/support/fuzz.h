#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clyde::test {

/// The contents of the files, in these folders of the checkout or below, whose names match `pattern`.
std::vector<std::string> samplesIn(const std::vector<std::string>& folders, const char* pattern);

/// Gives `check` each sample, then `rounds` damaged copies, until it fails the present test or throws.
/// The input at fault, even for a crash, is left in the build tree as tests/fuzz-FUNCTION.
/// CLYDE_FUZZ_FACTOR multiplies the rounds, and CLYDE_FUZZ_SEED chooses other damage.
void fuzz(const std::vector<std::string>& samples, int rounds, const std::function<void(const std::string&)>& check);

/// Whether it is worded for a user, rather than being empty or the text of a library's exception.
bool namesACause(const std::string& message);

} // namespace clyde::test
