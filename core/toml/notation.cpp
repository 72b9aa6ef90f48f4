#include "toml/editor.h"

#include "base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace clyde {

std::string tomlString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            quoted.append(1, '\\').append(1, c);
        else if (c == '\n')
            quoted += "\\n";
        else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F)
            quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
        else
            quoted += c;
    }
    return quoted + '"';
}

std::string tomlNumber(const Number& number)
{
    using Limits = std::numeric_limits<std::int64_t>;
    const bool fits = !number.isInteger() || (*number.toWhole() >= Limits::min() && *number.toWhole() <= Limits::max());
    return fits ? number.toString() : tomlString(number.toString());
}

std::string tomlExpression(std::string_view typed)
{
    typed = trimmed(typed);
    const std::optional<Number> number = Number::parse(typed);
    if (!number)
        return tomlString(typed);
    const bool isPlainHex = typed.starts_with("0x") && typed.size() < 18 && number->isInteger();
    return isPlainHex ? std::string(typed) : tomlNumber(*number);
}

std::string tomlList(const std::vector<std::string>& values)
{
    return fmt::format("[{}]", fmt::join(values, ", "));
}

std::string tomlTable(const TomlEntries& entries)
{
    std::string text;
    for (const auto& [key, value] : entries)
        text += (text.empty() ? "{ " : ", ") + tomlKey(key) + " = " + value;
    return text.empty() ? "{}" : text + " }";
}

std::string tomlKey(std::string_view key)
{
    const auto isBare = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
    };
    return !key.empty() && std::ranges::all_of(key, isBare) ? std::string(key) : tomlString(key);
}

} // namespace clyde
