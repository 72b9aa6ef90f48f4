#pragma once

#include "base/number.h"

#include <cmath>
#include <limits>

namespace clyde {

/// The least and greatest of some finite numbers.
struct ValueRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    std::string lowText;
    std::string highText;

    void add(const Number& number, const std::string& text)
    {
        const double value = number.toDouble();
        if (std::isfinite(value) && value < low) {
            low = value;
            lowText = text;
        }
        if (std::isfinite(value) && value > high) {
            high = value;
            highText = text;
        }
    }

    /// "1 (dark) to 8 (bright)"; empty if there was no number.
    std::string describe() const
    {
        return low > high ? "" : low == high ? "all " + lowText : lowText + " (dark) to " + highText + " (bright)";
    }
};

} // namespace clyde
