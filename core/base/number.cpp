#include "base/number.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdint>

namespace clyde {
namespace {

template <typename T, typename... Options>
std::optional<T> parseAll(std::string_view text, Options... options)
{
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, options...);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace

std::optional<Number> Number::parse(std::string_view text)
{
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    if (text.starts_with('-'))
        return std::nullopt;
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (const auto whole = parseAll<std::uint64_t>(text.substr(hex ? 2 : 0), hex ? 16 : 10))
        return Number(negative ? -Int128(*whole) : Int128(*whole));
    if (const auto real = parseAll<double>(text))
        return Number(negative ? -*real : *real);
    return std::nullopt;
}

std::optional<Int128> Number::toWhole() const
{
    if (m_isInteger)
        return m_integer;
    if (std::trunc(m_real) == m_real && std::fabs(m_real) < 0x1p127)
        return static_cast<Int128>(m_real);
    return std::nullopt;
}

std::string Number::toString() const
{
    if (m_isInteger)
        return fmt::format("{}", m_integer);
    if (std::isnan(m_real))
        return "nan";
    std::string text = fmt::format("{}", m_real);
    return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

} // namespace clyde
