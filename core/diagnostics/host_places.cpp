#include "diagnostics/host_places.h"

#include "source/embedded_source.h"

#include <algorithm>

namespace clyde {
namespace {

bool respellForHost(Fix& fix, const ProgramSource& program)
{
    for (Replacement& replacement : fix.replacements) {
        const SourceFile* file = program.findFile(replacement.range.file);
        if (file == nullptr)
            continue;
        auto edit = editAsWritten(*file, replacement.range, replacement.text);
        if (!edit)
            return false;
        std::tie(replacement.range, replacement.text) = std::move(*edit);
    }
    return true;
}

void moveToHost(Diagnostic& diagnostic, const ProgramSource& program)
{
    if (const SourceFile* file = program.findFile(diagnostic.location.file))
        diagnostic.location = locateAsWritten(*file, diagnostic.location);
    for (Fix& fix : std::exchange(diagnostic.fixes, {}))
        if (respellForHost(fix, program))
            diagnostic.fixes.push_back(std::move(fix));
    for (Diagnostic& child : diagnostic.children)
        moveToHost(child, program);
}

} // namespace

Diagnostics placeInHostFiles(Diagnostics diagnostics, const ProgramSource& program)
{
    if (std::ranges::none_of(program.sources, [](const SourceFile& file) { return file.embedding.has_value(); }))
        return diagnostics;
    for (Diagnostic& diagnostic : diagnostics)
        moveToHost(diagnostic, program);
    for (const SourceFile& file : program.sources)
        if (file.embedding)
            for (const Omission& omission : file.embedding->omissions)
                diagnostics.push_back({Severity::Note, Origin::Preflight, omission.location,
                                       "this string is left out of the program: " + omission.reason});
    return diagnostics;
}

} // namespace clyde
