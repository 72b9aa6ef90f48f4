#include "experiment/reader.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>

namespace clyde {
namespace {

constexpr std::size_t maxRank = 32;

/// In the order of ContentsSpec::Kind, after Zeros.
const std::vector<std::string> contentsKeys{"fill", "values", "random", "formula", "file", "uninitialized"};

ContentsSpec readContents(const TableReader& reader)
{
    using Kind = ContentsSpec::Kind;
    ContentsSpec contents;
    const bool isWritten = !reader.flag("uninitialized", false);
    if (const auto index = reader.oneOf(std::span(contentsKeys).first(contentsKeys.size() - (isWritten ? 1 : 0)))) {
        contents.kind = static_cast<Kind>(*index + 1);
        contents.value = *reader.table().find(contentsKeys[*index]);
        if (contents.kind == Kind::Values)
            reader.find("values", Value::Kind::List);
        if (contents.kind == Kind::Formula || contents.kind == Kind::File)
            reader.find(contentsKeys[*index], Value::Kind::Text);
    }
    if (contents.kind == Kind::Random && reader.quantities("random").size() != 2)
        reader.report(contents.value.location, "'random' takes two bounds, as in random = [0, 1]");
    contents.seed = reader.quantity("seed");
    if (contents.seed && contents.kind != Kind::Random)
        reader.report(contents.seed->location, "'seed' goes only with 'random'");
    return contents;
}

FieldSpec readField(const TableReader& buffer, const Entry& entry)
{
    const TableReader reader = buffer.nested(entry.value, fmt::format("field '{}'", entry.key.text));
    reader.allowKeys({"fill", "random", "seed", "formula"});
    FieldSpec field{entry.key, readContents(reader)};
    if (field.contents.kind == ContentsSpec::Kind::Zeros)
        reader.requireKey("fill", "1, or 'random' or 'formula' instead");
    return field;
}

EditSpec readEdit(const TableReader& reader, const Entry& entry)
{
    EditSpec edit{entry.key};
    const char* end = entry.key.text.data() + entry.key.text.size();
    const auto [rest, error] = std::from_chars(entry.key.text.data(), end, edit.index);
    if (error != std::errc() || (rest != end && *rest != '.') || entry.value.kind == Value::Kind::Table) {
        reader.report(entry.key.location, R"(an edit's key is an index in quotes, such as "5" or "7.pos.x")");
        return edit;
    }
    edit.column.assign(std::min(rest + 1, end), end);
    edit.value = reader.quantityOf(entry.value);
    return edit;
}

void readElementType(const TableReader& reader, BufferSpec& buffer)
{
    std::vector<std::string> keys = contentsKeys;
    keys.insert(keys.end(), {"shape", "access", "seed", "fields", "edits", "compare"});
    if (buffer.isImage) {
        keys.insert(keys.begin(), {"order", "channel"});
        reader.allowKeys(keys);
        reader.requireKey("order", R"("rgba")");
        reader.requireKey("channel", R"("unorm_int8")");
        buffer.order = reader.word("order").value_or(Word());
        buffer.channel = reader.word("channel").value_or(Word());
    } else {
        keys.insert(keys.begin(), "type");
        reader.allowKeys(keys);
        reader.requireKey("type", R"("float")");
        buffer.type = reader.word("type").value_or(Word());
    }
}

BufferSpec readBuffer(const TableReader& top, const Entry& entry, bool isImage)
{
    using Kind = ContentsSpec::Kind;
    const TableReader reader =
        top.nested(entry.value, fmt::format("{} '{}'", isImage ? "image" : "buffer", entry.key.text));
    BufferSpec buffer{entry.key, isImage};
    reader.requireIdentifier(buffer.name);
    readElementType(reader, buffer);
    buffer.access = static_cast<Access>(reader.choice("access", {"read-write", "read-only", "write-only"}));
    buffer.isCompared = reader.flag("compare", true);
    buffer.contents = readContents(reader);
    buffer.shape = reader.quantities("shape");
    if (buffer.contents.kind != Kind::Values && buffer.contents.kind != Kind::File)
        reader.requireKey("shape", "[1024]");
    if (const Value* shape = entry.value.find("shape");
        shape && (buffer.shape.empty() || buffer.shape.size() > maxRank))
        reader.report(shape->location, "'shape' takes 1 to {} sizes, not {}", maxRank, buffer.shape.size());
    for (const Entry& field : reader.entries("fields"))
        buffer.fields.push_back(readField(reader, field));
    for (const Entry& edit : reader.entries("edits"))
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
        for (const Entry& entry : top.entries(isImage ? "images" : "buffers"))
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
