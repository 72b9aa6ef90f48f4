#pragma once

// The checks that need no memory of what happened before.

#include "tracing/checks/ledger.h"

namespace clyde {

/// Whether the access lies inside an allocation, so that the simulator carries it out.
bool checkBounds(const CheckedAccess& access, Ledger& ledger);
void checkAlignment(const CheckedAccess& access, Ledger& ledger);
/// Against the `access` that the experiment gives a buffer.
void checkPermission(const CheckedAccess& access, Ledger& ledger);
/// For a call whose site has `needsPixelInside`.
void checkPixel(const Site& site, const oclgrind::WorkItem& item, Actor actor, Ledger& ledger);

} // namespace clyde
