#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"

#include <cstdio>

namespace clyde {
namespace {

JsonValue resourcesToJson(const KernelResources& resources)
{
    const KernelInfo& kernel = resources.kernel;
    const auto orNull = [](const std::optional<std::uint64_t>& count) {
        return count ? JsonValue(*count) : JsonValue();
    };
    return {
        {"name", kernel.name},
        {"local_bytes", orNull(resources.localBytes)},
        {"private_bytes", kernel.privateMemSize},
        {"max_group_size", kernel.maxWorkGroupSize},
        {"preferred_multiple", kernel.preferredGroupMultiple},
        {"required_group_size", kernel.requiredLocalSize.empty() ? JsonValue() : JsonValue(kernel.requiredLocalSize)},
        {"registers", orNull(resources.registers)},
        {"spill_store_bytes", orNull(resources.spillStoreBytes)},
        {"spill_load_bytes", orNull(resources.spillLoadBytes)}};
}

std::string resourcesToText(const KernelResources& resources)
{
    std::string text = resources.kernel.name + '\n';
    for (const auto& [label, value] : describeResources(resources))
        text += fmt::format("  {:<20}{}\n", label, value);
    return text;
}

JsonValue listingToJson(const Listing& listing)
{
    JsonValue links = JsonValue::array();
    for (std::size_t i = 0; i < listing.origins.size(); ++i)
        if (const SourceLocation& origin = listing.origins[i]; origin.line > 0)
            links.push_back({{"text_line", i + 1}, {"file", displayPath(origin.file)}, {"line", origin.line}});
    return {{"from", listing.isFromDriver ? "driver" : "clang"},
            {"language", listing.language},
            {"note", listing.provenance},
            {"text", listing.text},
            {"links", std::move(links)}};
}

} // namespace

int emitProduct(const Options& options, Product wanted)
{
    if (wanted == Product::Binary && options.output.empty())
        return finishWithRefusal(options, {"--emit binary needs -o FILE, since a binary is not text"});
    Session session;
    Emission emission = emitProgram(session, withExperimentBeside(options.request), wanted);
    if (!emission.listing && emission.binary.empty())
        return finish(options, emission.report);

    CommandOutput output;
    const std::string& product = emission.listing ? emission.listing->text : emission.binary;
    std::string summary =
        (emission.listing ? emission.listing->provenance : "From the driver: its program binary.") + '\n';
    output.json["emitted"] = emission.listing ? listingToJson(*emission.listing) : JsonValue{{"from", "driver"}};
    output.json["kernels"] = JsonValue::array();
    for (const KernelResources& resources : emission.kernels) {
        summary += resourcesToText(resources);
        output.json["kernels"].push_back(resourcesToJson(resources));
    }
    if (options.output.empty()) {
        // Standard output holds the listing alone, so that it can be piped.
        output.text = product;
        const int exitCode = finish(options, emission.report, output);
        if (!options.json)
            std::fputs(summary.c_str(), stderr);
        return exitCode;
    }
    if (const Result<> written = writeFile(options.output, product); !written) {
        refuse(emission.report, written.error());
        return finish(options, emission.report);
    }
    output.text = fmt::format("Wrote {} ({}). {}", options.output, formatBytes(product.size()), summary);
    output.json["emitted"]["path"] = options.output;
    return finish(options, emission.report, output);
}

} // namespace clyde
