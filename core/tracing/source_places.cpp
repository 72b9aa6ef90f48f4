#include "tracing/source_places.h"

#include "base/text.h"

namespace clyde {

SourceLocation placeOf(const llvm::DILocalScope& scope, unsigned line, const llvm::Module& module,
                       const ObservedRun& run)
{
    const ProgramPlan& program = run.request.plan.program;
    const std::string name = scope.getFilename().str();
    if (name != "input.cl")
        return {run.headerPath(name), int(line)};
    if (program.kind != ProgramPlan::Kind::Linked)
        return program.source.locateJoinedLine(int(line));
    // Every source has that same name, and their units stand in the order of linking.
    const auto units = module.debug_compile_units();
    const auto unit = std::find(units.begin(), units.end(), scope.getSubprogram()->getUnit());
    return {program.source.sources.at(std::distance(units.begin(), unit)).path, int(line)};
}

SourceLocation placeOf(const llvm::Instruction& instruction, const ObservedRun& run)
{
    const llvm::DILocation* debug = instruction.getDebugLoc().get();
    if (debug == nullptr || debug->getLine() == 0)
        return {};
    SourceLocation place = placeOf(*debug->getScope(), debug->getLine(), *instruction.getModule(), run);
    const SourceFile* file = run.request.plan.program.source.findFile(place.file);
    if (file != nullptr && debug->getColumn() > 0)
        place.column =
            int(characterCount(LineIndex(file->text).line(place.line).substr(0, debug->getColumn() - 1))) + 1;
    return place;
}

} // namespace clyde
