#include "protocol/codec.h"

#include "protocol/bytes_carrier.h"

namespace clyde {
namespace {

thread_local const BytesCarrier* presentCarrier = nullptr;

} // namespace

CLYDE_FIELDS(SharedHandle, process, descriptor, offset, size)
CLYDE_FIELDS(BytesKey, checksum, size)

BytesCarrier::BytesCarrier(Name name, Find find) : name(std::move(name)), find(std::move(find))
{
    presentCarrier = this;
}

BytesCarrier::~BytesCarrier()
{
    presentCarrier = nullptr;
}

std::string toCbor(const Json& json)
{
    std::string payload;
    Json::to_cbor(json, payload);
    return payload;
}

Json fromCbor(std::string_view payload)
{
    return Json::from_cbor(payload.begin(), payload.end());
}

void to_json(Json& to, const Number& number)
{
    if (!number.isInteger()) {
        to = number.toDouble();
        return;
    }
    const Int128 whole = *number.toWhole();
    packFields(to, static_cast<std::int64_t>(whole >> 64), static_cast<std::uint64_t>(whole));
}

void from_json(const Json& from, Number& number)
{
    if (from.is_array())
        number = Int128(from.at(0).get<std::int64_t>()) << 64 | from.at(1).get<std::uint64_t>();
    else
        number = from.get<double>();
}

void to_json(Json& to, const Bytes& bytes)
{
    if (const auto key = presentCarrier ? presentCarrier->name(bytes) : std::nullopt)
        to = *key;
    else if (const auto handle = presentCarrier ? std::nullopt : bytes.sharedHandle())
        to = *handle;
    else
        to = Json::binary({bytes.text().begin(), bytes.text().end()});
}

void from_json(const Json& from, Bytes& bytes)
{
    if (from.is_binary()) {
        bytes = Bytes::copyOf(std::as_bytes(std::span(from.get_binary())));
        return;
    }
    Result<Bytes> attached =
        presentCarrier ? presentCarrier->find(from.get<BytesKey>()) : Bytes::attach(from.get<SharedHandle>());
    if (!attached)
        throw std::runtime_error(attached.error().message);
    bytes = std::move(*attached);
}

} // namespace clyde
