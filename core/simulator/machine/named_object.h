#pragma once

#include "data/array.h"

namespace clyde::sim {

/// A buffer, image or variable, as the kernel's author knows it.
struct NamedObject {
    std::string name; ///< empty if nothing is known
    std::uint64_t elementSize = 1;
    Shape shape; ///< empty for a scalar
    bool isImage = false;
    std::string note; ///< how the kernel's view of a buffer differs from the experiment's, in sentences

    /// "out[100]", "tile[3][7]", "sum"
    std::string elementAt(std::int64_t offset) const;
    /// "100 elements", "16 x 17 elements"
    std::string extent() const;
};

} // namespace clyde::sim
