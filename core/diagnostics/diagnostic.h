#pragma once

#include "base/result.h"

#include <algorithm>
#include <string>
#include <vector>

namespace clyde {

enum class Severity { Error, Warning, Note };

/// Who reported a diagnostic.
enum class Origin { Experiment, Driver, Clang, DriverAndClang, Run, Check, Preflight };

/// What a child is to its parent.
enum class Role {
    Message,     ///< a compiler's note, or an error that follows from the parent
    IncludeStep, ///< an #include on the way to the parent's file, innermost first
    MacroStep,   ///< a macro on the way to the faulty text, outermost first
    Detail,      ///< further text about the parent, such as what a macro expands to
    Excerpt      ///< the source line and caret as a log shows them, where the file is not at hand
};

/// Replaces `range.length` characters at `range`; a length of 0 inserts.
struct Replacement {
    SourceLocation range;
    std::string text;
};

/// Edits that cure a diagnostic, applied together as one undo step.
struct Fix {
    std::string title; ///< "Use 'width'"
    std::vector<Replacement> replacements;
};

struct Diagnostic {
    Severity severity = Severity::Error;
    Origin origin = Origin::Experiment;
    SourceLocation location;
    std::string message;
    std::string help;                 ///< a plain explanation, and what to do
    std::vector<Diagnostic> children; ///< notes, include and macro steps, and errors that follow from this one
    std::vector<Fix> fixes;
    bool isNoise = false; ///< driver chatter that is kept but folded away
    Role role = Role::Message;
};

using Diagnostics = std::vector<Diagnostic>;

inline Diagnostic toDiagnostic(Error error, Origin origin = Origin::Experiment)
{
    return {Severity::Error, origin, std::move(error.location), std::move(error.message), std::move(error.help)};
}

inline Error toError(const Diagnostic& diagnostic)
{
    return {diagnostic.message, diagnostic.location, diagnostic.help};
}

/// Null if there is none.
inline const Diagnostic* firstError(const Diagnostics& diagnostics)
{
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    return error == diagnostics.end() ? nullptr : &*error;
}

inline bool hasErrors(const Diagnostics& diagnostics)
{
    return firstError(diagnostics) != nullptr;
}

constexpr std::string_view nameOf(Severity severity)
{
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

} // namespace clyde
