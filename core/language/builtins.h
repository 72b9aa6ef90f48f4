#pragma once

#include "protocol/language_messages.h"

#include <map>
#include <string>
#include <vector>

namespace clyde {

/// A name that OpenCL C defines, as builtins.toml describes it.
struct Builtin {
    SymbolKind kind = SymbolKind::Builtin;
    std::vector<std::string> forms; ///< the signatures of a function
    std::string about;
};

const std::map<std::string, Builtin, std::less<>>& builtins();

} // namespace clyde
