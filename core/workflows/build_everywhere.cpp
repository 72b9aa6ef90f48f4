#include "workflows/build_everywhere.h"

#include "device/device_choice.h"

namespace clyde {

std::vector<Report> buildEverywhere(Session& session, const Request& request)
{
    std::vector<DeviceInfo> devices = realDevicesIn(devicesFor(session, request));
    if (!hostOf(request.device).empty())
        std::ranges::copy(realDevicesIn(session.devices()), std::back_inserter(devices));
    std::vector<Report> reports;
    Request onDevice = request;
    for (std::size_t i = 0; i == 0 || (i < devices.size() && reports.back().device && !session.control().stopRequested);
         ++i) {
        onDevice.device = devices.empty() ? "" : devices[i].id;
        reports.push_back(buildProgram(session, onDevice));
    }
    return reports;
}

std::string_view verdictOf(const Report& report)
{
    return report.status == Status::Ok            ? "accepts"
           : report.status == Status::BuildFailed ? "rejects"
                                                  : nameOf(report.status);
}

std::string reasonOf(const Report& report)
{
    const auto worst = std::ranges::min_element(
        report.diagnostics, {}, [](const Diagnostic& d) { return d.isNoise ? Severity::Note : d.severity; });
    if (worst == report.diagnostics.end() || worst->isNoise || worst->severity == Severity::Note)
        return {};
    const SourceLocation& at = worst->location;
    return fmt::format("{}{}{}", at.line > 0 ? fmt::format("{}:{}: ", fileNameOf(at.file), at.line) : "",
                       worst->severity == Severity::Warning ? "warning: " : "", worst->message);
}

} // namespace clyde
