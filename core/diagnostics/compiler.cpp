#include "diagnostics/compiler.h"

namespace clyde {

bool CompilerFacts::keeps(const SourceLocation& place, const ProgramSource& program) const
{
    const bool isRead = std::ranges::count(program.sources, place.file, &SourceFile::path) > 0 ||
                        std::ranges::count(inclusions, place.file, &InclusionFacts::header) > 0;
    return isRead && std::ranges::none_of(inactive, [&place](const LineRange& range) {
               return range.first <= place.line && place.line <= range.last && range.file == place.file;
           });
}

} // namespace clyde
