#include "lsp/transport.h"

#include "base/number.h"
#include "base/text.h"

#include <istream>

namespace clyde::lsp {
namespace {

constexpr std::int64_t longestBody = 256 << 20;
constexpr int deepestNesting = 100;

} // namespace

Result<std::optional<Json>> readMessage(std::istream& stream)
{
    constexpr std::string_view key = "content-length:";
    std::optional<Int128> length;
    for (std::array<char, 1024> line{};;) {
        if (!stream.getline(line.data(), line.size()))
            return stream.eof() ? Result<std::optional<Json>>() : fail("a header of a message is too long");
        const std::string header = lowerCase(trimmed(line.data()));
        if (header.empty())
            break;
        if (header.starts_with(key))
            length = Number::parse(trimmed(header.substr(key.size()))).value_or(-1).toWhole();
    }
    if (length.value_or(-1) < 0 || length > longestBody)
        return fail("a message needs a Content-Length of at most {} bytes", longestBody);
    std::string body(std::size_t(*length), '\0');
    if (!stream.read(body.data(), std::ssize(body)))
        return {};
    bool isTooDeep = false;
    const auto isShallow = [&isTooDeep](int depth, Json::parse_event_t, Json&) {
        return !(isTooDeep = isTooDeep || depth > deepestNesting);
    };
    Json message = Json::parse(body, isShallow, false);
    return std::optional<Json>(std::in_place, isTooDeep ? Json(Json::value_t::discarded) : std::move(message));
}

std::string framed(const Json& message)
{
    const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

} // namespace clyde::lsp
