#include "workflows/emit.h"

#include "base/number.h"
#include "base/text.h"
#include "base/units.h"
#include "base/wildcard.h"
#include "device/driver_binary.h"
#include "device/quirks.h"
#include "diagnostics/preflight.h"
#include "workflows/listing_tools.h"

#include <QRandomGenerator>

namespace clyde {
namespace {

void appendListing(Listing& whole, const Listing& part)
{
    whole.language = part.language;
    whole.text += part.text;
    whole.origins.insert(whole.origins.end(), part.origins.begin(), part.origins.end());
}

class Emitter {
public:
    Emitter(Session& session, const Request& request, Emission& emission)
        : m_session(session), m_timeout(request.timeout), m_emission(emission), m_device(*emission.report.device),
          m_plan(*emission.report.source)
    {
    }

    Outcome<void> make(Product product)
    {
        if (m_emission.report.program)
            CLYDE_TRY(rebuildRevealingly(product));
        if (product == Product::Binary) {
            m_emission.binary =
                CLYDE_TRY(m_session.programBinary(m_device, *m_emission.report.source, m_timeout)).binary;
            if (m_emission.binary.empty())
                return tl::unexpected(Refusal{Status::Invalid, {m_device.name + " gives no binary for this program"}});
            return {};
        }
        const bool prefersClang =
            product == Product::Ir && quirks::irLosesLines(m_device) && !m_plan.source.sources.empty();
        if (product != Product::Preprocessed && !prefersClang)
            m_emission.listing =
                fromDriver(CLYDE_TRY(m_session.programBinary(m_device, m_plan, m_timeout)).binary, product);
        if (m_emission.listing)
            return {};
        Result<Listing> listing = fromClang(product);
        if (!listing)
            return tl::unexpected(
                Refusal{m_session.control().stopRequested ? Status::Stopped : Status::Invalid, listing.error()});
        m_emission.listing = std::move(*listing);
        return {};
    }

private:
    Outcome<void> rebuildRevealingly(Product product)
    {
        std::string log;
        for (const std::vector<std::string>& options :
             quirks::revealingOptions(m_device, product == Product::Assembly)) {
            if (m_plan.source.sources.empty())
                break;
            ProgramPlan plan = m_plan;
            plan.source.options.insert(plan.source.options.end(), options.begin(), options.end());
            // What comes from a driver's cache has lost its line information, or its log.
            plan.source.defines.push_back({"CLYDE_UNCACHED", std::to_string(QRandomGenerator::global()->generate64())});
            const BuildAnswer answer = CLYDE_TRY(m_session.build(m_device, plan, m_timeout));
            if (answer.failed())
                continue;
            for (const BuildLog& part : answer.logs)
                log += part.text;
            m_plan = std::move(plan);
            break;
        }
        m_emission.kernels = readResources(m_emission.report.program->kernels, log);
        return {};
    }

    std::optional<Listing> fromDriver(std::string_view binary, Product product) const
    {
        const ProgramSource& source = m_plan.source;
        const bool isJoined = m_plan.kind == ProgramPlan::Kind::Joined || source.sources.size() == 1;
        Listing listing;
        std::string remark;
        if (const std::string_view ptx = findPtx(binary); !ptx.empty()) {
            listing = readAssembly(ptx, source, isJoined);
            remark = product == Product::Assembly ? " It does not give out its machine code." : "";
        } else if (product == Product::Assembly) {
            for (const std::string_view image : findNativeCode(binary))
                if (const auto text = disassemble(m_session.control(), image))
                    appendListing(listing, readDisassembly(*text, source, isJoined));
            remark = quirks::compilesForEachLocalSize(m_device)
                         ? " This is its code for any local size; a launch compiles one for its own."
                         : "";
        } else if (const std::string_view bitcode = findBitcode(binary); !bitcode.empty()) {
            if (const auto text = bitcodeToText(m_session.control(), bitcode))
                listing = readLlvmIr(*text, source, isJoined);
        }
        if (listing.text.empty())
            return std::nullopt;
        listing.isFromDriver = true;
        listing.provenance =
            fmt::format("From the driver ({}): the {} in its binary.{}", m_device.platform, listing.language, remark);
        return listing;
    }

    Result<Listing> fromClang(Product product) const
    {
        const ClangProgram program = CLYDE_TRY(toClangProgram(m_plan, m_device));
        const ClangOutput output = product == Product::Preprocessed ? ClangOutput::Preprocessed
                                   : product == Product::Ir         ? ClangOutput::Ir
                                                                    : ClangOutput::HostAssembly;
        Listing listing;
        for (const std::string& text : CLYDE_TRY(compileWithClang(m_session.control(), program, output)))
            appendListing(listing, product == Product::Preprocessed ? readPreprocessed(text, program.source)
                                   : product == Product::Ir         ? readLlvmIr(text, program.source, false)
                                                                    : readAssembly(text, program.source, false));
        listing.provenance =
            std::string("From clang, not the driver: ") +
            (product == Product::Preprocessed
                 ? "with the device's version and extensions, but none of the driver's own macros."
             : product == Product::Ir ? "the driver gives no IR with source lines, so this is for a generic device."
                                      : "no readable code is in its binary, so this is for this computer's processor.");
        return listing;
    }

    Session& m_session;
    Timeout m_timeout;
    Emission& m_emission;
    const DeviceInfo& m_device;
    ProgramPlan m_plan;
};

std::optional<std::uint64_t> capturedCount(const Captures& captures, const std::string& name)
{
    const std::optional<Number> number = Number::parse(captures.at(name));
    return number ? std::optional<std::uint64_t>(number->toWhole()) : std::nullopt;
}

} // namespace

Emission emitProgram(Session& session, const Request& request, Product product)
{
    Emission emission{buildProgram(session, request)};
    Report& report = emission.report;
    const bool canPreprocess = product == Product::Preprocessed && report.status == Status::BuildFailed &&
                               report.source && report.device &&
                               std::ranges::none_of(report.diagnostics, isRunawayMacro);
    if (!report.program && !canPreprocess)
        return emission;
    const Outcome<void> outcome = Emitter(session, request, emission).make(product);
    if (!outcome && report.status == Status::Ok) {
        report.status = outcome.error().status;
        report.diagnostics.push_back(toDiagnostic(outcome.error().error, Origin::Run));
    }
    if (quirks::omitsLocalArrays(*report.device))
        for (KernelResources& resources : emission.kernels)
            resources.localBytes.reset();
    return emission;
}

std::vector<KernelResources> readResources(const std::vector<KernelInfo>& kernels, std::string_view log)
{
    std::vector<KernelResources> all;
    all.reserve(kernels.size());
    for (const KernelInfo& kernel : kernels)
        all.push_back({kernel, kernel.localMemSize});
    auto current = all.end();
    const LineIndex lines(log);
    for (int number = 1; number <= lines.lineCount(); ++number) {
        const std::string_view line = trimmed(lines.line(number));
        if (const auto function = matchWildcards("*Function properties for <name>", line))
            current =
                std::ranges::find(all, function->at("name"), [](const KernelResources& r) { return r.kernel.name; });
        if (current == all.end())
            continue;
        if (const auto used = matchWildcards("*Used <count> registers*", line))
            current->registers = capturedCount(*used, "count");
        if (const auto spills =
                matchWildcards("*frame, <stores> bytes spill stores, <loads> bytes spill loads*", line)) {
            current->spillStoreBytes = capturedCount(*spills, "stores");
            current->spillLoadBytes = capturedCount(*spills, "loads");
        }
    }
    return all;
}

std::vector<std::pair<std::string, std::string>> describeResources(const KernelResources& resources)
{
    const KernelInfo& kernel = resources.kernel;
    std::vector<std::pair<std::string, std::string>> rows{
        {"Local memory", resources.localBytes ? formatBytes(*resources.localBytes) : "not reported"},
        {"Private memory", formatBytes(kernel.privateMemSize)},
        {"Largest group", formatCount(kernel.maxWorkGroupSize, "item")},
        {"Preferred multiple", formatCount(kernel.preferredGroupMultiple, "item")}};
    if (!kernel.requiredLocalSize.empty())
        rows.emplace_back("Required group", formatSizes(kernel.requiredLocalSize));
    if (resources.registers)
        rows.emplace_back("Registers", formatCount(*resources.registers));
    if (resources.spillStoreBytes && resources.spillLoadBytes) {
        rows.emplace_back("Spill stores", formatBytes(*resources.spillStoreBytes));
        rows.emplace_back("Spill loads", formatBytes(*resources.spillLoadBytes));
    }
    return rows;
}

} // namespace clyde
