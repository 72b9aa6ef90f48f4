#include "data/formats/npy_header.h"

#include "base/checked.h"
#include "data/native.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::size_t maxNpyHeaderSize = 1 << 20;
constexpr std::size_t maxNpyColumns = 1 << 20;
constexpr int maxNpyNesting = 64;

/// In the order of Scalar.
constexpr std::array<std::string_view, 12> npyCodes = {"b1", "i1", "u1", "i2", "u2", "i4",
                                                       "u4", "i8", "u8", "f2", "f4", "f8"};

/// A Python literal: a string or word, or else a list, a tuple, or a dict's keys and values in turn.
struct Literal {
    std::string text;
    std::vector<Literal> items;
    bool isSequence = false;
};

tl::unexpected<Error> damagedHeader()
{
    return fail("its .npy header is damaged");
}

Result<Literal> takeLiteral(std::string_view& text, int depth)
{
    const auto skipSeparators = [&text] {
        text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n,:")));
        return !text.empty();
    };
    if (depth > maxNpyNesting || !skipSeparators())
        return damagedHeader();
    Literal literal;
    if (const std::size_t kind = std::string_view("([{").find(text[0]); kind != std::string_view::npos) {
        literal.isSequence = true;
        text.remove_prefix(1);
        while (!skipSeparators() || text[0] != ")]}"[kind])
            literal.items.push_back(CLYDE_TRY(takeLiteral(text, depth + 1)));
        text.remove_prefix(1);
        return literal;
    }
    const std::size_t quote = text[0] == '\'' || text[0] == '"' ? 1 : 0;
    const std::size_t end = quote != 0 ? text.find(text[0], 1) : text.find_first_of(" ,:)]}");
    if (end == 0 || end == std::string_view::npos)
        return damagedHeader();
    literal.text = text.substr(quote, end - quote);
    text.remove_prefix(end + quote);
    return literal;
}

Result<std::uint64_t> npyCount(std::string_view text)
{
    const auto number = Number::parse(text.ends_with('L') ? text.substr(0, text.size() - 1) : text);
    if (!number || !number->isInteger() || number->toDouble() < 0)
        return damagedHeader();
    return static_cast<std::uint64_t>(number->toWhole().value_or(0));
}

Result<Shape> npyShape(const Literal& literal)
{
    if (!literal.isSequence || literal.items.size() > maxNpyNesting)
        return damagedHeader();
    Shape shape;
    for (const Literal& item : literal.items)
        shape.push_back(CLYDE_TRY(npyCount(item.text)));
    return shape;
}

Result<> addPlainType(std::string_view type, const std::string& name, NpyHeader& header)
{
    const std::string_view code = type.substr(std::min(type.size(), type.find_first_not_of("<>|=")));
    if (code.starts_with('V') && header.structured) {
        header.recordSize += std::min<std::uint64_t>(CLYDE_TRY(npyCount(code.substr(1))), 1ULL << 40);
        return {};
    }
    const bool complex = code == "c8" || code == "c16";
    const auto* found = std::ranges::find(npyCodes, !complex ? code : code == "c8" ? "f4" : "f8");
    if (found == npyCodes.end())
        return fail("it holds NumPy type '{}'; save booleans, integers or floats of up to 64 bits", type);
    const auto scalar = static_cast<Scalar>(found - npyCodes.begin());
    for (int part = 0; part < (complex ? 2 : 1); ++part) {
        const std::string partName = complex ? fmt::format("{}[{}]", name, part) : name;
        header.columns.push_back({{partName, header.recordSize, scalar}, type.starts_with('>')});
        header.recordSize += sizeOf(scalar);
    }
    return {};
}

/// `budget` bounds the work that nested arrays of fields can ask for.
Result<> addType(const Literal& type, const std::string& path, NpyHeader& header, std::size_t& budget)
{
    if (!type.isSequence)
        return addPlainType(type.text, path, header);
    for (const Literal& field : type.items) {
        if (field.items.size() < 2)
            return damagedHeader();
        const Literal& titled = field.items[0];
        const std::string name =
            (path.empty() ? "" : path + ".") + (titled.items.empty() ? titled : titled.items.back()).text;
        const Shape extents = field.items.size() > 2 ? CLYDE_TRY(npyShape(field.items[2])) : Shape();
        const std::uint64_t count = checkedProduct(extents).value_or(maxNpyColumns + 1);
        if (std::max<std::uint64_t>(count, 1) > budget || name.size() > 1024)
            return fail("its records have too many fields, or too long a name for one");
        budget -= std::max<std::uint64_t>(count, 1);
        for (std::uint64_t i = 0; i < count; ++i) {
            const std::string index = fmt::format("[{}]", fmt::join(coordinatesOf(extents, i), "]["));
            CLYDE_TRY(addType(field.items[1], extents.empty() ? name : name + index, header, budget));
        }
    }
    return {};
}

Result<const Literal*> npyEntry(const Literal& dict, std::string_view key)
{
    for (std::size_t i = 0; i + 1 < dict.items.size(); i += 2)
        if (dict.items[i].text == key)
            return &dict.items[i + 1];
    return fail("its .npy header has no '{}'", key);
}

std::string npyTuple(Shape shape, const ElementType& type)
{
    if (!type.isStruct() && type.width > 1)
        shape.push_back(type.width);
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string npyDescription(const ElementType& type)
{
    if (!type.isStruct())
        return fmt::format("'{}{}'", sizeOf(type.scalar) == 1 ? '|' : '<',
                           npyCodes[static_cast<std::size_t>(type.scalar)]);
    std::vector<std::string> fields;
    for (const Field& field : type.fields) {
        const std::string extents = npyTuple(field.extents, field.type);
        fields.push_back(
            fmt::format("('{}', {}{})", field.name, npyDescription(field.type), extents == "()" ? "" : ", " + extents));
    }
    return fmt::format("[{}]", fmt::join(fields, ", "));
}

} // namespace

Result<NpyHeader> parseNpyHeader(std::string_view file)
{
    if (file.starts_with("PK"))
        return fail("it is a .npz archive; save the one array with numpy.save");
    if (!file.starts_with(npyMagic) || file.size() < 12)
        return fail("it is not a .npy file");
    const int version = static_cast<unsigned char>(file[6]);
    if (version < 1 || version > 3)
        return fail("it is in version {} of the .npy format; versions 1 to 3 are known", version);
    const auto* sizeField = reinterpret_cast<const std::byte*>(file.data() + 8);
    const std::size_t start = version == 1 ? 10 : 12;
    const std::size_t size = version == 1 ? loadAs<std::uint16_t>(sizeField) : loadAs<std::uint32_t>(sizeField);
    if (size > maxNpyHeaderSize || start + size > file.size())
        return damagedHeader();

    std::string_view text = file.substr(start, size);
    const Literal dict = CLYDE_TRY(takeLiteral(text, 0));
    const Literal& type = *CLYDE_TRY(npyEntry(dict, "descr"));
    const std::string order = CLYDE_TRY(npyEntry(dict, "fortran_order"))->text;
    const Literal& shape = *CLYDE_TRY(npyEntry(dict, "shape"));
    NpyHeader header{.fortranOrder = order == "True", .structured = type.isSequence, .dataOffset = start + size};
    header.shape = CLYDE_TRY(npyShape(shape));
    std::size_t budget = maxNpyColumns;
    CLYDE_TRY(addType(type, "", header, budget));
    if (header.columns.empty() || (order != "True" && order != "False"))
        return damagedHeader();
    return header;
}

std::string npyHeaderOf(const Array& array)
{
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", npyDescription(array.type),
                                   npyTuple(array.shape, array.type));
    const bool ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
    const char version = !ascii ? '\3' : text.size() > 65000 ? '\2' : '\1';
    const std::size_t start = version == 1 ? 10 : 12;
    text.resize(roundUp(start + text.size() + 1, 64) - start - 1, ' ');
    text += '\n';
    std::string header = std::string(npyMagic) + version + '\0';
    for (std::size_t size = text.size(); header.size() < start; size >>= 8)
        header += static_cast<char>(size);
    return header + text;
}

} // namespace clyde
