#pragma once

#include "source/program_source.h"

namespace clyde {

/// Undoes what terminals, web pages, mail and the string literals of host languages do to a log.
std::string asDriverWroteIt(std::string_view log);

/// The defines in the build options that many hosts print beside a log.
std::vector<Define> definesInLog(std::string_view log);

} // namespace clyde
