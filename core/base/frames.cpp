#include "base/frames.h"

#include <endian.h>

#include <cstdint>
#include <cstring>

namespace clyde {

std::string toFrame(std::string_view payload)
{
    const std::uint64_t size = htole64(payload.size());
    return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(payload);
}

void FrameReader::append(std::string_view bytes)
{
    m_received.erase(0, m_consumed).append(bytes);
    m_consumed = 0;
}

std::optional<std::string> FrameReader::next()
{
    const std::string_view waiting = std::string_view(m_received).substr(m_consumed);
    std::uint64_t size = 0;
    if (waiting.size() < sizeof size)
        return std::nullopt;
    std::memcpy(&size, waiting.data(), sizeof size);
    size = le64toh(size);
    if (waiting.size() - sizeof size < size)
        return std::nullopt;
    m_consumed += sizeof size + size;
    return std::string(waiting.substr(sizeof size, size));
}

} // namespace clyde
