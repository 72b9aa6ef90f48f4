#include "simulator/checks/access_history.h"

#include "base/checked.h"
#include "simulator/machine/worker.h"

namespace clyde::sim {

AccessHistory::AccessHistory(std::uint64_t size, const MemoryUse& use, bool isLocal)
    : cellShift(std::countr_zero(use.grain)), isLocal(isLocal), isKept(true)
{
    const auto makeRow = [&] {
        return reinterpret_cast<Mark*>(
            storage.emplace_back(allocateZeros(divideUp(size, use.grain) * sizeof(Mark))).data());
    };
    const std::array isMade{use.mayWrite, use.mayUpdateAtomically, use.mayRead};
    for (std::size_t kind = 0; kind < shelves.size(); ++kind)
        if (isMade[kind])
            shelves[kind] = {makeRow(), makeRow()};
}

} // namespace clyde::sim
