#pragma once

#include "draft/draft.h"
#include "draft/model.h"

namespace clyde::drafting {

/// With room for all that its indices seem to need.
KernelDraft untriedDraft(const KernelInfo& kernel, const BuiltProgram& program);

struct TriedDraft {
    KernelDraft draft;
    Diagnostics assumptions;
    Diagnostics doubts;
};

/// Starts from the buffers that the sizes suggest, and gives way only where that cures a fault. Each time that it
/// does becomes an assumption, on the line of the fault.
TriedDraft tryDrafts(const KernelInfo& kernel, const BuiltProgram& program,
                     const std::function<DraftOutcome(const KernelDraft&)>& trial);

} // namespace clyde::drafting
