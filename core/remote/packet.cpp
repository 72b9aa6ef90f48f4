#include "remote/packet.h"

#include "base/frames.h"

#include <array>
#include <cstring>
#include <thread>

namespace clyde {
namespace {

using PacketHead = std::array<std::uint64_t, 4>;

} // namespace

std::string encode(const Packet& packet)
{
    const PacketHead head{static_cast<std::uint64_t>(packet.kind), packet.subject, packet.number, packet.size};
    return std::string(reinterpret_cast<const char*>(head.data()), sizeof head).append(packet.body);
}

std::optional<Packet> decodePacket(std::string_view payload)
{
    PacketHead head{};
    if (payload.size() < sizeof head)
        return std::nullopt;
    std::memcpy(head.data(), payload.data(), sizeof head);
    if (head[0] > static_cast<std::uint64_t>(Packet::Kind::Release))
        return std::nullopt;
    return Packet{static_cast<Packet::Kind>(head[0]), head[1], head[2], head[3], payload.substr(sizeof head)};
}

Machine surveyThisMachine()
{
    return {findDrivers(), std::max(1U, std::thread::hardware_concurrency())};
}

/// Frames: the processors, the registry, each library, an empty one, then each problem's message and help.
std::string encode(const Machine& machine)
{
    std::string body = toFrame(std::to_string(machine.processors)) + toFrame(machine.drivers.registry);
    for (const std::string& library : machine.drivers.libraries)
        body += toFrame(library);
    body += toFrame("");
    for (const Error& problem : machine.drivers.unregistered)
        body += toFrame(problem.message) + toFrame(problem.help);
    return body;
}

Machine decodeMachine(std::string_view body)
{
    FrameReader frames;
    frames.append(body);
    const auto next = [&frames] { return frames.next().value_or(""); };
    Machine machine;
    machine.processors = std::max(1UL, std::strtoul(next().c_str(), nullptr, 10));
    machine.drivers.registry = next();
    for (std::string library = next(); !library.empty(); library = next())
        machine.drivers.libraries.push_back(library);
    for (std::string message = next(); !message.empty(); message = next())
        machine.drivers.unregistered.push_back({.message = message, .help = next()});
    return machine;
}

} // namespace clyde
