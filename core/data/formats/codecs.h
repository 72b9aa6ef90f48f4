#pragma once

// The only code that calls libpng and libjpeg.

#include "system/bytes.h"
#include "system/files.h"

#include <cstdint>
#include <string_view>

namespace clyde {

/// Rows of grey, grey and alpha, RGB or RGBA samples, as stored: no gamma or colour profile is applied.
struct Picture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t channels = 0;
    std::size_t sampleSize = 1; ///< 1 or 2 bytes
    Bytes samples;

    std::size_t rowSize() const { return width * channels * sampleSize; }
    /// Makes `samples`, unless the picture is beyond the limit.
    Result<> allocate();
};

Result<Picture> decodePicture(std::string_view file);
Result<> encodePng(const Picture& picture, const ByteSink& sink);

} // namespace clyde
