#pragma once

#include "data/array.h"

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace clyde {

/// Columns that are read together: one, or all of an element that has one scalar type and no padding.
struct Lane {
    ColumnRange columns;
    std::uint64_t offset = 0;
    Scalar scalar = Scalar::Float;
};

/// The lanes that cover `columns`, or all of them. With `joined` false, each has one column.
std::vector<Lane> lanesOf(const ElementType& type, std::optional<ColumnRange> columns, bool joined = true);

/// Values side by side, in the type that withNativeType() gives for `scalar`.
struct Scalars {
    Scalar scalar = Scalar::Float;
    const std::byte* data = nullptr;
    std::size_t count = 0;
};

void toDoubles(const Scalars& values, std::vector<double>& doubles);

/// Presents a block of an array's elements as plain runs of scalars. It copies only what is not one already.
class BlockReader {
public:
    explicit BlockReader(const Array& array) : m_array(array) {}

    void load(std::uint64_t first, std::uint64_t count);
    std::span<const std::byte> bytes() const { return m_bytes; }
    /// Valid until the next call.
    Scalars scalars(const Lane& lane);

private:
    const Array& m_array;
    std::span<const std::byte> m_bytes;
    std::vector<std::byte> m_made;
    std::vector<std::byte> m_gathered;
};

/// Elements in a block that stays in the cache, and in a task that is worth a thread.
std::uint64_t blockSizeOf(const ElementType& type);
std::uint64_t taskSizeOf(const ElementType& type);

/// How much of an array a reduction reads. A quick look at large data reads an even sample of it.
struct Effort {
    std::uint64_t elements = UINT64_MAX;
    std::stop_token stop; ///< once it is set, the result means nothing
};

/// Shows `visit` every scalar of `lanes` in elements [first, first + count), on this thread.
void scanScalars(const Array& array, std::span<const Lane> lanes, std::uint64_t first, std::uint64_t count,
                 const std::function<void(const Scalars&)>& visit);

/// Calls `work(first, count)` on all cores for stretches that make up the array, or as much of it as `effort` allows.
void forEachStretch(const Array& array, const Effort& effort,
                    const std::function<void(std::uint64_t first, std::uint64_t count)>& work);

} // namespace clyde
