#include "data/cell_text.h"

#include "base/text.h"
#include "base/units.h"

#include <algorithm>
#include <cstring>

namespace clyde {
namespace {

std::vector<std::string_view> wordsIn(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;
         at += words.back().size())
        words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    return words;
}

/// A comma between digits is left in its word, since it may be a decimal mark.
Result<std::vector<std::string_view>> pastedWords(std::string_view line)
{
    if (trimmed(line).find("\t\t") != std::string_view::npos)
        return fail("one of the pasted cells is empty");
    std::vector<std::string_view> words = wordsIn(line, " \t;[](){}");
    for (std::string_view& word : words)
        word.remove_suffix(word.ends_with(',') ? 1 : 0);
    std::erase(words, std::string_view());
    return words;
}

} // namespace

std::string formatCell(Scalar scalar, const std::byte* from, bool hex)
{
    if (!hex)
        return formatScalar(scalar, loadScalar(scalar, from));
    std::uint64_t bits = 0;
    std::memcpy(&bits, from, sizeOf(scalar));
    return fmt::format("0x{:0{}x}", bits, 2 * sizeOf(scalar));
}

Result<Number> readCell(std::string_view text, Scalar scalar, bool hex)
{
    const std::string word = lowerCase(trimmed(text));
    auto number = word == "true" ? Number(1) : word == "false" ? Number(0) : Number::parse(word);
    if (!number)
        return fail("'{}' is not a number{}", word.substr(0, byteCount(word, 40)),
                    word.find(',') == std::string::npos ? "" : "; use a point for decimals, and spaces between values");
    std::uint64_t bits = 0;
    auto* bytes = reinterpret_cast<std::byte*>(&bits);
    if (hex && word.starts_with("0x")) {
        bits = static_cast<std::uint64_t>(number->toWhole().value_or(0));
        if (sizeOf(scalar) < sizeof bits && bits >> (8 * sizeOf(scalar)) != 0)
            return fail("{} has more than the {} bits of {}", word, 8 * sizeOf(scalar), nameOf(scalar));
        number = loadScalar(scalar, bytes);
    } else if (word == "-0" && isFloating(scalar)) {
        number = -0.0;
    }
    CLYDE_TRY(storeScalar(scalar, *number, bytes));
    return isFloating(scalar) ? *number : loadScalar(scalar, bytes);
}

Result<std::uint64_t> readIndex(std::string_view text, const Shape& shape)
{
    const auto words = wordsIn(text, " ,[]");
    const Shape extents = words.size() == 1 ? Shape{Array{.shape = shape}.count()} : shape;
    if (words.size() != extents.size())
        return shape.size() == 1 ? fail("give one index, without separators")
                                 : fail("give one flat index, or {} with the slowest axis first", shape.size());
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis < words.size(); ++axis) {
        const Int128 value = Number::parse(words[axis]).value_or(-1).toWhole().value_or(-1);
        if (value < 0 || value >= extents[axis])
            return fail("'{}' is not an index from 0 to {}", words[axis], extents[axis] - 1);
        index = index * extents[axis] + static_cast<std::uint64_t>(value);
    }
    return index;
}

Result<std::vector<CellEdit>> readPastedCells(std::string_view text, const Array& array, std::uint64_t index,
                                              std::size_t column, bool hex)
{
    const auto tooMany = [] {
        return fail("a paste takes at most {}; load more from a file", formatCount(maxCellsPerEdit, "value"));
    };
    if (text.size() > 64 * maxCellsPerEdit)
        return tooMany();
    const std::vector<Column> columns = columnsOf(array.type);
    const auto lines = wordsIn(text, "\r\n");
    // The rows of a pasted matrix go one after another into a matrix of scalars.
    const bool matrix = columns.size() == 1 && array.shape.size() > 1;
    std::vector<CellEdit> edits;
    for (const std::string_view line : lines) {
        const auto words = CLYDE_TRY(pastedWords(line));
        const bool wide = column + words.size() > columns.size();
        const std::uint64_t room = matrix ? array.shape.back() - index % array.shape.back() : columns.size() - column;
        if (wide && lines.size() > 1 && words.size() > room)
            return fail("a pasted row has {}, but there is room for {}", formatCount(words.size(), "value"), room);
        for (std::size_t i = 0; i < words.size(); ++i) {
            CellEdit edit{index + (column + i) / columns.size(), (column + i) % columns.size()};
            if (edit.index >= array.count())
                return fail("the pasted values run past the last element, {}", array.count() - 1);
            edit.value = CLYDE_TRY(readCell(words[i], columns[edit.column].scalar, hex));
            edits.push_back(edit);
        }
        if (edits.size() > maxCellsPerEdit)
            return tooMany();
        index += words.empty() ? 0 : wide && matrix ? array.shape.back() : 1;
    }
    if (edits.empty())
        return fail("there are no numbers to paste");
    return edits;
}

Array withEdits(Array array, std::span<const CellEdit> edits)
{
    array.edits.insert(array.edits.end(), edits.begin(), edits.end());
    std::ranges::stable_sort(array.edits, {}, &CellEdit::index);
    return array;
}

} // namespace clyde
