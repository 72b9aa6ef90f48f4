#pragma once

#include "plan/script.h"
#include "system/file_system.h"

#include <functional>

namespace clyde {

/// What one call of a script's function gave, and all that it looked at.
struct ScriptCall {
    /// Values by name. One that does not exist is empty.
    using Facts = std::map<std::string, std::string>;

    std::string key; ///< stands for the script's text, the function and the seed
    Facts params;
    Facts inputs;
    std::optional<std::string> allNames; ///< of params and buffers, if it listed them
    std::map<std::string, std::optional<FileStamp>> files;

    ScriptArrays returned;
    std::string printed;
};

using ScriptCallPointer = std::shared_ptr<const ScriptCall>;

/// The recent calls of this process, for any thread. Gives one with this key whose files are unchanged, or null.
ScriptCallPointer findScriptCall(const std::string& key, const std::function<bool(const ScriptCall&)>& stillHolds);
void keepScriptCall(ScriptCallPointer call);

} // namespace clyde
