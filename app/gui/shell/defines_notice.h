#pragma once

#include "workspace/experiment_job.h"

namespace clyde {

class NoticeBar;
class WorkbenchContext;

/// Offers in `banner` a form for the defines that a failed build lacked, or that its draft was given. False if there
/// are none.
bool offerDefinesForm(const JobAnswer& answer, WorkbenchContext& context, NoticeBar& banner);

} // namespace clyde
