#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clyde::drafting {

/// A value for each symbol. A symbol that has none counts as 1.
using Values = std::map<std::string, double>;

/// What to write for a symbol in an experiment's expression.
using Spelling = std::function<std::string(const std::string& symbol)>;

/// A sum of products of symbols, such as width * height - 1, for reasoning about a kernel's indices.
class Polynomial {
public:
    using Powers = std::map<std::string, int>;

    Polynomial(double constant = 0);
    Polynomial(const Powers& powers, double coefficient);
    static Polynomial symbol(const std::string& name) { return {{{name, 1}}, 1}; }

    const std::map<Powers, double>& terms() const { return m_terms; }
    bool isConstant() const { return symbols().empty(); }
    double constantTerm() const;
    std::vector<std::string> symbols() const;
    bool uses(const std::string& symbol) const;
    /// The name, if this is one symbol and nothing else; otherwise "".
    std::string asSymbol() const;

    /// As `slope * symbol + rest`; nothing if it has another power of the symbol.
    struct Line;
    std::optional<Line> lineIn(const std::string& symbol) const;

    double valueAt(const Values& values) const;
    /// The term of the greatest value that has a symbol; all of a constant.
    Polynomial leadingTerm(const Values& values) const;
    /// The reciprocal of a polynomial of one term.
    Polynomial inverse() const;
    /// Rounds down, taking every term of 1 or more to be whole.
    Polynomial floored(const Values& values) const;
    /// As an expression, rounded up if it divides.
    std::string text(const Spelling& spell) const;

    friend Polynomial operator+(Polynomial a, const Polynomial& b);
    friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
    friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + b * -1; }
    bool operator==(const Polynomial&) const = default;

private:
    std::map<Powers, double> m_terms; ///< no coefficient and no power is 0
};

struct Polynomial::Line {
    Polynomial slope;
    Polynomial rest;
};

} // namespace clyde::drafting
