#pragma once

#include "device/drivers.h"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace clyde {

/// Data of at most this size travels within its message. Larger data goes by its key, in pieces of this size.
constexpr std::uint64_t linkPieceSize = 128 << 10;

/// The line after which the agent's output is frames. A login script may have printed anything before it.
constexpr std::string_view agentGreeting = "clyde-agent-ready";

/// What crosses a link, between Clyde and its agent on the other machine.
struct Packet {
    enum class Kind : std::uint64_t {
        Ping,    ///< answered with the same
        Survey,  ///< answered with the same, whose body is a Machine
        Start,   ///< `subject` is a new runner, and the body its driver
        Request, ///< for runner `subject`
        Kill,    ///< runner `subject`
        Said,    ///< on standard error, by runner `subject`
        Message, ///< from runner `subject`; the data that it names was offered just before
        Ended,   ///< runner `subject`, with exit code `number`, or signal `size`
        Offer,   ///< the agent holds `size` bytes with key `number` once more, for runner `subject`'s next message
        Hold,    ///< the agent is to hold `size` bytes with key `subject` once more; their pieces follow
        Fetch,   ///< the piece at offset `number` of the data with key `subject`
        Piece,   ///< that, in either direction
        Release, ///< `number` holds of the data with key `subject`
    };

    Kind kind = Kind::Ping;
    std::uint64_t subject = 0;
    std::uint64_t number = 0;
    std::uint64_t size = 0;
    std::string_view body;
};

/// Both ends are the same build on the same kind of processor, so numbers go as they are.
std::string encode(const Packet& packet);
/// Its body lies in `payload`.
std::optional<Packet> decodePacket(std::string_view payload);

struct Machine {
    InstalledDrivers drivers;
    unsigned processors = 1;
};

Machine surveyThisMachine();
std::string encode(const Machine& machine);
Machine decodeMachine(std::string_view body);

} // namespace clyde
