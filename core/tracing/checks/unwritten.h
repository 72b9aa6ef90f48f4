#pragma once

#include "tracing/checks/ledger.h"

namespace clyde {

/// Finds reads of memory that nothing has written. A copy of a struct passes its gaps on instead.
class UnwrittenCheck {
public:
    using Flags = llvm::SmallVector<std::uint8_t, 16>; ///< for each byte, whether it has been written

    /// What a work-group keeps for itself.
    struct Group {
        std::map<std::size_t, Flags> local; ///< by address
        Flags copied;                       ///< of the source of the struct copy that is under way
    };

    /// With `watchesBuffers` off, all buffers count as written.
    UnwrittenCheck(Ledger& ledger, bool watchesBuffers);

    /// For an access inside an allocation. `privateFlags` are those of a private one; null if it came filled.
    void check(const CheckedAccess& access, Group& group, Flags* privateFlags);

private:
    Flags* flagsOf(const CheckedAccess& access, Group& group);
    void copy(const CheckedAccess& access, std::span<std::uint8_t> flags, Flags& copied);
    void report(CheckedAccess access, std::size_t byte);

    Ledger& m_ledger;
    std::vector<Flags> m_buffers; ///< by memory; empty for those with declared contents
};

} // namespace clyde
