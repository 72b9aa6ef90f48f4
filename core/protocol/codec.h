#pragma once

// How values cross between processes: as CBOR, a struct being the array of its fields.
// Costly to compile, so only the .cpp files of this folder include it.

#include "data/element_type.h"
#include "device/device_info.h"
#include "source/program_source.h"
#include "system/bytes.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <stdexcept>
#include <variant>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
    static void from_json(const json& from, std::optional<T>& value)
    {
        if (!from.is_null())
            from.get_to(value.emplace());
    }
};

template <typename... Ts>
struct nlohmann::adl_serializer<std::variant<Ts...>> {
    static void to_json(json& to, const std::variant<Ts...>& value)
    {
        to.push_back(value.index());
        std::visit([&to](const auto& held) { to.push_back(json(held)); }, value);
    }
    static void from_json(const json& from, std::variant<Ts...>& value)
    {
        if (from.at(0).get<std::size_t>() >= sizeof...(Ts))
            throw std::runtime_error("its kind is unknown");
        std::size_t index = 0;
        ((from.at(0) == index++ ? void(from.at(1).get_to(value.template emplace<Ts>())) : void()), ...);
    }
};

/// Lists a struct's fields in order. A list that misses one does not compile.
#define CLYDE_FIELDS(Type, ...)                                                                                        \
    inline void to_json(Json& wire, const Type& whole)                                                                 \
    {                                                                                                                  \
        const auto& [__VA_ARGS__] = whole;                                                                             \
        packFields(wire, __VA_ARGS__);                                                                                 \
    }                                                                                                                  \
    inline void from_json(const Json& wire, Type& whole)                                                               \
    {                                                                                                                  \
        auto& [__VA_ARGS__] = whole;                                                                                   \
        unpackFields(wire, __VA_ARGS__);                                                                               \
    }

namespace clyde {

using Json = nlohmann::json;

template <typename... Fields>
void packFields(Json& to, const Fields&... fields)
{
    (to.push_back(Json(fields)), ...);
}

template <typename... Fields>
void unpackFields(const Json& from, Fields&... fields)
{
    std::size_t index = 0;
    (from.at(index++).get_to(fields), ...);
}

template <typename T>
requires std::is_empty_v<T>
void to_json(Json& to, const T& /*value*/)
{
    to = Json::array();
}

template <typename T>
requires std::is_empty_v<T>
void from_json(const Json& /*from*/, T& /*value*/) {}

std::string toCbor(const Json& json);
Json fromCbor(std::string_view payload);

template <typename Message>
std::string encodeMessage(const Message& message)
{
    return toCbor(Json(message));
}

template <typename Message>
Result<Message> decodeMessage(std::string_view payload)
{
    try {
        Message message;
        fromCbor(payload).get_to(message);
        return message;
    } catch (const std::exception& error) {
        return fail("a message between Clyde's processes cannot be read: {}", error.what());
    }
}

void to_json(Json& to, const Number& number);
void from_json(const Json& from, Number& number);
/// Shared bytes travel as a handle, so their sender keeps them until the next exchange.
void to_json(Json& to, const Bytes& bytes);
void from_json(const Json& from, Bytes& bytes);
void to_json(Json& wire, const Field& whole);
void from_json(const Json& wire, Field& whole);

CLYDE_FIELDS(SourceLocation, file, line, column, length)
CLYDE_FIELDS(Error, message, location, help)
CLYDE_FIELDS(LiteralForm, quote, hasEscapes, spansLines, doublesBraces)
CLYDE_FIELDS(Stretch, offset, size, hostOffset, hostSize, form)
CLYDE_FIELDS(MappedText, text, stretches)
CLYDE_FIELDS(Omission, location, reason)
CLYDE_FIELDS(Embedding, hostText, stretches, code, omissions)
CLYDE_FIELDS(SourceFile, path, text, embedding)
CLYDE_FIELDS(Define, name, value)
CLYDE_FIELDS(ProgramSource, sources, headers, includeFolders, defines, options, forcedIncludes, computedIncludes,
             hasComputedIncludes)
CLYDE_FIELDS(ElementType, name, scalar, width, size, alignment, fields)
CLYDE_FIELDS(Field, name, offset, extents, type)
CLYDE_FIELDS(DeviceProperty, group, label, query, value)
CLYDE_FIELDS(DeviceInfo, id, driverLibrary, indexInDriver, platformIndex, deviceIndex, name, platform, vendor,
             driverVersion, type, version, languageVersion, defaultLanguageVersion, extensions, builtinKernels,
             computeUnits, maxWorkGroupSize, maxWorkItemSizes, subGroupSize, globalMemSize, maxAllocSize, localMemSize,
             maxConstantBufferSize, baseAddressAlignment, timerResolutionNs, addressBits, hasCompiler, hasLinker,
             hasImages, hasOutOfOrderQueues, hasSpirv, hasUnevenGroups, maxImage2dSize, maxImage3dSize,
             maxImageArraySize, maxImageBufferSize, properties)

} // namespace clyde
