#pragma once

// The readers and writers behind data_file.h. Their errors do not name the file.

#include "data/formats/codecs.h"
#include "data/formats/data_file.h"

namespace clyde {

Result<Array> readNpz(const Bytes& file, const DataRequest& request);
Result<> writeNpy(const Array& array, const ByteSink& sink);

/// An error's location has only a line. `tabbed` says that the file's name promises tabs.
Result<Array> readTable(std::string_view text, bool tabbed, const DataRequest& request);
Result<> writeTable(const Array& array, char separator, const ByteSink& sink);

/// Tells PNG from JPEG by the contents.
Result<Array> readPicture(std::string_view file, const DataRequest& request);
Result<Array> arrayOfPicture(const Picture& picture, const DataRequest& request);
Result<> writePng(const Array& array, const ByteSink& sink);
/// As those two, for an image, which has its own order and depth of channels.
Result<Array> readPictureAsImage(std::string_view file, const DataRequest& request);
Result<> writeImageAsPng(const Array& array, const PixelLayout& layout, const ByteSink& sink);

} // namespace clyde
