#pragma once

// Variables that last as long as their program: those outside functions, and static ones. OpenCL C 2.0 added them.

#include "diagnostics/compiler.h"

namespace clyde {

/// Judged from the source, since some drivers compile such variables and report none. In doubt, true.
bool mayDeclareVariables(const ProgramSource& program, const Compiler& compiler);

/// What goes wrong with a driver that has no such variables, but compiles them into each kernel's own code.
Diagnostics checkUnsharedVariables(const ProgramSource& program, const Compiler& compiler, std::size_t kernelCount);

} // namespace clyde
