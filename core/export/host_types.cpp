#include "export/host_types.h"

#include "base/checked.h"
#include "source/c_tokens.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

std::uint64_t endOf(const Field& field)
{
    return field.offset + checkedProduct(field.extents, field.type.size).value_or(0);
}

void addPaths(std::vector<std::string>& paths, const Text& text, const std::string& path, const ElementType& type,
              std::span<const std::uint64_t> extents, std::string_view rows)
{
    if (!extents.empty()) {
        for (std::uint64_t i = 0; i < extents[0]; ++i)
            addPaths(paths, text, fmt::format("{}[{}{}]", path, rows, i), type, extents.subspan(1), rows);
    } else if (type.isStruct()) {
        for (const Field& field : type.fields) {
            const std::string member = text.format({".{0}", "[\"{1}\"]"}, memberName(field.name), field.name);
            addPaths(paths, text, path + member, field.type, field.extents, rows);
        }
    } else if (type.width == 1) {
        paths.push_back(path);
    } else {
        for (int i = 0; i < type.width; ++i)
            paths.push_back(path + text.format({".s[{1}]", "[{0}{1}]"}, rows, i));
    }
}

} // namespace

std::string Types::nameOf(Scalar scalar) const
{
    if (m_declarations.isCpp())
        return scalar == Scalar::Half   ? "Half"
               : scalar == Scalar::Bool ? "cl_uchar"
                                        : fmt::format("cl_{}", clyde::nameOf(scalar));
    const char* kind = isFloating(scalar) ? "float" : integerLimits(scalar).first < 0 ? "int" : "uint";
    return fmt::format("np.{}{}", kind, 8 * sizeOf(scalar));
}

std::string Types::nameOf(const ElementType& type)
{
    if (!type.isStruct()) {
        const std::uint64_t slots = type.size / sizeOf(type.scalar);
        const std::string_view vector = type.scalar == Scalar::Half ? "Halves<{2}>" : "{0}{1}";
        return type.width == 1 ? nameOf(type.scalar)
                               : m_declarations.format({vector, "({0}, {2})"}, nameOf(type.scalar), type.width, slots);
    }
    if (const auto known = m_structs.find(type.name); known != m_structs.end() && !type.name.empty())
        return known->second;
    const std::string tag = type.name.substr(type.name.find(' ') + 1);
    const std::string name = m_names.type(isIdentifier(tag) ? tag : "Unnamed");

    Text text(m_declarations.isCpp() ? HostLanguage::Cpp : HostLanguage::Python);
    if (text.isCpp()) {
        text.open({"struct {} {{", ""}, name);
        declareMembers(text, type);
        text.close(";");
        text.say({"static_assert(sizeof({}) == {});", ""}, name, type.size);
    } else {
        const std::vector<std::string> fields = listFields(type);
        text.say({"", "{} = struct(\n    {},\n    {},\n)"}, name, type.size,
                 fmt::format("{}", fmt::join(fields, ",\n    ")));
    }
    m_declarations.append(text);
    return m_structs[type.name] = name;
}

/// Fields that overlap become an unnamed union.
void Types::declareMembers(Text& text, const ElementType& type)
{
    int gaps = 0;
    const auto pad = [&](std::uint64_t bytes) {
        if (bytes > 0)
            text.say({"char padding_{}_[{}];", ""}, ++gaps, bytes);
    };
    const auto declare = [&](const Field& field) {
        const std::string extents = field.extents.empty() ? "" : fmt::format("[{}]", fmt::join(field.extents, "]["));
        text.say({"{} {}{};", ""}, nameOf(field.type), memberName(field.name), extents);
    };
    std::vector<Field> fields = type.fields;
    std::ranges::stable_sort(fields, {}, &Field::offset);
    std::uint64_t end = 0;
    for (auto first = fields.begin(), last = first; first != fields.end(); first = last) {
        pad(first->offset - end);
        for (end = endOf(*last++); last != fields.end() && last->offset < end; ++last)
            end = std::max(end, endOf(*last));
        if (last == first + 1) {
            declare(*first);
            continue;
        }
        text.open({"union {{", ""});
        for (const Field& field : std::span(first, last)) {
            if (field.offset > first->offset)
                text.open({"__extension__ struct {{", ""});
            pad(field.offset - first->offset);
            declare(field);
            if (field.offset > first->offset)
                text.close(";");
        }
        text.close(";");
    }
    pad(type.size - end);
}

std::vector<std::string> Types::listFields(const ElementType& type)
{
    std::vector<std::string> fields;
    for (const Field& field : type.fields) {
        std::string format = nameOf(field.type);
        for (std::size_t axis = field.extents.size(); axis-- > 0;)
            format = fmt::format("({}, ({},))", format, field.extents[axis]);
        fields.push_back(fmt::format("(\"{}\", {}, {})", field.name, format, field.offset));
    }
    return fields;
}

std::vector<std::string> Types::pathsOf(const ElementType& type, bool ofAll) const
{
    std::vector<std::string> paths;
    addPaths(paths, m_declarations, "", type, {}, ofAll && !m_declarations.isCpp() ? ":, " : "");
    return paths;
}

} // namespace clyde::host
