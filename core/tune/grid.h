#pragma once

#include <cstdint>
#include <vector>

namespace clyde {

/// A configuration, by its number in a Grid.
using ConfigIndex = std::uint64_t;

/// Numbers every way to pick one choice on each axis. The last axis varies fastest.
class Grid {
public:
    Grid() = default;
    /// The product of `extents` fits in 64 bits.
    explicit Grid(std::vector<std::uint64_t> extents) : m_extents(std::move(extents)), m_strides(m_extents.size())
    {
        for (std::size_t axis = m_extents.size(); axis-- > 0; m_size *= m_extents[axis])
            m_strides[axis] = m_size;
    }

    std::uint64_t size() const { return m_size; }
    std::size_t axisCount() const { return m_extents.size(); }
    std::uint64_t extent(std::size_t axis) const { return m_extents[axis]; }
    std::size_t choice(ConfigIndex index, std::size_t axis) const { return index / m_strides[axis] % m_extents[axis]; }
    ConfigIndex withChoice(ConfigIndex index, std::size_t axis, std::size_t wanted) const
    {
        return index + (wanted - choice(index, axis)) * m_strides[axis];
    }

private:
    std::vector<std::uint64_t> m_extents;
    std::vector<std::uint64_t> m_strides;
    std::uint64_t m_size = 1;
};

} // namespace clyde
