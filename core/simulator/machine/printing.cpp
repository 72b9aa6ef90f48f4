#include "base/units.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/requests.h"

#include <cstdio>

namespace clyde::sim {
namespace {

/// One "%-8.3v4hlf" of a format.
struct Specifier {
    std::string_view text;
    std::string_view layout; ///< its flags, width and precision
    std::uint32_t width = 1; ///< of its vector
    std::string_view length;
    char conversion = 0;

    bool isOneOf(std::string_view conversions) const { return conversions.find(conversion) != conversions.npos; }
};

/// `format` starts with the '%'.
Specifier readSpecifier(std::string_view format)
{
    std::size_t at = 1;
    const auto take = [&](std::string_view characters) {
        const std::size_t first = std::exchange(at, std::min(format.find_first_not_of(characters, at), format.size()));
        return format.substr(first, at - first);
    };
    Specifier specifier{.layout = take("-+ #0123456789.")};
    if (!take("v").empty())
        specifier.width = std::uint32_t(std::strtoul(std::string(take("0123456789")).c_str(), nullptr, 10));
    specifier.length = take("hlz");
    specifier.conversion = at < format.size() ? format[at++] : '?';
    specifier.text = format.substr(0, at);
    return specifier;
}

/// Stops at the end of its allocation.
std::string_view stringAt(Worker& worker, WorkItem& item, const Site& site, Address address)
{
    const MemoryEvent first = worker.locate(&item, site, address, 1);
    if (first.data == nullptr)
        return "(null)";
    const auto* text = reinterpret_cast<const char*>(first.data);
    return {text, strnlen(text, worker.memories()[first.allocation].size - first.offset)};
}

template <typename Value>
std::string formatOne(const Specifier& specifier, std::string_view length, Value value)
{
    const std::string format = fmt::format("%{}{}{}", specifier.layout, length, specifier.conversion);
    std::array<char, 4096> text{};
    const int size = std::snprintf(text.data(), text.size(), format.c_str(), value);
    return {text.data(), std::size_t(std::clamp(size, 0, int(text.size()) - 1))};
}

std::string formatLane(const Specifier& specifier, Scalar scalar, const std::byte* bytes)
{
    if (specifier.isOneOf("fFeEgGaA"))
        return formatOne(specifier, "", loadScalar(scalar, bytes).toDouble());
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeOf(scalar));
    if (specifier.conversion == 'c')
        return formatOne(specifier, "", int(bits));
    if (specifier.conversion == 'p')
        return fmt::format("{:#x}", bits);
    const std::size_t size = specifier.length == "hh" ? 1 : specifier.length == "h" ? 2 : sizeOf(scalar);
    const std::size_t unused = 64 - 8 * size;
    return specifier.isOneOf("di") ? formatOne(specifier, "l", std::int64_t(bits << unused) >> unused)
                                   : formatOne(specifier, "l", bits << unused >> unused);
}

bool suits(const Specifier& specifier, const Site& argument)
{
    return specifier.width == argument.laneCount &&
           specifier.isOneOf(isFloating(argument.scalar) ? "fFeEgGaA" : "diouxXcsp");
}

std::string describePrinted(const Site& argument)
{
    if (argument.laneCount > 1)
        return "a vector of " + formatCount(argument.laneCount, isFloating(argument.scalar) ? "float" : "integer");
    return isFloating(argument.scalar) ? "a float" : "an integer";
}

void reportMismatch(Worker& worker, const WorkItem& item, const Site& site, const Specifier& specifier,
                    const Site* argument)
{
    const auto describe = [&](const NamedObject&) -> Words {
        return {fmt::format("{} gives printf's '{}' {}", worker.nameOf(item.index), specifier.text,
                            argument == nullptr ? "no argument" : describePrinted(*argument)),
                "Each specifier needs an argument of its kind: %d an integer, %f a float, %v4hlf a float4."};
    };
    worker.observer().report({.kind = Fault::Kind::Undefined, .site = &site, .actor = worker.actorOf(item)}, describe);
}

} // namespace

namespace request {

void addPrinted(WorkItem& item, std::uint32_t site, Payload& argument)
{
    Worker& worker = *item.worker;
    const Site& printed = worker.site(site);
    worker.undefinedValues.require(std::span(argument.origins).first(printed.laneCount), item.index, printed,
                                   ValueUse::Output);
    worker.printedArguments.push_back({&printed, argument.bytes});
}

Reply print(WorkItem& item, std::uint32_t site, Payload& payload, Address format)
{
    Worker& worker = *item.worker;
    const Site& printing = worker.site(site);
    const std::vector<PrintedArgument> arguments = std::exchange(worker.printedArguments, {});
    auto next = arguments.begin();
    std::string text;
    std::string_view rest = stringAt(worker, item, printing, format);
    for (std::size_t percent = 0; (percent = rest.find('%')) != rest.npos;) {
        text += rest.substr(0, percent);
        const Specifier specifier = readSpecifier(rest.substr(percent));
        rest.remove_prefix(percent + specifier.text.size());
        const PrintedArgument* argument = specifier.conversion != '%' && next != arguments.end() ? &*next++ : nullptr;
        if (specifier.conversion == '%') {
            text += '%';
        } else if (argument == nullptr || !suits(specifier, *argument->site)) {
            reportMismatch(worker, item, printing, specifier, argument != nullptr ? argument->site : nullptr);
            text += specifier.text;
        } else if (specifier.conversion == 's') {
            Address address = 0;
            std::memcpy(&address, argument->bytes.data(), sizeof address);
            text += formatOne(specifier, "", std::string(stringAt(worker, item, printing, address)).c_str());
        } else {
            for (std::uint32_t lane = 0; lane < specifier.width; ++lane)
                text += (lane > 0 ? "," : "") + formatLane(specifier, argument->site->scalar,
                                                           argument->bytes.data() + lane * argument->site->laneSize);
        }
    }
    text += rest;
    std::fwrite(text.data(), 1, text.size(), stdout);
    return replyWith(payload, std::int32_t(0));
}

} // namespace request
} // namespace clyde::sim
