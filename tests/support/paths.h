#pragma once

#include <QTemporaryDir>

#include <string>
#include <string_view>

namespace clyde::test {

/// Absolute paths below the top of the checkout, and of the build tree.
std::string sourcePath(std::string_view relative);
std::string buildPath(std::string_view relative);

/// A folder that is removed with its contents.
class ScratchFolder {
public:
    std::string path(std::string_view name = {}) const;
    /// Writes a file, making its folders, and returns its path.
    std::string write(std::string_view name, std::string_view bytes) const;
    /// Copies in all that a folder of the checkout holds.
    void copyIn(std::string_view relative) const;
    std::string read(std::string_view name) const;

private:
    QTemporaryDir m_folder;
};

} // namespace clyde::test
