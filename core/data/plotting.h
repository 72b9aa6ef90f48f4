#pragma once

// Reduces arrays of any size to what a plot has pixels for.

#include "data/scan.h"

#include <cstdint>
#include <vector>

namespace clyde {

/// Neighbouring elements of one column.
struct EnvelopePoint {
    double index = 0; ///< their middle
    double low = 0;   ///< over finite values; NaN if there is none, and likewise `high`
    double high = 0;
    bool notFinite = false; ///< one is NaN or infinite
};

/// Elements [first, first + count) as at most `points` points.
std::vector<EnvelopePoint> computeEnvelope(const Array& array, std::size_t column, std::uint64_t first,
                                           std::uint64_t count, std::size_t points, const Effort& effort = {});

/// A column along one side of a grid.
struct GridAxis {
    std::size_t column = 0;
    double low = 0;
    double high = 1;
    std::size_t cells = 1;
};

/// For each cell, row by row from the lowest y, whether an element lies in it.
std::vector<std::uint8_t> markPoints(const Array& array, const GridAxis& x, const GridAxis& y,
                                     const Effort& effort = {});

} // namespace clyde
