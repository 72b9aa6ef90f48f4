#include "language/type_layouts.h"

#include "base/checked.h"
#include "base/units.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::uint64_t maxColumns = 1 << 20;
constexpr std::size_t maxFields = 1 << 16;
constexpr int maxNesting = 32;
constexpr std::string_view aliasPrefix = "clyde_asked_type_";

std::optional<Scalar> scalarOf(CXType type)
{
    switch (type.kind) {
    case CXType_Bool:
        return Scalar::Bool;
    case CXType_Char_S:
    case CXType_SChar:
        return Scalar::Char;
    case CXType_Char_U:
    case CXType_UChar:
        return Scalar::UChar;
    case CXType_Short:
        return Scalar::Short;
    case CXType_UShort:
        return Scalar::UShort;
    case CXType_Int:
        return Scalar::Int;
    case CXType_UInt:
        return Scalar::UInt;
    case CXType_Long:
        return Scalar::Long;
    case CXType_ULong:
        return Scalar::ULong;
    case CXType_Half:
    case CXType_Float16:
        return Scalar::Half;
    case CXType_Float:
        return Scalar::Float;
    case CXType_Double:
        return Scalar::Double;
    case CXType_Enum:
        return scalarOf(clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
    case CXType_Atomic:
        return scalarOf(clang_getCanonicalType(clang_Type_getValueType(type)));
    default:
        return std::nullopt;
    }
}

std::vector<CXCursor> fieldsOf(CXType record)
{
    std::vector<CXCursor> fields;
    clang_Type_visitFields(
        record,
        [](CXCursor field, CXClientData data) {
            static_cast<std::vector<CXCursor>*>(data)->push_back(field);
            return CXVisit_Continue;
        },
        &fields);
    return fields;
}

/// Stops counting just past the limit.
std::uint64_t columnCount(const ElementType& type)
{
    std::uint64_t count = type.isStruct() ? 0 : type.width;
    for (const Field& field : type.fields)
        count += std::min(maxColumns + 1, checkedProduct(field.extents, columnCount(field.type)).value_or(~0ULL));
    return count;
}

/// Reads the layout of one type that was asked for by name.
class LayoutReader {
public:
    LayoutReader(const Unit& unit, std::string name) : m_unit(unit), m_name(std::move(name)) {}

    Result<ElementType> read(CXType type)
    {
        Field whole = CLYDE_TRY(readField(type, "", 0));
        ElementType result = whole.type;
        if (!whole.extents.empty()) {
            result.size = clang_Type_getSizeOf(type);
            result.fields = {std::move(whole)};
        }
        result.name = m_name;
        if (columnCount(result) > maxColumns)
            return fail("the type '{}' holds more than {} numbers, which is the limit for one element", m_name,
                        formatCount(maxColumns));
        return result;
    }

private:
    tl::unexpected<Error> refuse(const std::string& path, std::string_view reason, std::string help = {}) const
    {
        const std::string subject = path.empty() ? "" : fmt::format("the field '{}' of ", path);
        return tl::unexpected(
            Error{fmt::format("{}the type '{}' {}", subject, m_name, reason), m_place, std::move(help)});
    }

    Result<Field> readField(CXType type, const std::string& path, int depth)
    {
        Field field;
        for (CXType array = clang_getCanonicalType(type); array.kind == CXType_ConstantArray;
             array = clang_getCanonicalType(type)) {
            field.extents.push_back(clang_getArraySize(array));
            type = clang_getArrayElementType(type.kind == CXType_ConstantArray ? type : array);
        }
        if (std::ranges::count(field.extents, 0) > 0)
            return refuse(path, "is an array of no elements");
        field.type = CLYDE_TRY(readElement(type, path, depth));
        return field;
    }

    Result<ElementType> readElement(CXType type, const std::string& path, int depth)
    {
        const CXType canonical = clang_getCanonicalType(type);
        if (canonical.kind == CXType_Pointer)
            return refuse(path, "is a pointer, and addresses cannot be passed to a device inside data",
                          "Store an index instead, and pass the buffer as a parameter of its own.");
        const bool isVector = canonical.kind == CXType_ExtVector || canonical.kind == CXType_Vector;
        const auto scalar = scalarOf(isVector ? clang_getCanonicalType(clang_getElementType(canonical)) : canonical);
        if (!scalar && canonical.kind != CXType_Record)
            return refuse(path, fmt::format("is '{}', which is not a number, vector or struct of a fixed size",
                                            spellingOf(canonical)));
        ElementType element;
        if (scalar)
            element = vectorType(*scalar, isVector ? static_cast<int>(clang_getNumElements(canonical)) : 1);
        else
            element.fields = CLYDE_TRY(readFields(canonical, path, depth + 1));
        element.name = spellingOf(type);
        if (element.name.find("(unnamed") != std::string::npos)
            element.name.erase(element.name.find(' '));
        element.size = clang_Type_getSizeOf(type);
        element.alignment = clang_Type_getAlignOf(type);
        return element;
    }

    Result<std::vector<Field>> readFields(CXType record, const std::string& path, int depth)
    {
        if (depth > maxNesting)
            return refuse("", fmt::format("nests structs more than {} deep", maxNesting));
        std::vector<Field> fields;
        for (const CXCursor member : fieldsOf(record)) {
            if (++m_fieldCount > maxFields)
                return refuse("", fmt::format("has more than {} fields", formatCount(maxFields)));
            const CXType type = clang_getCursorType(member);
            const bool isAnonymous = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
            const std::string name = isAnonymous ? "" : toString(clang_getCursorSpelling(member));
            m_place = m_unit.locateToken(clang_getCursorLocation(member));
            Field field =
                CLYDE_TRY(readField(type, path.empty() || isAnonymous ? path + name : path + "." + name, depth));
            field.name = name;
            field.offset = clang_Cursor_getOffsetOfField(member) / 8;
            if (!isAnonymous) {
                fields.push_back(std::move(field));
                continue;
            }
            // The members of an anonymous struct or union are named as their parent's own.
            for (Field& inner : field.type.fields) {
                inner.offset += field.offset;
                fields.push_back(std::move(inner));
            }
        }
        if (fields.empty())
            return refuse(path, "has no fields");
        return fields;
    }

    const Unit& m_unit;
    std::string m_name;
    SourceLocation m_place; ///< of the field being read
    std::size_t m_fieldCount = 0;
};

/// Declarations at file scope, by the name that a type would be written with.
std::map<std::string, CXCursor> typeDeclarationsOf(const Unit& unit)
{
    std::map<std::string, CXCursor> declarations;
    for (const CXCursor cursor : unit.ownCursors()) {
        const bool isTag =
            cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_EnumDecl;
        if (cursor.kind == CXCursor_TypedefDecl || (isTag && !clang_Cursor_isAnonymous(cursor)))
            declarations[spellingOf(clang_getCursorType(cursor))] = cursor;
    }
    return declarations;
}

/// The type behind an alias of the appendix, unless clang had to guess it or it is incomplete.
std::optional<CXType> resolvedType(const Unit& unit, CXCursor alias)
{
    const CXType type = clang_getTypedefDeclUnderlyingType(alias);
    if (clang_isInvalidDeclaration(alias) || clang_Type_getSizeOf(type) < 0)
        return std::nullopt;
    unsigned aliasLine = 0;
    clang_getExpansionLocation(clang_getCursorLocation(alias), nullptr, &aliasLine, nullptr, nullptr);
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit.handle());
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        unsigned line = 0;
        clang_getExpansionLocation(location, nullptr, &line, nullptr, nullptr);
        if (line == aliasLine && clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            clang_Location_isFromMainFile(location))
            return std::nullopt;
    }
    return type;
}

Error unknownTypeError(std::span<const Unit> units, const std::string& name)
{
    std::vector<std::string> known;
    for (int scalar = 0; scalar <= static_cast<int>(Scalar::Double); ++scalar)
        for (const int width : {1, 2, 3, 4, 8, 16})
            known.push_back(vectorType(static_cast<Scalar>(scalar), width).name);
    std::optional<std::string> nearest;
    for (const Unit& unit : units) {
        for (const auto& [declared, cursor] : typeDeclarationsOf(unit)) {
            // The appendix itself declares any tag that it names.
            if (cursor.kind != CXCursor_TypedefDecl && clang_Cursor_isNull(clang_getCursorDefinition(cursor)))
                continue;
            if (declared == name)
                return {fmt::format("the type '{}' has no complete definition that clang can read", name),
                        unit.locateToken(clang_getCursorLocation(cursor))};
            if (declared.ends_with(" " + name) || name.ends_with(" " + declared))
                nearest = declared;
            if (!declared.starts_with(aliasPrefix))
                known.push_back(declared);
        }
    }
    if (!nearest)
        nearest = nearestName(name, known);
    return {fmt::format("the program has no type '{}'{}", name, nearest ? "; did you mean '" + *nearest + "'?" : ""),
            {},
            "A type is one of OpenCL C's own, or a typedef, struct, union or enum declared outside any function."};
}

bool haveSameLayout(const ElementType& a, const ElementType& b)
{
    return a.size == b.size && std::ranges::equal(columnsOf(a), columnsOf(b), [](const Column& x, const Column& y) {
               return x.offset == y.offset && x.scalar == y.scalar;
           });
}

} // namespace

Result<std::string> layoutAppendix(const std::vector<std::string>& names)
{
    std::string appendix;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].find('*') != std::string::npos)
            return fail("the type '{}' is a pointer; give the type of one element, without the '*'", names[i]);
        std::string words;
        for (const Token& token : tokenize(names[i])) {
            if (token.kind != Token::Kind::Identifier)
                return fail("'{}' is not the name of a type", names[i]);
            words.append(token.text).append(" ");
        }
        if (words.empty())
            return fail("'{}' is not the name of a type", names[i]);
        appendix += fmt::format("\ntypedef {}{}{};", words, aliasPrefix, i);
    }
    return appendix;
}

Result<std::vector<FoundLayout>> readLayouts(std::span<const Unit> units, const std::vector<std::string>& names)
{
    std::vector<std::optional<FoundLayout>> found(names.size());
    for (std::size_t source = 0; source < units.size(); ++source) {
        const Unit& unit = units[source];
        const auto declarations = typeDeclarationsOf(unit);
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto alias = declarations.find(fmt::format("{}{}", aliasPrefix, i));
            const auto type = alias == declarations.end() ? std::nullopt : resolvedType(unit, alias->second);
            if (!type)
                continue;
            ElementType layout = CLYDE_TRY(LayoutReader(unit, names[i]).read(*type));
            std::optional<FoundLayout>& earlier = found[i];
            if (!earlier)
                earlier = {std::move(layout), source};
            else if (!haveSameLayout(earlier->type, layout))
                return fail("{} and {} define the type '{}' differently",
                            fileNameOf(units[earlier->unit].program().sources[0].path),
                            fileNameOf(unit.program().sources[0].path), names[i]);
        }
    }
    std::vector<FoundLayout> layouts;
    for (std::optional<FoundLayout>& layout : found) {
        if (!layout)
            return tl::unexpected(unknownTypeError(units, names[layouts.size()]));
        layouts.push_back(std::move(*layout));
    }
    return layouts;
}

} // namespace clyde
