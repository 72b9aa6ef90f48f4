#pragma once

#include "trace/group_trace.h"

#include <memory>

namespace clyde {

using TracePointer = std::shared_ptr<const GroupTrace>;

/// Where a value came from.
struct Provenance {
    enum class Source {
        Write,    ///< a work-item wrote it
        Declared, ///< no launch did: it is the buffer's declared contents, or a constant of the program
        Unwritten ///< local memory or an uninitialised buffer that nothing had written, or no memory at all
    };

    Source source = Source::Write;
    std::string target;      ///< "y[5]"
    std::string value;       ///< empty where it is uninitialised
    SourceLocation location; ///< the line that wrote it, or the buffer's declaration
    std::string laterName;   ///< the buffer's name where it was asked about, if a swap came between

    // The rest is for a Write.
    TracePointer trace;
    std::uint32_t write = 0; ///< index into GroupTrace::accesses
    /// That work-item's reads which fed the value, newest first, likewise. Each can be followed further back.
    std::vector<std::uint32_t> reads;

    /// The writer, before the line that wrote.
    Cursor cursor() const { return {trace->accesses[write].item, trace->accesses[write].stop}; }
};

/// "y[5] = 3.5 was written by work-item 5 of kernel 'saxpy' (step 1) at saxpy.cl:8"
std::string describeProvenance(const Provenance& provenance, const Plan& plan);

/// "kernel 'blur' (step 2, iteration 3)"
std::string describeLaunch(const TracedLaunch& launch, const Plan& plan);

/// "y[5] depends on sum, which is uninitialised where line 7 reads it", for a written value that does.
std::optional<Error> findUnsetSource(const Provenance& provenance, const Plan& plan);

/// The group's last write, before `time`, to any of these bytes of a region.
std::optional<std::uint32_t> findLastWrite(const GroupTrace& trace, std::uint32_t region, std::int64_t offset,
                                           std::uint64_t size, std::uint32_t time);

/// Its target and value are the part of the write that falls within these bytes of the region.
Provenance provenanceOfWrite(const TracePointer& trace, std::uint32_t write, std::int64_t offset = 0,
                             std::uint64_t size = INT64_MAX);

/// Where a read got its value, if the trace alone can tell. Otherwise it came from before the group ran.
std::optional<Provenance> provenanceWithinGroup(const TracePointer& trace, std::uint32_t read);

} // namespace clyde
