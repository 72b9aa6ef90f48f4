#include "draft/polynomial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clyde::drafting {
namespace {

constexpr double tolerance = 1e-9;

bool isWhole(double value)
{
    return std::fabs(value - std::round(value)) < tolerance;
}

std::string termText(const Polynomial::Powers& powers, double coefficient, const Spelling& spell, bool standsAlone)
{
    int denominator = 1;
    while (denominator < 65536 && !isWhole(coefficient * denominator))
        ++denominator;
    const double numerator = std::round(coefficient * denominator);
    std::string above = numerator == 1 ? "" : fmt::format("{:.0f}", numerator);
    std::string below = denominator == 1 ? "" : fmt::format(" / {}", denominator);
    for (const auto& [symbol, power] : powers) {
        std::string factor = spell(symbol);
        if (!standsAlone && factor.find_first_of(" +-*/%<>&|^?") != std::string::npos)
            factor = "(" + factor + ")";
        for (int i = 0; i < std::abs(power); ++i)
            (power > 0 ? above : below) += (power < 0 ? " / " : above.empty() ? "" : " * ") + factor;
    }
    return (above.empty() ? "1" : above) + below;
}

} // namespace

Polynomial::Polynomial(double constant) : Polynomial({}, constant) {}

Polynomial::Polynomial(const Powers& powers, double coefficient)
{
    if (std::fabs(coefficient) > tolerance)
        m_terms[powers] = coefficient;
}

double Polynomial::constantTerm() const
{
    const auto term = m_terms.find({});
    return term == m_terms.end() ? 0 : term->second;
}

std::vector<std::string> Polynomial::symbols() const
{
    std::vector<std::string> names;
    for (const auto& term : m_terms)
        for (const auto& factor : term.first)
            if (std::ranges::find(names, factor.first) == names.end())
                names.push_back(factor.first);
    return names;
}

bool Polynomial::uses(const std::string& symbol) const
{
    return std::ranges::any_of(m_terms, [&](const auto& term) { return term.first.contains(symbol); });
}

std::string Polynomial::asSymbol() const
{
    const std::vector<std::string> names = symbols();
    return names.size() == 1 && *this == symbol(names[0]) ? names[0] : "";
}

std::optional<Polynomial::Line> Polynomial::lineIn(const std::string& symbol) const
{
    Line line;
    for (const auto& [powers, coefficient] : m_terms) {
        Powers others = powers;
        if (others.erase(symbol) == 0)
            line.rest.m_terms[powers] = coefficient;
        else if (powers.at(symbol) == 1)
            line.slope.m_terms[others] = coefficient;
        else
            return std::nullopt;
    }
    return line;
}

double Polynomial::valueAt(const Values& values) const
{
    double sum = 0;
    for (const auto& [powers, coefficient] : m_terms) {
        double product = coefficient;
        for (const auto& [symbol, power] : powers)
            if (const auto value = values.find(symbol); value != values.end())
                product *= std::pow(value->second, power);
        sum += product;
    }
    return sum;
}

Polynomial Polynomial::leadingTerm(const Values& values) const
{
    Polynomial leading = constantTerm();
    for (const auto& [powers, coefficient] : m_terms) {
        const Polynomial term(powers, coefficient);
        if (!powers.empty() && (leading.isConstant() || term.valueAt(values) > leading.valueAt(values)))
            leading = term;
    }
    return leading;
}

Polynomial Polynomial::inverse() const
{
    auto term = std::pair<Powers, double>(*m_terms.begin());
    for (auto& factor : term.first)
        factor.second = -factor.second;
    return {term.first, 1 / term.second};
}

Polynomial Polynomial::floored(const Values& values) const
{
    Polynomial whole;
    double rest = 0;
    for (const auto& [powers, coefficient] : m_terms) {
        const Polynomial term(powers, coefficient);
        if (powers.empty() || std::fabs(term.valueAt(values)) < 1 - tolerance)
            rest += term.valueAt(values);
        else
            whole = whole + term;
    }
    return whole + std::floor(rest + tolerance);
}

std::string Polynomial::text(const Spelling& spell) const
{
    std::string added;
    std::string subtracted;
    bool divides = false;
    for (const auto& [powers, coefficient] : m_terms) {
        const std::string text = termText(powers, std::fabs(coefficient), spell, !asSymbol().empty());
        if (coefficient > 0)
            added.insert(0, added.empty() ? text : text + " + ");
        else
            subtracted.insert(0, " - " + text);
        divides |= !isWhole(coefficient) || std::ranges::any_of(powers, [](auto& f) { return f.second < 0; });
    }
    const std::string sum = (added.empty() ? "0" : added) + subtracted;
    return divides ? "ceil(" + sum + ")" : sum;
}

Polynomial operator+(Polynomial a, const Polynomial& b)
{
    for (const auto& [powers, coefficient] : b.m_terms)
        if (std::fabs(a.m_terms[powers] += coefficient) <= tolerance)
            a.m_terms.erase(powers);
    return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b)
{
    Polynomial product;
    for (const auto& left : a.m_terms) {
        for (const auto& right : b.m_terms) {
            Polynomial::Powers powers = left.first;
            for (const auto& [symbol, power] : right.first)
                if ((powers[symbol] += power) == 0)
                    powers.erase(symbol);
            product = std::move(product) + Polynomial(powers, left.second * right.second);
        }
    }
    return product;
}

} // namespace clyde::drafting
