#include "plan/portable_files.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>

namespace clyde {
namespace {

bool liesIn(const std::string& path, const std::string& folder)
{
    return folder == "/" || (path + '/').starts_with(folder + '/');
}

bool climbsOut(const SourceFile& file)
{
    return file.text.find("../") != std::string::npos;
}

} // namespace

PortableHeaders makePortable(const ProgramSource& program, const std::string& folder)
{
    if (program.headers.empty())
        return {};
    const auto holdsHeader = [&program](const std::string& searched) {
        return std::ranges::any_of(program.headers,
                                   [&](const SourceFile& file) { return liesIn(file.path, searched); });
    };
    std::vector<std::string> searched = program.includeFolders;
    if (std::ranges::none_of(program.sources, climbsOut) && std::ranges::none_of(program.headers, climbsOut))
        std::erase_if(searched, std::not_fn(holdsHeader));

    std::vector<std::string> paths = searched;
    std::ranges::transform(program.headers, std::back_inserter(paths), &SourceFile::path);
    std::string root = folderOf(program.headers.front().path);
    for (const std::string& path : paths)
        while (!liesIn(path, root))
            root = folderOf(root);
    const auto moved = [&](const std::string& path) { return folder + path.substr(root == "/" ? 0 : root.size()); };

    PortableHeaders portable;
    const auto add = [&portable](const std::string& path, const std::string& text) {
        if (std::ranges::count(portable.files, path, &SourceFile::path) == 0)
            portable.files.push_back({path, text});
    };
    for (const SourceFile& header : program.headers)
        add(moved(header.path), header.text);
    std::ranges::transform(program.forcedIncludes, std::back_inserter(portable.forcedIncludes), moved);
    for (const std::string& path : searched) {
        // PoCL takes no folder with a space, so such a one gets a copy under a plain name.
        const std::string plain = plainName(moved(path));
        portable.includeFolders.push_back(plain);
        for (const SourceFile& header : program.headers)
            if (liesIn(header.path, path))
                add(plain + moved(header.path).substr(plain.size()), header.text);
        if (!holdsHeader(path))
            add(plain + "/.keep", "");
    }
    return portable;
}

std::string plainName(std::string_view name)
{
    std::string plain;
    for (const unsigned char c : name)
        plain += std::isalnum(c) != 0 || c == '-' || c == '.' || c == '/' ? char(c) : '_';
    return plain;
}

} // namespace clyde
