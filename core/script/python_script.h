#pragma once

#include "engine/session.h"
#include "script/script_cache.h"

namespace clyde {

/// An experiment's script, for the making of one plan. A function runs only if something that it looked at last time
/// has changed.
class PythonScript : public Script {
public:
    struct Setting {
        const Experiment& experiment;
        const DeviceInfo& device;
        SourceFile file;
        Timeout timeout; ///< for each function
        bool mayRun = true;
    };

    PythonScript(Session& session, Setting setting) : m_session(session), m_setting(std::move(setting)) {}

    Result<ScriptArrays> inputs(const Scope& scope) override;
    Result<ScriptArrays> expected(const Plan& plan) override;

    /// Why a function gave nothing.
    const std::optional<Refusal>& failure() const { return m_failure; }
    /// The failure is that it would have had to run, and may not.
    bool wasHeldBack() const { return m_wasHeldBack; }
    /// What its functions printed, now or when they last ran.
    const std::string& printed() const { return m_printed; }
    const std::vector<std::string>& filesRead() const { return m_filesRead; }

private:
    class Caller;

    /// `plan` is null for inputs().
    Result<ScriptArrays> resultOf(ScriptCallPointer& known, const Scope& scope, const Plan* plan);

    Session& m_session;
    Setting m_setting;
    ScriptCallPointer m_inputs;
    ScriptCallPointer m_expected;
    std::optional<Refusal> m_failure;
    bool m_wasHeldBack = false;
    std::string m_printed;
    std::vector<std::string> m_filesRead;
};

} // namespace clyde
