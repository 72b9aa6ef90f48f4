#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"

namespace clyde {

int buildCommand(const Options& options)
{
    if (options.allDevices)
        return buildOnAllDevicesCommand(options);
    if (options.emitted)
        return emitCommand(options);
    Session session;
    const Report report = buildProgram(session, withExperimentBeside(options.request));
    CommandOutput output;
    if (report.build && options.verbose)
        output.text = report.build->log;
    if (report.program) {
        output.text += fmt::format("Built {} for {} in {}{}\n", formatCount(report.program->kernels.size(), "kernel"),
                                   report.device->name, formatDuration(double(report.build->timeNs)),
                                   report.build->cached ? " (cached)" : "");
        output.json["kernels"] = JsonValue::array();
        for (const KernelInfo& kernel : report.program->kernels) {
            output.text += fmt::format("  {}\n", kernel.name);
            output.json["kernels"].push_back({{"name", kernel.name}});
        }
    }
    return finish(options, report, output);
}

} // namespace clyde
