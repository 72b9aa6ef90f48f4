#pragma once

#include "engine/session.h"
#include "system/signals.h"

namespace clyde {

/// While it lives, a terminal shows the session's progress, and the first Ctrl+C stops the work instead of the process.
class LongWork {
public:
    /// `hint` follows the progress, such as "Ctrl+C stops".
    LongWork(Session& session, const std::string& hint);
    ~LongWork();
    LongWork(const LongWork&) = delete;
    LongWork& operator=(const LongWork&) = delete;

private:
    InterruptWatch m_interrupts;
    bool m_showsProgress;
};

} // namespace clyde
