#pragma once

#include <map>
#include <string>
#include <vector>

namespace clyde {

/// What a device must offer.
struct Needs {
    int version = 100;                 ///< of OpenCL C
    std::vector<std::string> features; ///< extensions, and OpenCL C 3.0's optional features
};

/// A name that OpenCL C or an extension defines.
struct Builtin {
    enum class Kind { Function, Keyword, Type, Constant };

    Kind kind = Kind::Function;
    Needs needs;                    ///< for its most widely available form
    std::vector<std::string> forms; ///< the signatures of a function
    std::string about;              ///< empty for C's own words
    std::string instead;            ///< what serves on any device
};

/// The functions and macros of clang's headers, completed and described by resources/builtins. The first call reads
/// both.
const std::map<std::string, Builtin, std::less<>>& builtins();

/// Null for any other name.
const Builtin* findBuiltin(std::string_view name);

/// The needs of whatever takes these features, with the version that they imply.
Needs needsOf(std::vector<std::string> features, int version = 100);

/// Where the headers that declare OpenCL C may be.
const std::vector<std::string>& clangIncludeFolders();

} // namespace clyde
