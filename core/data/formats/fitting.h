#pragma once

// Fits what a file holds to what the experiment declares.

#include "data/formats/data_file.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace clyde {

/// "[512, 512]"
std::string describeShape(const Shape& shape);

/// The shape of the array made from a file of `found` elements. A declared shape may join or split axes, but not
/// exchange them.
Result<Shape> fitElements(const Shape& found, const DataRequest& request);
/// As above, for a file of plain numbers, whose last axis may be the components of a vector or struct.
Result<Shape> fitScalars(Shape found, const DataRequest& request);

/// For each column of `type`, its place among a file's named columns: by name, or else by position.
Result<std::vector<std::size_t>> matchColumns(std::span<const std::string> names, const ElementType& type);

/// Zeroed memory that, if it is large, reaches the runner without a copy.
Result<Bytes> allocateContents(std::uint64_t size);
Result<Array> allocateArray(const ElementType& type, const Shape& shape);

/// forEachChunk() for work that may fail. Gives the error of the earliest chunk.
Result<> tryEachChunk(std::uint64_t total, std::uint64_t chunkSize,
                      const std::function<Result<>(std::uint64_t first, std::uint64_t count)>& work);

} // namespace clyde
