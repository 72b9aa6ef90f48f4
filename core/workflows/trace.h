#pragma once

#include "trace/provenance.h"
#include "workflows/run.h"

namespace clyde {

/// Launch `number`, from 0, as traces see it. Where its step leaves the local size to the driver, this chooses one.
Result<TracedLaunch> tracedLaunch(const Plan& plan, std::uint64_t number);

/// The number of the first launch of a step, an index into Plan::steps, with this `iteration`.
Result<std::uint64_t> findLaunch(const Plan& plan, std::size_t step, std::uint64_t iteration);

/// As above, for a step as users name it: by its number from 1, or by its kernel.
Result<std::uint64_t> findNamedLaunch(const Plan& plan, std::string_view step, std::uint64_t iteration);

struct ItemQuery {
    Id3 item{};                          ///< a global id
    std::optional<std::uint64_t> launch; ///< its number; if absent, the next two choose
    std::string step;                    ///< a number from 1 or a kernel's name; empty for the first that has the item
    std::uint64_t iteration = 0;
};

struct ElementQuery {
    std::string buffer;
    std::uint64_t index = 0;               ///< flat
    std::optional<std::size_t> column;     ///< index into columnsOf(); the whole element if absent
    std::optional<std::uint64_t> launches; ///< asks about the value after this many launches; all if absent
};

/// The number of the launch that a query means. Fails unless that launch has the work-item.
Result<std::uint64_t> findLaunchOfItem(const Plan& plan, const ItemQuery& query);

/// The index of a buffer or image in Plan::buffers.
Result<std::size_t> findTracedBuffer(const Plan& plan, std::string_view name);

/// Reads "y[5]", "image[3, 7]" or "points[2].x".
Result<ElementQuery> readElementQuery(const Plan& plan, std::string_view text);

/// Asks about the value that launch `number` left, taking the buffer's name as it stood during that launch.
ElementQuery asLeftByLaunch(const Plan& plan, ElementQuery query, std::uint64_t number);

/// The report's diagnostics include notes on what the trace cost, and warnings where it was cut short or differs from
/// the device's own result. Its status is Ok if there is an answer.
struct TraceReport {
    Report report;
    TracePointer trace;                   ///< absent for a value that no work-item wrote
    Cursor cursor;                        ///< the first stop of the work-item asked for, or the write
    std::optional<Provenance> provenance; ///< for the last two calls below
};

/// As prepareExperiment(), with launches numbered as traces number them.
Report prepareForTrace(Session& session, const Request& request);

/// Records the work-group of one work-item. Earlier launches run on the request's device.
TraceReport traceItem(Session& session, const Request& request, const ItemQuery& query);

/// Finds the last write to an element, and records the group that made it.
TraceReport traceElement(Session& session, const Request& request, const ElementQuery& query);

/// Follows a read, an index into GroupTrace::accesses, one write back. `request` is the one that gave `trace`.
TraceReport traceRead(Session& session, const Request& request, const TracePointer& trace, std::uint32_t read);

} // namespace clyde
