#pragma once

// The paths in an experiment's text. It need not be a valid experiment; text that is not TOML names nothing.

#include "source/program_source.h"

namespace clyde {

bool isExperimentFile(std::string_view path);
bool isKernelFile(std::string_view path);
/// NAME.clyde.toml for NAME.cl.
std::string experimentPathFor(const std::string& sourcePath);

/// NAME_data.py for NAME.clyde.toml.
std::string scriptPathFor(const std::string& experimentPath);

/// Of the experiment and all its variants, as absolute paths.
struct NamedFiles {
    std::vector<std::string> sources;
    std::vector<std::string> solutions;
    std::vector<std::string> scripts;
    std::vector<std::string> data; ///< with program binaries
    std::vector<std::string> includeFolders;
    std::vector<std::string> options;     ///< as written
    std::vector<std::string> macroValues; ///< every string that a define may get, since one may name a header
};

NamedFiles filesNamedBy(const std::string& path, std::string_view text);

/// A kernel that is saved under another name.
struct KernelMove {
    std::string from;
    SourceFile to;
};

/// The text of the experiment at `path`, naming the same files from `newPath`, and the kernel in its new place.
Result<std::string> movedExperiment(const std::string& path, const std::string& text, const std::string& newPath,
                                    const KernelMove& kernel = {});

} // namespace clyde
