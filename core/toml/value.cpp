#include "toml/value.h"

#include <algorithm>
#include <array>

namespace clyde {

TomlPath operator/(TomlPath path, TomlKey key)
{
    path.push_back(std::move(key));
    return path;
}

const Value* Value::find(std::string_view name) const
{
    const auto found = std::ranges::find(entries(), name, &Value::key);
    return found == entries().end() ? nullptr : &*found;
}

const Value* Value::at(const TomlPath& path) const
{
    const Value* value = this;
    for (auto step = path.begin(); value && step != path.end(); ++step)
        value = std::visit([value](const auto& child) { return value->find(child); }, *step);
    return value;
}

std::string Value::plainText() const
{
    if (kind == Kind::Boolean)
        return number == Number(0) ? "false" : "true";
    return kind == Kind::Number ? number.toString() : text;
}

std::string_view Value::kindName() const
{
    constexpr std::array names{"true or false", "a number", "a string", "a list", "a table"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace clyde
