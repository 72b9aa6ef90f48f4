#include "bench/agreement.h"

#include "plan/apply_check.h"
#include "workflows/findings.h"
#include "workflows/original_outputs.h"

namespace clyde {

void compareOutputs(Session& session, Contender& contender, Contender& baseline, Timeout timeout)
{
    using Outputs = BenchEntry::Outputs;
    Report& report = contender.report();
    BenchEntry& entry = contender.entry();
    const Report& original = baseline.report();
    // Variants and devices share one list of buffers.
    for (const CheckPlan& check :
         OriginalOutputs(baseline.entry().label, *original.plan, *original.run).checksFor(*report.plan)) {
        const BufferResult& own = report.run->buffers[check.buffer];
        const CheckResult result = applyCheck(check, *own.after, own.changed, &std::get<Array>(check.expected));
        if (result.passed) {
            entry.outputs = std::max(entry.outputs, Outputs::Agree);
            continue;
        }
        const auto isIntermediateIn = [&](const Report& one) {
            return one.status == Status::Ok && isIntermediate(session, *one.device, *one.plan, check.buffer, timeout);
        };
        if (isIntermediateIn(original) || isIntermediateIn(report))
            continue;
        report.diagnostics.push_back(describeFailedCheck(*report.plan, check, result));
        entry.outputs = Outputs::Differ;
        report.status = entry.status = entry.status == Status::Ok ? Status::CheckFailed : entry.status;
    }
}

} // namespace clyde
