#include "experiment/reader.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>

namespace clyde {
namespace {

constexpr std::size_t maxRank = 32;

ContentsSpec readContents(const TableReader& reader)
{
    using Kind = ContentsSpec::Kind;
    static const std::vector<std::string> kinds = alternativesOf(Table::Buffer);
    ContentsSpec contents;
    if (const auto chosen = reader.alternative()) {
        contents.value = *chosen->second;
        contents.kind = static_cast<Kind>(std::ranges::find(kinds, contents.value.key) - kinds.begin() + 1);
        if (contents.kind == Kind::Values)
            reader.find("values", Value::Kind::List);
        if (contents.kind == Kind::Formula || contents.kind == Kind::File)
            reader.find(contents.value.key, Value::Kind::Text);
    }
    if (contents.kind == Kind::Random && reader.quantities("random").size() != 2)
        reader.report(contents.value.location, "'random' takes two bounds, as in random = [0, 1]");
    contents.seed = reader.quantity("seed");
    if (contents.seed && contents.kind != Kind::Random)
        reader.report(contents.seed->location, "'seed' goes only with 'random'");
    return contents;
}

FieldSpec readField(const TableReader& buffer, const Value& entry)
{
    const TableReader reader = buffer.nested(entry, Table::Field, fmt::format("field '{}'", entry.key));
    FieldSpec field{entry.name(), readContents(reader)};
    if (field.contents.kind == ContentsSpec::Kind::Zeros)
        reader.requireKey("fill", ", or 'random' or 'formula' instead");
    return field;
}

EditSpec readEdit(const TableReader& reader, const Value& entry)
{
    EditSpec edit{entry.name()};
    const char* end = entry.key.data() + entry.key.size();
    const auto [rest, error] = std::from_chars(entry.key.data(), end, edit.index);
    if (error != std::errc() || (rest != end && *rest != '.') || entry.kind == Value::Kind::Table) {
        reader.report(entry.name().location, R"(an edit's key is an index in quotes, such as "5" or "7.pos.x")");
        return edit;
    }
    edit.column.assign(std::min(rest + 1, end), end);
    edit.value = reader.quantityOf(entry);
    return edit;
}

void readElementType(const TableReader& reader, BufferSpec& buffer)
{
    if (buffer.isImage) {
        reader.requireKey("order");
        reader.requireKey("channel");
        buffer.order = reader.word("order").value_or(Word());
        buffer.channel = reader.word("channel").value_or(Word());
    } else {
        reader.requireKey("type");
        buffer.type = reader.word("type").value_or(Word());
    }
}

BufferSpec readBuffer(const TableReader& top, const Value& entry, bool isImage)
{
    using Kind = ContentsSpec::Kind;
    const TableReader reader = top.nested(entry, isImage ? Table::Image : Table::Buffer,
                                          fmt::format("{} '{}'", isImage ? "image" : "buffer", entry.key));
    BufferSpec buffer{entry.name(), isImage};
    reader.requireIdentifier(buffer.name);
    readElementType(reader, buffer);
    buffer.access = static_cast<Access>(reader.choice("access"));
    buffer.isCompared = reader.flag("compare", true);
    buffer.contents = readContents(reader);
    buffer.shape = reader.quantities("shape");
    if (const Kind kind = buffer.contents.kind; kind != Kind::Values && kind != Kind::File && kind != Kind::Script)
        reader.requireKey("shape");
    if (const Value* shape = entry.find("shape"); shape && (buffer.shape.empty() || buffer.shape.size() > maxRank))
        reader.report(shape->location, "'shape' takes 1 to {} sizes, not {}", maxRank, buffer.shape.size());
    for (const Value& field : reader.entries("fields"))
        buffer.fields.push_back(readField(reader, field));
    for (const Value& edit : reader.entries("edits"))
        buffer.edits.push_back(readEdit(reader, edit));
    if (buffer.contents.kind == Kind::Uninitialized && !(buffer.fields.empty() && buffer.edits.empty()))
        reader.report(buffer.contents.value.location, "an uninitialized buffer cannot have 'fields' or 'edits'");
    return buffer;
}

} // namespace

std::vector<BufferSpec> readBuffers(const TableReader& top)
{
    std::vector<BufferSpec> buffers;
    for (const bool isImage : {false, true})
        for (const Value& entry : top.entries(isImage ? "images" : "buffers"))
            buffers.push_back(readBuffer(top, entry, isImage));
    std::ranges::sort(buffers, {}, [](const BufferSpec& buffer) {
        return std::tie(buffer.name.location.line, buffer.name.location.column);
    });
    std::set<std::string_view> names;
    for (const BufferSpec& buffer : buffers)
        if (!names.insert(buffer.name.text).second)
            top.report(buffer.name.location, "'{}' names both a buffer and an image", buffer.name.text);
    return buffers;
}

} // namespace clyde
