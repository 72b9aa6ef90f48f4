#include "experiment/cells.h"

#include "toml/editor.h"

#include <map>
#include <unordered_map>

namespace clyde {
namespace {

/// More edits than this go one to a line.
constexpr std::size_t maxInlineEdits = 6;

/// The scalar that gives `column` in a value written as nested tables and lists, if it has one of its own.
const Value* itemOfColumn(const Value* item, const ElementType& type, std::size_t column);

const Value* itemOfFieldColumn(const Value* item, const Field& field, std::size_t column, std::size_t columns)
{
    for (const std::uint64_t extent : field.extents) {
        if (!item || item->children.size() != extent)
            return nullptr;
        columns /= extent;
        item = item->find(column / columns);
        column %= columns;
    }
    return itemOfColumn(item, field.type, column);
}

const Value* itemOfColumn(const Value* item, const ElementType& type, std::size_t column)
{
    if (!item)
        return nullptr;
    for (const Field& field : type.fields) {
        const Result<ColumnRange> range = findColumns(type, field.name);
        if (range && column >= range->first && column < range->first + range->count)
            return itemOfFieldColumn(item->find(field.name), field, column - range->first, range->count);
    }
    if (type.width > 1)
        item = item->find(column);
    return item && !type.isStruct() && item->isScalar() ? item : nullptr;
}

const Value* itemOfCell(const Value* values, const ElementType& type, std::uint64_t index, std::size_t column)
{
    if (!values || values->children.empty())
        return nullptr;
    if (type.isStruct())
        return itemOfColumn(values->find(index), type, column);
    const Value* item = values->find(index * static_cast<std::size_t>(type.width) + column);
    return item && item->isScalar() ? item : nullptr;
}

std::string cellNotation(Scalar scalar, const Number& value)
{
    return isFloating(scalar) ? tomlExpression(formatScalar(scalar, value)) : tomlNumber(value);
}

Result<> addEdits(TomlEditor& editor, const TomlPath& path, TomlEntries added)
{
    const Value* edits = editor.find(path);
    const std::size_t total = added.size() + (edits ? edits->children.size() : 0);
    if (added.empty())
        return {};
    if (total <= maxInlineEdits && !edits)
        return editor.set(path, tomlTable(added));
    if (total > maxInlineEdits && edits && edits->isTable() && edits->isInline()) {
        TomlEntries all;
        for (const Value& edit : edits->children)
            all.emplace_back(edit.key, editor.notationOf(edit));
        added.insert(added.begin(), all.begin(), all.end());
        CLYDE_TRY(editor.remove(path));
    }
    return editor.addEntries(path, added);
}

} // namespace

Result<std::string> setCells(const std::string& text, const std::string& name, const ElementType& type,
                             std::span<const CellEdit> cells)
{
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(text));
    const TomlPath path{editor.find({"images", name}) ? "images" : "buffers", name};
    const Value* buffer = editor.find(path);
    if (!buffer)
        return fail("the experiment has no buffer or image '{}'", name);

    std::map<std::pair<std::uint64_t, std::size_t>, Number> wanted;
    for (const CellEdit& cell : cells)
        wanted[{cell.index, cell.column}] = cell.value;
    std::unordered_map<std::string_view, const Value*> edits;
    if (const Value* table = buffer->find("edits"))
        for (const Value& edit : table->children)
            edits[edit.key] = &edit;

    const std::vector<Column> columns = columnsOf(type);
    const Value* values = buffer->find("fields") ? nullptr : buffer->find("values");
    std::vector<std::pair<const Value*, std::string>> replaced;
    TomlEntries added;
    for (const auto& [cell, value] : wanted) {
        const Column& column = columns.at(cell.second);
        const std::string key = fmt::format("{}{}{}", cell.first, column.name.empty() ? "" : ".", column.name);
        const auto edit = edits.find(key);
        const Value* item = edit != edits.end() ? edit->second : itemOfCell(values, type, cell.first, cell.second);
        if (item)
            replaced.emplace_back(item, cellNotation(column.scalar, value));
        else
            added.emplace_back(key, cellNotation(column.scalar, value));
    }
    CLYDE_TRY(editor.replace(replaced));
    CLYDE_TRY(addEdits(editor, path / "edits", std::move(added)));
    return editor.text();
}

} // namespace clyde
