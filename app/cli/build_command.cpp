#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "device/device_choice.h"

namespace clyde {
namespace {

struct BuildWish {
    bool allDevices = false;
    std::optional<Product> emitted;
};

Result<Product> productNamed(const std::string& name)
{
    static const std::map<std::string, Product> products{{"preprocessed", Product::Preprocessed},
                                                         {"ir", Product::Ir},
                                                         {"asm", Product::Assembly},
                                                         {"binary", Product::Binary}};
    if (!products.contains(name))
        return fail("'{}' is not binary, ir, asm or preprocessed", name);
    return products.at(name);
}

int buildOnce(const Options& options)
{
    Session session;
    const Report report = buildProgram(session, withExperimentBeside(options.request));
    CommandOutput output;
    if (report.build && options.verbose)
        output.text = report.build->log;
    if (report.program) {
        output.text += fmt::format("Built {} for {} in {}{}\n", formatCount(report.program->kernels.size(), "kernel"),
                                   fullNameOf(*report.device), formatDuration(double(report.build->timeNs)),
                                   report.build->cached ? " (cached)" : "");
        output.json["kernels"] = JsonValue::array();
        for (const KernelInfo& kernel : report.program->kernels) {
            output.text += fmt::format("  {}\n", kernel.name);
            output.json["kernels"].push_back({{"name", kernel.name}});
        }
    }
    return finish(options, report, output);
}

} // namespace

Action buildCommand(Syntax& syntax, Options& options)
{
    const auto wanted = std::make_shared<BuildWish>();
    syntax.positionals("FILE", "Source files, joined in order, or one experiment", options.request.files);
    syntax.flag("-v,--verbose", "Also print the driver's log as it came", options.verbose);
    syntax.value("--emit", "binary|ir|asm|preprocessed", "Show what the compiler made, and each kernel's resources",
                 [wanted](const std::string& name) {
                     return productNamed(name).map([&](Product product) { wanted->emitted = product; });
                 });
    syntax.value("-o,--output", "FILE", "Write that to a file", [&options](const std::string& path) {
        options.writtenFiles.push_back(options.output = path);
        return Result<>();
    });
    syntax.need("--output", "--emit");
    addBuildOptions(syntax, options);
    addExperimentOptions(syntax, options);
    syntax.flag("--all-devices", "Show which devices accept the program, and why not", wanted->allDevices);
    syntax.exclude("--all-devices", "--device");
    syntax.exclude("--all-devices", "--emit");
    return [&options, wanted] {
        if (wanted->allDevices)
            return buildOnAllDevices(options);
        return wanted->emitted ? emitProduct(options, *wanted->emitted) : buildOnce(options);
    };
}

} // namespace clyde
