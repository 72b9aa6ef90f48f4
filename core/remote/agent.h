#pragma once

#include <chrono>

namespace clyde {

/// The far end of a link, on standard input and output. It starts runners, relays their messages, and holds their
/// results until Clyde lets go of them. All of it ends when the input closes, or is silent for `patience`.
[[noreturn]] void serveLink(std::chrono::seconds patience);

} // namespace clyde
