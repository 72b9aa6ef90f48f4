#pragma once

#include "base/hash.h"
#include "data/element_type.h"
#include "protocol/observation.h"

#include <string_view>

namespace clyde::sim {

/// A place as clang's debug information gives it. It refers to the program, and lasts as long.
struct CodePlace {
    std::string_view file;
    std::uint32_t unit = 0; ///< among the sources that were compiled apart
    int line = 0;
    int column = 0; ///< in bytes
};

/// The name under which clang reads a program's own text.
constexpr std::string_view mainFileName = "input.cl";

/// The bits of a float's NaN that hold the number of the site which made it, where numbers are watched.
constexpr std::uint32_t siteBitsOfNan = (1U << 22) - 1;

/// What an atomic or a collective function makes of its operands.
enum class Operation : std::uint8_t {
    None,
    Load,
    Store,
    Exchange,
    CompareExchange,
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
};

/// Whose operands a collective function combines, or takes.
enum class Pattern : std::uint8_t { Reduce, InclusiveScan, ExclusiveScan, Shuffle, Broadcast, First };

enum class MemoryScope : std::uint8_t { SubGroup, WorkGroup, Device };

/// Who has to wait at a site before anybody goes on.
enum class Meeting : std::uint8_t { None, ActiveLanes, SubGroup, WorkGroup };

/// A rule of the language, with the words for a work-item that breaks it.
struct Rule {
    Fault::Kind kind = Fault::Kind::Undefined;
    std::string deed; ///< what follows the work-item's name: "divides an integer by zero"
    std::string help;
    std::string object; ///< the variable, if it is about one

    /// Tells it from the other rules of its kind.
    std::uint64_t identity() const { return hash64(object.empty() ? deed : object); }
};

constexpr const char* unsetVariableAdvice =
    "A variable has no value until it is given one, on every path that leads here.";

inline std::string describeUnsetRead(std::string_view what, bool isInPart)
{
    return fmt::format("reads {}{}, which is uninitialised", isInPart ? "a part of " : "", what);
}

/// One thing in the source that compiled code asks the machine to do, with what can be told of it before it runs.
struct Site {
    static constexpr std::uint32_t allLanes = ~0U;

    std::uint32_t number = 0;
    std::uint32_t size = 0; ///< of the value that it moves
    std::uint32_t alignment = 1;
    std::uint32_t laneSize = 0;
    std::uint32_t laneCount = 0;
    /// The components of a vector that it really reads: for `v.x`, clang loads all of `v`.
    std::uint32_t lanes = allLanes;
    bool isVolatile = false;
    bool isAtomic = false;

    Operation operation = Operation::None;
    Scalar scalar = Scalar::UInt;
    bool acquires = false;
    bool releases = false;
    MemoryScope scope = MemoryScope::Device;
    bool spinsForLock = false; ///< an atomic that a loop repeats until it has stored one fixed value
    bool addsFloats = false;   ///< an atomic that does, by itself or in a loop
    bool storesSum = false;
    Meeting meeting = Meeting::None;
    Pattern pattern = Pattern::Reduce;
    bool hasFloatCoordinates = false;
    std::uint8_t operandCount = 0; ///< of an operation that may make a NaN

    CodePlace place;
    std::string function;                  ///< the built-in one that it calls
    std::vector<std::uint64_t> subscripts; ///< the extents of the arrays that it indexes, outermost first
    bool namesVariable = false;            ///< as opposed to going through a pointer
    std::vector<bool> neededBytes;         ///< of a struct that it copies: those that are no padding
    Rule rule;

    bool hasLane(std::uint32_t lane) const { return lanes == allLanes || (lanes >> lane & 1) != 0; }
    /// Equal for the sites of one line of source, in any kernel.
    auto line() const { return std::tuple(place.file, place.unit, place.line); }
};

} // namespace clyde::sim
