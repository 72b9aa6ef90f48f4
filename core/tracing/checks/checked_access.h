#pragma once

#include "tracing/checks/sites.h"
#include "tracing/observer.h"

namespace clyde {

/// Who does something: a work-item, or a work-group as a whole in an async copy.
struct Actor {
    static constexpr std::uint16_t wholeGroup = 0xffff;

    std::uint32_t group = 0; ///< both count with x fastest
    std::uint16_t item = 0;  ///< within the group

    // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 in "a <=> b < 0"
    auto operator<=>(const Actor&) const = default;
};

struct CheckedAccess {
    const oclgrind::Memory& memory;
    const Site& site;
    const oclgrind::WorkItem* item; ///< null in an async copy
    Actor actor;
    std::size_t address = 0;
    std::size_t size = 0;
    bool reads = false;
    bool writes = false;
    bool isAtomic = false;
    const std::uint8_t* stored = nullptr; ///< for a plain write

    unsigned space = oclgrind::AddrSpacePrivate; ///< constant memory counts as global
    std::size_t base = 0;                        ///< of the allocation that it is in or near
    const BoundBuffer* buffer = nullptr;
    const llvm::Value* privateVariable = nullptr; ///< what was allocated at `base`, where that is known

    std::int64_t offset() const { return std::int64_t(address - base); }
    const char* verb() const { return isAtomic ? "atomically updates" : writes ? "writes" : "reads"; }
};

} // namespace clyde
