#pragma once

#include "tracing/checks/checked_access.h"

namespace clyde {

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

NamedObject nameObject(const CheckedAccess& access, const Observer& observer);

/// "work-item 100", "work-item (3, 7)", "the async copy of work-group 2"
std::string nameActor(const Actor& actor, const Observer& observer);
/// "work-group (1, 0)"
std::string nameGroup(std::uint32_t group, const Observer& observer);

} // namespace clyde
