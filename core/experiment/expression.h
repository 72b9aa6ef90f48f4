#pragma once

#include "base/number.h"
#include "base/result.h"

#include <map>
#include <memory>
#include <string>

namespace clyde {

/// The named numbers that expressions see, such as "n" and "device.compute_units".
using Scope = std::map<std::string, Number, std::less<>>;

/// Arithmetic in C's notation, with exact integers and true division. Cheap to copy.
class Expression {
public:
    Expression(const Number& constant = {});
    static Result<Expression> parse(std::string_view text);

    /// Text that parse() turns back into this expression.
    const std::string& text() const;
    bool uses(std::string_view name) const;
    Result<Number> evaluate(const Scope& scope) const;

private:
    struct Program;
    std::shared_ptr<const Program> m_program;
};

} // namespace clyde
