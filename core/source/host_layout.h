#pragma once

#include "source/mapped_text.h"

namespace clyde {

/// The tokens of `code`, each moved to the line and column that it has in `host`, so that what a compiler says is true
/// of the host file. A token stays behind where it cannot go there, as after a directive on the same line of the host.
MappedText layOutAsInHost(const MappedText& code, std::string_view host);

} // namespace clyde
