#pragma once

// Sources whose OpenCL C stands in string literals: Python, C and C++ host files, and files that are one raw string.

#include "source/host_tokens.h"
#include "source/program_source.h"

namespace clyde {

/// Nothing for a file that is plain OpenCL C at a glance.
std::optional<HostSyntax> hostSyntaxOf(const std::string& path, std::string_view text);

/// The source that a file gives: its text, or the OpenCL C in its strings. Nothing of a host is ever run.
/// Where two strings cannot be in one program, `wantedKernels` choose.
Result<SourceFile> sourceFrom(const std::string& path, std::string text,
                              const std::vector<std::string>& wantedKernels = {});

/// Whether a string of this file holds a kernel, even one that sourceFrom() refuses.
bool hasKernelStrings(const std::string& path, std::string_view text);

/// `file` with the text that its host passes to OpenCL, which is what that program's own logs refer to.
SourceFile asPassedByHost(SourceFile file);

/// Where a place in `file.text` is in `file.written()`.
SourceLocation locateAsWritten(const SourceFile& file, const SourceLocation& place);

/// The edit of `file.written()` that replaces `range` of `file.text` with `text`; nothing if no single one does.
std::optional<std::pair<SourceLocation, std::string>> editAsWritten(const SourceFile& file, const SourceLocation& range,
                                                                    std::string_view text);

/// Whether a place in `file.written()` is in a host's own code.
bool isInHostCode(const SourceFile& file, const SourceLocation& place);

} // namespace clyde
