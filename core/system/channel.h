#pragma once

#include "base/frames.h"

#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace clyde {

/// A helper process's link to its parent. It takes over standard input and output, so that nothing a library
/// prints can enter the stream. When the parent goes, the helper and its children end, however busy they are.
class Channel {
public:
    /// `cleanUp` runs, on any thread, just before that end.
    explicit Channel(std::function<void()> cleanUp = {});

    /// Waits for the next payload.
    std::string receive();
    /// Safe from any thread.
    void send(std::string_view payload);
    /// As if the parent had gone.
    [[noreturn]] void end();

private:
    int m_input;
    int m_output;
    std::function<void()> m_cleanUp;
    FrameReader m_frames;
    std::mutex m_sending;
    std::mutex m_ending;
};

} // namespace clyde
