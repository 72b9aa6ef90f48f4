#pragma once

#include "device/simulator_device.h"
#include "workflows/compilers.h"

namespace clyde::test {

/// clang in a helper process of its own, which ends with this object.
class Clang {
public:
    Compiler compiler(ProgramPlan::Kind kind = ProgramPlan::Kind::Joined, const DeviceInfo& device = simulatorDevice())
    {
        Compiler counted = compilerFor(m_session, {.kind = kind}, device);
        counted.ask = [this, ask = counted.ask](const ProgramSource& program, const auto& places) {
            ++m_questions;
            return ask(program, places);
        };
        return counted;
    }

    int questions() const { return m_questions; }

private:
    Session m_session;
    int m_questions = 0;
};

} // namespace clyde::test
