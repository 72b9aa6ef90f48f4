#pragma once

#include "device/kernel_info.h"
#include "plan/plan.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

using Id3 = std::array<std::uint64_t, 3>; ///< x first

constexpr std::uint32_t noIndex = UINT32_MAX;

/// What a trace may hold. An event is a line, a read or a write; long lines and large copies count as several.
constexpr std::uint64_t mostEventsOfItem = 1'000'000;
constexpr std::uint64_t mostEventsOfGroup = 4'000'000;

/// One launch of a run, with the local size that its traces use.
struct TracedLaunch {
    std::uint64_t number = 0; ///< among all launches of the run, from 0
    std::size_t step = 0;     ///< index into Plan::steps
    std::uint64_t iteration = 0;
    std::string kernel;
    std::size_t dimensions = 1;
    Id3 global{1, 1, 1};
    Id3 local{1, 1, 1};
    Id3 offset{};

    Id3 groupCounts() const;
    /// `local`, but for the last groups of an uneven launch.
    Id3 sizeOfGroup(const Id3& group) const;
    /// `item` counts within the group, with x fastest.
    Id3 globalIdOf(const Id3& group, std::uint32_t item) const;
    bool contains(const Id3& globalId) const;
    Id3 groupOf(const Id3& globalId) const;
    /// "5" or "(5, 3)"
    std::string describe(const Id3& id) const;
};

std::uint64_t volumeOf(const Id3& sizes);
/// Positions count with x fastest.
std::uint64_t positionIn(const Id3& sizes, const Id3& id);
Id3 idAt(const Id3& sizes, std::uint64_t position);

/// A function's body, or a block inside it.
struct CodeScope {
    std::string function;
    std::uint32_t parent = noIndex;
};

struct Place {
    SourceLocation location; ///< a whole line
    std::uint32_t scope = 0;
};

/// A declaration in the source. A pointer's type is a ulong whose name has the form "global float*".
struct Variable {
    std::string name;
    ElementType type;
    Shape extents; ///< of an array
    int line = 0;
    std::uint32_t scope = 0;
    std::uint32_t region = noIndex; ///< where it lives, if in local memory
};

/// A buffer, an image, or an array in local or constant memory.
struct Region {
    std::string name;
    AddressSpace space = AddressSpace::Global;
    ElementType type;
    Shape shape;                       ///< empty for a lone scalar or struct
    std::uint64_t address = 0;         ///< in the simulator
    std::optional<std::size_t> buffer; ///< index into Plan::buffers, as the names stood at this launch
    bool isImage = false;

    std::uint64_t count() const;
    /// The element that holds a byte; negative before the start.
    std::int64_t elementAt(std::int64_t offset) const;
};

/// A condition in the source, and the ways out of it.
struct Condition {
    SourceLocation location;
    std::vector<std::string> arms; ///< "true" and "false", or "case 3" and "default"
};

/// A work-item is about to run a line.
struct Stop {
    std::uint64_t moment = 0; ///< equal for work-items in the same calls and the same passes of every loop
    std::uint32_t place = 0;
    std::uint32_t frame = 0;
    std::uint32_t time = 0;          ///< how many of GroupTrace::accesses came before
    std::uint32_t privateWrites = 0; ///< how many of the work-item's came before
    std::uint32_t interval = 0;      ///< barriers passed
    bool resumes = false;            ///< goes on with a line that a call or a barrier interrupted
};

/// One call of a function.
struct Frame {
    std::uint32_t callStop = noIndex; ///< absent for the kernel
    std::uint32_t depth = 0;
    std::uint32_t privateWrites = 0; ///< how many came before the call
};

/// A variable got its private memory.
struct Declaration {
    std::uint64_t address = 0;
    std::uint32_t variable = 0;
    std::uint32_t frame = 0;
    std::uint32_t firstStop = 0; ///< the first at which it is in scope
};

struct PrivateWrite {
    std::uint64_t address = 0;
    std::uint32_t size = 0;
    std::uint32_t data = 0; ///< offset into GroupTrace::data
};

struct ItemTrace {
    std::vector<Stop> stops; ///< never empty
    std::vector<Frame> frames;
    std::vector<Declaration> declarations;
    std::vector<PrivateWrite> privateWrites;
    bool isCut = false; ///< halted at a limit
};

/// The reads that fed a value: none, one, or those of two other flows.
using Flow = std::uint32_t;
constexpr Flow noFlow = 0;
constexpr Flow firstReadFlow = 1U << 31; ///< plus an index into GroupTrace::accesses; below it, 1 + one into `joins`

struct FlowJoin {
    Flow one = noFlow;
    Flow other = noFlow;
};

/// A read of private or local memory that nothing had written.
struct UnsetRead {
    std::string name;
    SourceLocation location;
};

/// A read or write of global, constant or local memory.
struct MemoryAccess {
    enum class Kind : std::uint8_t { Read, Write, Atomic };

    std::int64_t offset = 0;        ///< bytes from the start of the region
    std::uint64_t request = 0;      ///< equal for accesses that work-items in lock step make together
    std::uint32_t region = noIndex; ///< absent for a null or wild pointer
    std::uint32_t size = 0;
    std::uint32_t data = 0; ///< offset into GroupTrace::data; an atomic has its old value, then its new one
    std::uint32_t item = 0;
    std::uint32_t stop = 0;
    Flow flow = noFlow;                ///< into what it writes; if no read fed that, into the branches before it
    std::uint32_t unsetRead = noIndex; ///< one that fed it, also by way of other work-items
    Kind kind = Kind::Read;
    bool isValid = true; ///< one that is out of bounds has no data
    bool isCopy = false; ///< part of an asynchronous copy, put down to the first work-item's wait for it

    bool reads() const { return kind != Kind::Write; }
    bool writes() const { return kind != Kind::Read; }
    bool overlaps(std::int64_t first, std::uint64_t bytes) const
    {
        return offset < first + static_cast<std::int64_t>(bytes) && first < offset + size;
    }
};

struct Decision {
    std::uint64_t moment = 0;
    std::uint32_t condition = 0;
    std::uint32_t arm = 0;
    std::uint32_t item = 0;
    std::uint32_t stop = 0;
};

/// A point in one work-item's history.
struct Cursor {
    std::uint32_t item = 0; ///< index into GroupTrace::items
    std::uint32_t stop = 0;

    bool operator==(const Cursor&) const = default;
};

/// All that one work-group did in one launch. Its work-items ran one after another, from barrier to barrier.
struct GroupTrace {
    TracedLaunch launch;
    Id3 group{};
    std::uint64_t groupsRunBefore = 0; ///< because this one depends on them
    std::vector<CodeScope> scopes;
    std::vector<Place> places;
    std::vector<Variable> variables;
    std::vector<Region> regions;
    std::vector<Condition> conditions;
    std::vector<ItemTrace> items;       ///< by local id, x fastest
    std::vector<MemoryAccess> accesses; ///< in order of time
    std::vector<Decision> decisions;
    std::vector<std::uint32_t> intervalStarts; ///< the time at the start, and after each barrier
    std::vector<std::byte> data;
    std::vector<FlowJoin> joins;
    std::vector<UnsetRead> unsetReads;

    Id3 size() const { return launch.sizeOfGroup(group); }
    Id3 globalIdOf(std::uint32_t item) const { return launch.globalIdOf(group, item); }
    Id3 localIdOf(std::uint32_t item) const { return idAt(size(), item); }
    /// Nothing for a work-item of another group.
    std::optional<std::uint32_t> itemOf(const Id3& globalId) const;
    const Stop& stopAt(Cursor cursor) const { return items[cursor.item].stops[cursor.stop]; }
    const SourceLocation& locationAt(Cursor cursor) const { return places[stopAt(cursor).place].location; }
    const SourceLocation& locationOf(const MemoryAccess& access) const
    {
        return locationAt({access.item, access.stop});
    }
    bool isCut() const;
};

} // namespace clyde
