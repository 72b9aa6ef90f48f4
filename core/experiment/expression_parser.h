#pragma once

#include "experiment/arithmetic.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// One step of a stack machine. A flat list of them evaluates without recursion, however long the expression.
struct Instruction {
    enum class Kind { Constant, Name, Apply, Jump, JumpIfFalse };

    Kind kind = Kind::Constant;
    std::size_t index = 0; ///< of the name, or of the instruction to jump to
    const Operation* operation = nullptr;
    Number constant;
};

struct ExpressionCode {
    std::vector<Instruction> instructions;
    std::vector<std::string> names;
};

Result<ExpressionCode> compileExpression(std::string_view text);

} // namespace clyde
