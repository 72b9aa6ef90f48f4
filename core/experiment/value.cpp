#include "experiment/value.h"

#include "base/text.h"
#include "experiment/toml_limits.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace clyde {
namespace {

/// TOML must be UTF-8, but old editors save comments in Latin-1. Each stray byte becomes one U+FFFD.
std::string withStrayBytesReplaced(std::string_view text)
{
    std::string clean;
    clean.reserve(text.size());
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
        size = byteCount(text, 1);
        clean += size == 1 && static_cast<unsigned char>(text[0]) >= 0x80 ? "\xEF\xBF\xBD" : text.substr(0, size);
    }
    return clean;
}

SourceLocation locateRegion(const std::string& path, const toml::source_region& region)
{
    const auto column = static_cast<int>(region.begin.column);
    const int length = region.end.line == region.begin.line ? static_cast<int>(region.end.column) - column : 1;
    return {path, static_cast<int>(region.begin.line), column, std::max(length, 1)};
}

Result<Value> convertNode(const std::string& path, const toml::node& node, int depth)
{
    Value value{Value::Kind::Number};
    value.location = locateRegion(path, node.source());
    if (depth > maxTomlNesting)
        return failAt(value.location, "this is nested more than {} levels deep", maxTomlNesting);
    if (const auto* table = node.as_table()) {
        value.kind = Value::Kind::Table;
        for (const auto& [key, child] : *table) {
            Value converted = CLYDE_TRY(convertNode(path, child, depth + 1));
            value.entries.push_back({{std::string(key.str()), locateRegion(path, key.source())}, std::move(converted)});
        }
        std::ranges::sort(value.entries, {}, [](const Entry& entry) {
            return std::tie(entry.key.location.line, entry.key.location.column);
        });
    } else if (const auto* array = node.as_array()) {
        value.kind = Value::Kind::List;
        value.items.reserve(array->size());
        for (const toml::node& child : *array)
            value.items.push_back(CLYDE_TRY(convertNode(path, child, depth + 1)));
    } else if (const auto* text = node.as_string()) {
        value.kind = Value::Kind::Text;
        value.text = text->get();
    } else if (const auto* boolean = node.as_boolean()) {
        value.kind = Value::Kind::Boolean;
        value.number = boolean->get() ? 1 : 0;
    } else if (const auto* integer = node.as_integer()) {
        value.number = integer->get();
    } else if (const auto* real = node.as_floating_point()) {
        value.number = real->get();
    } else {
        return failAt(value.location, "an experiment has no use for a date or a time");
    }
    return value;
}

std::string helpForSyntax(std::string_view description)
{
    const auto mentions = [&](std::string_view part) { return description.find(part) != std::string_view::npos; };
    if (mentions("not representable"))
        return "TOML's integers end at 9223372036854775807. Put a larger ulong in quotes.";
    if (mentions("inline table"))
        return "A table in { } stays on one line, and has no comma after its last entry.";
    if (mentions("redefine"))
        return "Each key and each [table] appears once. Steps and checks repeat, as [[steps]] and [[checks]].";
    return "Names, paths and expressions go in quotes, as in global = [\"n / 2\"].";
}

} // namespace

const Value* Value::find(std::string_view key) const
{
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) { return entry.key.text == key; });
    return found == entries.end() ? nullptr : &found->value;
}

std::string_view Value::kindName() const
{
    constexpr std::array names{"true or false", "a number", "a string", "a list", "a table"};
    return names[static_cast<std::size_t>(kind)];
}

Result<Value> parseToml(const std::string& path, std::string_view text)
{
    if (Result<> limits = checkTomlLimits(text); !limits) {
        limits.error().location.file = path;
        return tl::unexpected(limits.error());
    }
    try {
        return convertNode(path, toml::parse(withStrayBytesReplaced(withoutBom(text))), 0);
    } catch (const toml::parse_error& error) {
        const std::string description = replaceAll(error.description(), "Error while parsing", "in this");
        return tl::unexpected(
            Error{"invalid TOML " + description, locateRegion(path, error.source()), helpForSyntax(description)});
    }
}

} // namespace clyde
