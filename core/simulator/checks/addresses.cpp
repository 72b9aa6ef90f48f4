#include "simulator/checks/addresses.h"

#include "simulator/machine/stray_access.h"

namespace clyde::sim {

void reportMisaligned(Worker& worker, const MemoryEvent& event)
{
    const auto describe = [&](const NamedObject& object) -> Words {
        return {fmt::format("{} {} bytes at {}, which is misaligned: its byte offset {} is no multiple of {}",
                            whoDoes(worker, event), event.size, object.elementAt(event.offset), event.offset,
                            event.site.alignment),
                "A pointer that is cast to a wider type must be aligned to that type. vloadn and vstoren need only the "
                "alignment of one component."};
    };
    worker.observer().report(occurrenceIn(worker, event, Fault::Kind::Misaligned, event.writes()), describe);
}

void reportForbidden(Worker& worker, const MemoryEvent& event, Access allowed)
{
    const bool isConstant = !worker.memories()[event.allocation].isWritable;
    const auto describe = [&](const NamedObject& object) -> Words {
        const char* state = isConstant ? "constant" : allowed == Access::ReadOnly ? "read-only" : "write-only";
        return {fmt::format("{} {}, but {} is {}", whoDoes(worker, event), object.elementAt(event.offset), object.name,
                            state),
                isConstant ? "A cast does not make constant memory writable."
                           : "The experiment's 'access' is a promise to the driver, which need not notice a breach. "
                             "Change the kernel, or remove that key."};
    };
    worker.observer().report(occurrenceIn(worker, event, Fault::Kind::Access, 0), describe);
}

} // namespace clyde::sim
