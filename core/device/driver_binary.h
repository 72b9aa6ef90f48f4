#pragma once

#include <string_view>
#include <vector>

namespace clyde {

// What a driver's program binary holds. The results are views into it.

/// Empty unless the binary is PTX text.
std::string_view findPtx(std::string_view binary);
/// The first LLVM bitcode module, or empty.
std::string_view findBitcode(std::string_view binary);
/// Each 64-bit little-endian ELF image that has code for some machine.
std::vector<std::string_view> findNativeCode(std::string_view binary);

} // namespace clyde
