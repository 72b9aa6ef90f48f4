#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

/// `payload` behind its size, as eight little-endian bytes.
std::string toFrame(std::string_view payload);

/// Finds the frames in a byte stream that arrives in arbitrary pieces.
class FrameReader {
public:
    void append(std::string_view bytes);
    /// The next whole payload, if one has arrived.
    std::optional<std::string> next();

private:
    std::string m_received;
    std::size_t m_consumed = 0;
};

} // namespace clyde
