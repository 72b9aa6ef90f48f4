#include "diagnostics/explain.h"

#include "diagnostics/program_index.h"

namespace clyde {

Diagnostics explainDiagnostics(Diagnostics diagnostics, const ProgramSource&)
{
    for (Diagnostic& diagnostic : diagnostics)
        diagnostic.message = replaceAll(diagnostic.message, "'_cl_", "'");
    return diagnostics;
}

} // namespace clyde
