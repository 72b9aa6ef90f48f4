#pragma once

#include "experiment/expression.h"
#include "export/host_text.h"

#include <functional>

namespace clyde::host {

/// A name of the experiment, as the host program has it.
struct Variable {
    std::string name;
    bool isInteger = true;
    std::optional<Number> value; ///< absent for a counter
};

/// Says expressions in a host language. Quotients of integers are carried as a numerator and a denominator, so they
/// stay as exact as they are in the experiment.
class Translator {
public:
    /// Gives nothing for a built-in constant.
    using LookUp = std::function<std::optional<Variable>(const std::string&)>;

    Translator(HostLanguage language, LookUp lookUp) : m_text(language), m_lookUp(std::move(lookUp)) {}

    /// For an expression whose value is a whole number.
    std::string whole(const Expression& expression) const { return translate(expression, true); }
    std::string real(const Expression& expression) const { return translate(expression, false); }

private:
    std::string translate(const Expression& expression, bool isWhole) const;

    Text m_text;
    LookUp m_lookUp;
};

} // namespace clyde::host
