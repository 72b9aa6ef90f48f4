#pragma once

#include "data/array.h"
#include "data/pixel_layout.h"

#include <optional>
#include <string>

namespace clyde {

/// What the experiment declares about the contents of a file.
struct DataRequest {
    ElementType type;
    std::optional<Shape> shape;        ///< taken from the file if absent
    std::optional<PixelLayout> pixels; ///< of an image, for a picture's colours
    std::string name;                  ///< of the buffer, which chooses among the arrays of an archive
};

/// Whether readDataFile() knows this extension.
bool isDataFile(const std::string& path);

/// Reads .npy, .npz, .csv, .tsv, .txt, .png, .jpg or raw .bin, by extension, converting to the declared type.
/// An error in a text file carries that file's line.
Result<Array> readDataFile(const std::string& path, const DataRequest& request);

/// Writes .npy, .csv, .tsv, .txt, .png or raw .bin, by extension, atomically.
Result<> writeDataFile(const std::string& path, const Array& array, const std::optional<PixelLayout>& pixels = {});

/// The bytes of a .npy file. The array may share them.
Result<Array> readNpy(const Bytes& file, const DataRequest& request);
/// Those for an array, in memory that another process can map.
Result<Bytes> sharedNpyOf(const Array& array);

} // namespace clyde
