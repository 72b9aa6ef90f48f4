#pragma once

#include "base/wildcard.h"
#include "diagnostics/program_index.h"

namespace clyde {

/// Matches tokens on the line of `at`, and returns the focus as a view into the file.
///
/// The words of `pattern` are tokens, with `a|b` for a choice, `<name>` for any one token and `<name...>` for a run
/// whose brackets balance and that stays inside one statement and one list item. A name that is already in
/// `captures` must match its text; others are added. `^` goes before the token that holds `at`. The focus is what
/// stands between `[[` and `]]`, or else the whole match.
std::optional<std::string_view> matchCode(std::string_view pattern, const IndexedFile& file, const SourceLocation& at,
                                          Captures& captures);

} // namespace clyde
