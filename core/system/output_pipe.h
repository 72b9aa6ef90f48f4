#pragma once

#include <span>

namespace clyde {

/// Takes over this process's standard output, for good, so that what is printed there can be read.
class OutputPipe {
public:
    /// Throws std::system_error.
    OutputPipe();

    void awaitOutput() const;
    /// Does not wait. Gives the number of bytes.
    std::size_t readInto(std::span<char> room) const;

private:
    int m_pipe = -1;
};

} // namespace clyde
