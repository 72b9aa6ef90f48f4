#pragma once

#include "simulator/machine/work_item.h"

// All that compiled code can call, besides pure mathematics. Each takes the work-item, the number of a site, the
// payload, and up to three integers.

namespace clyde::sim::request {

// In memory.cpp. An access outside its allocation reads zeros, and writes nothing.

Reply load(WorkItem& item, std::uint32_t site, Payload& payload, Address address);
void store(WorkItem& item, std::uint32_t site, Payload& payload, Address address);
/// The same for the commonest case, a plain scalar of four bytes.
Reply loadWord(WorkItem& item, std::uint32_t site, Payload& payload, Address address);
void storeWord(WorkItem& item, std::uint32_t site, Payload& payload, Address address);
void copy(WorkItem& item, std::uint32_t site, Payload& payload, Address to, Address from, std::uint64_t size);
void fill(WorkItem& item, std::uint32_t site, Payload& byte, Address to, std::uint64_t size);
/// A private variable begins, without a value, or ends.
void declare(WorkItem& item, std::uint32_t site, Payload& payload, Address variable);
void expire(WorkItem& item, std::uint32_t site, Payload& payload, Address variable);
/// Gives an AddressSpace, as one byte.
Reply spaceOf(WorkItem& item, std::uint32_t site, Payload& payload, Address address);

// In atomics.cpp.

/// Gives the old value.
Reply atomic(WorkItem& item, std::uint32_t site, Payload& operand, Address address, std::uint64_t expected);
void fence(WorkItem& item, std::uint32_t site, Payload& payload);

// In meetings.cpp.

void barrier(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t fences);
/// The payload of arithmetic is the operand and the operation's identity, each in 64 bits; `lane` is then the
/// size of a cluster, or 0. Other patterns take the payload of the work-item `lane`.
Reply collective(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t lane);

// In async_copies.cpp.

/// The payload holds the count, the target's and the source's stride, and the event to join. Gives the event.
Reply startCopy(WorkItem& item, std::uint32_t site, Payload& payload, Address to, Address from);
/// A barrier has to follow.
void awaitCopy(WorkItem& item, std::uint32_t site, Payload& payload, Address events, std::uint64_t count);

// In images.cpp. Coordinates and colours have four components of four bytes.

constexpr std::uint64_t noSampler = ~0U;
Reply readImage(WorkItem& item, std::uint32_t site, Payload& coordinates, Address image, std::uint64_t sampler);
/// The payload is the colour, and then the coordinates.
void writeImage(WorkItem& item, std::uint32_t site, Payload& payload, Address image);
/// Gives the width, height, depth, layers, channel type and channel order, as ints.
Reply describeImage(WorkItem& item, std::uint32_t site, Payload& payload, Address image);
/// The site's two or four bytes at byte `x` of row `y`, whatever the format.
Reply readImageBytes(WorkItem& item, std::uint32_t site, Payload& payload, Address image, std::int64_t x,
                     std::int64_t y);
void writeImageBytes(WorkItem& item, std::uint32_t site, Payload& payload, Address image, std::int64_t x,
                     std::int64_t y);

// In printing.cpp.

void addPrinted(WorkItem& item, std::uint32_t site, Payload& argument);
/// Prints the arguments added since the last call. Gives printf's result.
Reply print(WorkItem& item, std::uint32_t site, Payload& payload, Address format);

// In rules.cpp.

/// The work-item has broken the site's rule.
void breakRule(WorkItem& item, std::uint32_t site, Payload& payload);
/// The same for a rule that explains why the access that comes next, at the site `access`, goes astray.
void breakRuleOfAccess(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t access);
/// One of the site's subscripts is out of range. The payload holds them all.
void strayFromArray(WorkItem& item, std::uint32_t site, Payload& indices, Address address, std::uint64_t writes);
void strayFromVector(WorkItem& item, std::uint32_t site, Payload& payload, std::int64_t index, std::uint64_t writes);
/// `use` is a ValueUse.
void useUndefined(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t origin, std::uint64_t use);
/// For a site that must never be reached.
void endItem(WorkItem& item, std::uint32_t site, Payload& payload);
/// An operation has made a NaN or an infinity. The payload holds its result and its operands, as doubles.
void makeNotFinite(WorkItem& item, std::uint32_t site, Payload& values);
/// With Instrumentation::Steps, and for each block with Instrumentation::Costs.
void probe(WorkItem& item, std::uint32_t site, Payload& payload, std::uint64_t number, Address variable);

} // namespace clyde::sim::request
