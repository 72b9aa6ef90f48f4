#pragma once

#include "base/number.h"
#include "base/result.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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
    /// The names that it reads, each once.
    const std::vector<std::string>& names() const;
    /// `iteration`, if given, is the value of that name.
    Result<Number> evaluate(const Scope& scope, std::optional<std::uint64_t> iteration = {}) const;

private:
    struct Program;
    std::shared_ptr<const Program> m_program;
};

} // namespace clyde
