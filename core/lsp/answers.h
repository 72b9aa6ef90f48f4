#pragma once

// What the server says about a document. These block, so they are for an engine's worker thread.

#include "lsp/places.h"
#include "workflows/lookups.h"

namespace clyde::lsp {

struct Question {
    Session& session;
    LookupPlace at; ///< its place has a line if the request has a position
    const Json& params;
    Places& places;
};

using Answerer = Result<Json> (*)(Question&);

/// Null for a method that needs no document, or is unknown.
Answerer answererOf(const std::string& method);

/// The mistakes in the text of the file's program, or of an experiment.
Diagnostics analyse(Question& question);
/// These two run the experiment. The last that they give is the verdict.
Diagnostics check(Question& question);
Diagnostics profile(Question& question);

/// Those that concern `path`. One in a header stands at the line that includes that, and one with no place at the top.
Diagnostics diagnosticsFor(const std::string& path, const Diagnostics& all);
Json toJson(const Diagnostic& diagnostic, Places& places);

} // namespace clyde::lsp
