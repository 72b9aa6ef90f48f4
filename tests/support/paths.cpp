#include "support/paths.h"

#include "support/test.h"
#include "system/files.h"

#include <filesystem>

namespace clyde::test {

std::string sourcePath(std::string_view relative)
{
    return resolvePath(CLYDE_SOURCE_DIR, relative);
}

std::string buildPath(std::string_view relative)
{
    return resolvePath(CLYDE_BINARY_DIR, relative);
}

std::string ScratchFolder::path(std::string_view name) const
{
    return resolvePath(m_folder.path().toStdString(), name);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const
{
    std::string file = path(name);
    std::filesystem::create_directories(folderOf(file));
    if (const auto written = writeFile(file, bytes); !written)
        qFatal("%s", written.error().message.c_str());
    return file;
}

void ScratchFolder::copyIn(std::string_view relative) const
{
    std::filesystem::copy(sourcePath(relative), path(), std::filesystem::copy_options::recursive);
}

std::string ScratchFolder::read(std::string_view name) const
{
    return valueOf(readFile(path(name)));
}

} // namespace clyde::test
