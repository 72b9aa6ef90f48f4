#pragma once

// JSON-RPC messages with the headers of the Language Server Protocol.

#include "base/result.h"

#include <nlohmann/json.hpp>

#include <iosfwd>
#include <optional>

namespace clyde::lsp {

using Json = nlohmann::json;

/// Nothing at the end of the stream. A body that is not JSON, or is nested too deeply, is a discarded value.
/// After an error the stream is of no more use.
Result<std::optional<Json>> readMessage(std::istream& stream);

std::string framed(const Json& message);

} // namespace clyde::lsp
