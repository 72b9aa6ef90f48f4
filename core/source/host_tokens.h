#pragma once

#include "source/mapped_text.h"

namespace clyde {

/// Python, or else C and C++.
enum class HostSyntax { Cpp, Python };

/// Text of a host file whose value only a run of the host could tell.
struct Unknowable {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::string reason; ///< if there is more to say than that
};

struct HostString {
    MappedText value;
    std::optional<Unknowable> unknown; ///< the first such part
};

struct HostToken {
    enum class Kind { Name, String, Directive, Other };

    Kind kind = Kind::Other;
    std::string_view text;
    std::size_t offset = 0;
    std::size_t string = 0; ///< for a String, its index in HostTokens::strings
};

struct HostTokens {
    std::vector<HostToken> tokens;
    std::vector<HostString> strings;
};

/// Splits a host file into tokens and decodes its string literals. The end of a Python statement reads as ";", and
/// `#define A B` as a directive and `; A = B;`.
HostTokens tokenizeHost(std::string_view text, HostSyntax syntax);

/// Whether the first token of C++ text, after any directives, is a string literal.
bool startsWithString(std::string_view text);

} // namespace clyde
