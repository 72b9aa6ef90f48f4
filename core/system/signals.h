#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace clyde {

/// "Segmentation fault"
std::string nameOfSignal(int signal);
/// Whether a person or the system sends this signal, as opposed to a fault of the process's own.
bool isSentToEnd(int signal);

/// A write past the limit on file size then fails, as on a full disk, and does not end the program.
void surviveFileSizeLimit();

/// While it lives, the first Ctrl+C sets the flag. A second one ends the process.
class InterruptWatch {
public:
    explicit InterruptWatch(std::atomic<bool>& flag);
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;
};

/// While it lives, the first thread that touches a bad address calls `tell` with it, and then the process dies.
class BadAddressWatch {
public:
    explicit BadAddressWatch(std::function<void(const void* address)> tell);
    ~BadAddressWatch();
    BadAddressWatch(const BadAddressWatch&) = delete;
    BadAddressWatch& operator=(const BadAddressWatch&) = delete;

private:
    std::function<void(const void*)> m_tell;
};

} // namespace clyde
