#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "device/device_choice.h"

namespace clyde {
namespace {

JsonValue deviceToJson(const DeviceInfo& device, std::size_t index, bool isDefault)
{
    JsonValue properties = JsonValue::object();
    for (const DeviceProperty& property : device.properties)
        if (property.group != "Extensions")
            properties[property.query] = property.value;
    return {{"index", index},
            {"id", fmt::format("{}:{}", device.platformIndex, device.deviceIndex)},
            {"name", device.name},
            {"host", hostOf(device.id).empty() ? JsonValue() : JsonValue(hostOf(device.id))},
            {"type", nameOf(device.type)},
            {"default", isDefault},
            {"platform", device.platform},
            {"vendor", device.vendor},
            {"driver_version", device.driverVersion},
            {"driver_library", device.driverLibrary},
            {"compute_units", device.computeUnits},
            {"max_work_group_size", device.maxWorkGroupSize},
            {"max_work_item_sizes", device.maxWorkItemSizes},
            {"global_mem_size", device.globalMemSize},
            {"local_mem_size", device.localMemSize},
            {"max_mem_alloc_size", device.maxAllocSize},
            {"extensions", device.extensions},
            {"properties", std::move(properties)}};
}

std::string deviceToText(const DeviceInfo& device, std::size_t index, bool isDefault, bool verbose)
{
    std::string text = fmt::format("  {}  {}{}\n     {}:{}, {}, OpenCL {}.{}, {}, {}\n", index, device.name,
                                   isDefault ? "  (default)" : "", device.platformIndex, device.deviceIndex,
                                   nameOf(device.type), device.version / 100, device.version / 10 % 10,
                                   formatCount(device.computeUnits, "compute unit"), formatBytes(device.globalMemSize));
    if (verbose)
        for (const DeviceProperty& property : device.properties)
            text += fmt::format("     {:<44} {}\n", property.label, property.value);
    return text;
}

/// Indices count within one machine, as `--device` takes them.
void addList(CommandOutput& output, const char* key, const DeviceList& list, const std::string& selector, bool verbose)
{
    const std::string preferred = chooseDevice(list, selector).value_or(DeviceInfo()).id;
    output.json[key] = JsonValue::array();
    for (std::size_t index = 0; index < list.devices.size(); ++index) {
        const DeviceInfo& device = list.devices[index];
        if (device.deviceIndex == 0)
            output.text += fmt::format("{} (driver {})\n", device.platform, device.driverVersion);
        output.text += deviceToText(device, index, device.id == preferred, verbose);
        output.json[key].push_back(deviceToJson(device, index, device.id == preferred));
    }
}

int listDevices(const Options& options)
{
    Session session;
    const std::string& host = options.request.host;
    const DeviceList& list = session.devicesOf(host);
    Report report;
    for (const Error& problem : list.problems) {
        report.diagnostics.push_back(toDiagnostic(problem, Origin::Run));
        report.diagnostics.back().severity = Severity::Warning;
    }
    if (const Result<DeviceInfo> chosen = chooseDevice(list, options.request.device);
        !chosen && realDevicesIn(list).empty()) {
        report.status = Status::Invalid;
        report.diagnostics.front().severity = Severity::Error;
    } else if (!chosen) {
        refuse(report, chosen.error());
    }

    CommandOutput output;
    const bool listsBoth = !host.empty() && !list.devices.empty();
    if (listsBoth)
        output.text = fmt::format("With --host {}:\n", host);
    addList(output, "devices", list, options.request.device, options.verbose);
    if (listsBoth) {
        output.text += "\nOn this machine:\n";
        addList(output, "local_devices", session.devices(), "", options.verbose);
    }
    return finish(options, report, output);
}

} // namespace

Action devicesCommand(Syntax& syntax, Options& options)
{
    syntax.flag("-v,--verbose", "Show every property and limit", options.verbose);
    addHostOption(syntax, options);
    syntax.text("--device", "DEVICE", "Mark the device that this chooses as the default", options.request.device);
    syntax.seconds("--timeout", "Taken as by other commands; the search has limits of its own", [](double) {});
    return [&options] { return listDevices(options); };
}

} // namespace clyde
