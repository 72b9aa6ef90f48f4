#include "gui/forms/argument_slot.h"

namespace clyde {

TomlPath ArgumentSlot::path(const Sheet& sheet, const TomlPath& below) const
{
    const TomlItem* args = sheet.find(step / "args");
    const bool byPosition = args ? args->isList() : parameter().name.empty();
    TomlPath path = step / "args" / (byPosition ? TomlKey(index) : TomlKey(parameter().name));
    path.insert(path.end(), below.begin(), below.end());
    return path;
}

std::string ArgumentSlot::text(const Sheet& sheet, const TomlPath& below) const
{
    return sheet.find(path(sheet)) || !below.empty() ? sheet.typedText(path(sheet, below)) : parameter().name;
}

std::string ArgumentSlot::memory(const Sheet& sheet) const
{
    const std::string name = sheet.find(path(sheet, {"buffer"})) ? text(sheet, {"buffer"}) : text(sheet);
    return sheet.find(sheet.memoryPath(name)) ? name : "";
}

std::string ArgumentSlot::param(const Sheet& sheet, const TomlPath& below) const
{
    const std::string name = text(sheet, below);
    return sheet.find(sheet.inEffect({"params", name})) ? name : "";
}

bool ArgumentSlot::isBound(const Sheet& sheet) const
{
    if (sheet.find(path(sheet)))
        return true;
    if (parameter().space == AddressSpace::Local || parameter().isSampler())
        return false;
    if (parameter().isPointer || parameter().isImage())
        return !memory(sheet).empty();
    return !param(sheet).empty() || sheet.find(sheet.inEffect({"defines", parameter().name})) ||
           parameter().name == "iteration";
}

Result<> ArgumentSlot::set(Sheet& sheet, const std::string& notation, const TomlPath& below) const
{
    const bool byPosition = std::holds_alternative<std::size_t>(path(sheet).back());
    for (std::size_t i = sheet.lengthOf(step / "args"); byPosition && i <= index; ++i)
        CLYDE_TRY(sheet.append(step / "args", tomlString(kernel.parameters[i].name)));
    if (const TomlItem* whole = sheet.find(path(sheet)); whole && !whole->isTable() && !below.empty())
        CLYDE_TRY(sheet.set(path(sheet), "{}"));
    return sheet.set(path(sheet, below), notation.empty() ? tomlString("") : notation);
}

} // namespace clyde
