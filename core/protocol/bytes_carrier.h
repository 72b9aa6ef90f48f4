#pragma once

#include "system/bytes.h"

#include <functional>

namespace clyde {

/// Names bytes by their contents.
struct BytesKey {
    std::uint64_t checksum = 0;
    std::uint64_t size = 0;
};

/// While it lives, the messages of this thread are for another machine, where a handle to shared memory means nothing.
class BytesCarrier {
public:
    /// Gives the key by which the other side knows these bytes, or nothing to put them in the message.
    using Name = std::function<std::optional<BytesKey>(const Bytes&)>;
    using Find = std::function<Result<Bytes>(const BytesKey&)>;

    BytesCarrier(Name name, Find find);
    ~BytesCarrier();
    BytesCarrier(const BytesCarrier&) = delete;
    BytesCarrier& operator=(const BytesCarrier&) = delete;

    const Name name;
    const Find find;
};

} // namespace clyde
