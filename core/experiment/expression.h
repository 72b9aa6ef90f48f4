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

class Expression;

/// Which pass each loop around a step is in, from 0.
struct Counters {
    struct Named {
        std::string name;
        std::uint64_t pass = 0;
    };

    std::uint64_t iteration = 0; ///< of the innermost loop
    std::vector<Named> named;    ///< outermost first

    std::optional<std::uint64_t> find(std::string_view name) const;
    bool areUsedBy(const Expression& expression) const;
    /// "stage 2, pass 1", or "iteration 3".
    std::string describe() const;
};

/// `len(x)` or `shape(x, 0)`. Expressions look it up under the name that text() gives.
struct BufferSize {
    std::string buffer;
    std::optional<std::int64_t> axis; ///< from the end if negative

    static std::optional<BufferSize> named(std::string_view name);
    std::string text() const;
};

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
    /// `counters` are those of a step, or null.
    Result<Number> evaluate(const Scope& scope, const Counters* counters = nullptr) const;
    /// The same, but `/` between integers truncates.
    Result<Number> evaluateAsC(const Scope& scope) const;

private:
    struct Program;
    std::shared_ptr<const Program> m_program;
};

} // namespace clyde
