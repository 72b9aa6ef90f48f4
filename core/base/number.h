#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace clyde {

__extension__ using Int128 = __int128;

/// An exact integer, wide enough for both `long` and `ulong`, or a double.
class Number {
public:
    Number() = default;
    Number(Int128 value) : m_integer(value) {}
    Number(double value) : m_real(value), m_isInteger(false) {}
    template <std::integral T>
    Number(T value) : m_integer(value)
    {
    }

    /// Reads a decimal or 0x integer, a real, "nan" or "inf", with an optional sign. All of `text` must be used.
    static std::optional<Number> parse(std::string_view text);

    bool isInteger() const { return m_isInteger; }
    double toDouble() const { return m_isInteger ? static_cast<double>(m_integer) : m_real; }
    /// The value if it is whole, even when held as a double.
    std::optional<Int128> toWhole() const;
    /// The shortest text that parses back to this. A real always shows a point, an exponent, "nan" or "inf".
    std::string toString() const;

    bool operator==(const Number&) const = default;

private:
    Int128 m_integer = 0;
    double m_real = 0;
    bool m_isInteger = true;
};

} // namespace clyde
