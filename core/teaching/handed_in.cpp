#include "teaching/handed_in.h"

#include "base/text.h"
#include "system/files.h"

#include <QRegularExpression>

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace clyde {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestFileSearched = 1 << 20;
constexpr std::size_t mostNamesListed = 5;

bool hasExtensionAmong(const fs::path& path, std::initializer_list<std::string_view> extensions)
{
    return isAmong(extensionOf(path.native()), extensions);
}

bool isArchive(const fs::path& path)
{
    return hasExtensionAmong(path, {".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"});
}

bool isDocument(const fs::path& path)
{
    return hasExtensionAmong(path, {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ipynb"});
}

/// What tools leave beside people's files.
bool isLitter(const fs::path& path)
{
    const std::string name = lowerCase(path.filename().native());
    return name.starts_with("._") || isAmong(name, {"__macosx", ".ds_store", "thumbs.db", "desktop.ini"});
}

bool isHidden(const fs::path& path)
{
    return path.filename().native().starts_with('.');
}

bool isOwnFolder(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_directory(fs::symlink_status(path, ignored));
}

std::vector<fs::path> entriesOf(const fs::path& folder, std::error_code& error)
{
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error))
        if (!isLitter(entry->path()))
            entries.push_back(entry->path());
    std::ranges::sort(entries);
    return entries;
}

/// "add.cl", or "add.cl.txt" unless it is a copy of an "add.cl" beside it.
bool isNamedAsKernel(const fs::path& file)
{
    if (hasExtensionAmong(file, {".cl", ".ocl", ".opencl"}))
        return true;
    const std::string name = file.filename();
    const std::size_t extension = lowerCase(name).find(".cl.");
    std::error_code ignored;
    return extension != std::string::npos &&
           !fs::exists(file.parent_path() / name.substr(0, extension + std::string_view(".cl").size()), ignored);
}

bool definesKernel(const fs::path& file)
{
    static const QRegularExpression definition(R"(^\s*(__)?kernel\s+(void|__attribute__)\b)",
                                               QRegularExpression::MultilineOption);
    if (isArchive(file) || isDocument(file) ||
        hasExtensionAmong(file, {".md", ".csv", ".xml", ".json", ".html", ".h"}) || file.native().ends_with('~') ||
        lowerCase(file.filename().native()).find(".cl.") != std::string::npos)
        return false;
    const std::string text = readFile(file, largestFileSearched).value_or("");
    return definition.match(QString::fromUtf8(withoutBom(text))).hasMatch();
}

/// What one folder holds. It follows no link.
struct FolderContents {
    std::vector<fs::path> kernels; ///< with the rows of its subfolders
    std::vector<fs::path> others;  ///< its own files and links, and its subfolders that gave no row
    std::vector<fs::path> leftOut; ///< in its subfolders
    std::size_t foldersWithRows = 0;
};

FolderContents searchFolder(const fs::path& folder, bool isClass);

void addFolder(FolderContents& contents, const fs::path& folder)
{
    const FolderContents below = searchFolder(folder, false);
    if (below.kernels.empty())
        return contents.others.push_back(folder);
    ++contents.foldersWithRows;
    contents.kernels.insert(contents.kernels.end(), below.kernels.begin(), below.kernels.end());
    contents.leftOut.insert(contents.leftOut.end(), below.leftOut.begin(), below.leftOut.end());
}

/// In the folder of a class, or of a group within it, each entry is another student's. Elsewhere all are one's.
FolderContents searchFolder(const fs::path& folder, bool isClass)
{
    FolderContents contents;
    std::error_code ignored;
    for (const fs::path& entry : entriesOf(folder, ignored)) {
        if (!isHidden(entry) && isOwnFolder(entry))
            addFolder(contents, entry);
        else
            (!isHidden(entry) && isNamedAsKernel(entry) ? contents.kernels : contents.others).push_back(entry);
    }
    isClass = isClass || contents.foldersWithRows > 1;
    const bool lacksKernel = contents.kernels.empty();
    const bool holdsOnlyFolders = contents.foldersWithRows > 0 && !isClass;
    for (const fs::path& other : contents.others) {
        const bool isFolder = fs::is_directory(other, ignored) || fs::is_symlink(other, ignored);
        const bool isWork = isFolder || isArchive(other) || isDocument(other);
        if (!isHidden(other) && ((isClass && isWork) || ((isClass || lacksKernel) && definesKernel(other))))
            contents.kernels.push_back(other);
        else if (isClass || isArchive(other) || (holdsOnlyFolders && isFolder && !isHidden(other)))
            contents.leftOut.push_back(other);
    }
    return contents;
}

} // namespace

Result<HandedIn> findSubmissions(const std::vector<std::string>& paths)
{
    HandedIn found;
    for (const std::string& path : paths) {
        const std::string given = absolutePath(path);
        if (std::error_code ignored; !fs::is_directory(given, ignored)) {
            found.submissions.push_back(given);
            continue;
        }
        // One of several folders may be a single student's, as after `handed-in/*`.
        const FolderContents contents = searchFolder(given, paths.size() == 1);
        if (contents.kernels.empty() && paths.size() == 1)
            return fail("there is no .cl file in '{}'", path);
        std::set<std::string> rows(contents.kernels.begin(), contents.kernels.end());
        if (rows.empty())
            rows.insert(given);
        found.submissions.insert(found.submissions.end(), rows.begin(), rows.end());
        found.leftOut.insert(found.leftOut.end(), contents.leftOut.begin(), contents.leftOut.end());
    }
    return found;
}

Result<> checkIsKernelFile(const std::string& submission)
{
    std::error_code error;
    if (fs::is_symlink(submission, error))
        return failAt({submission}, "this is a symbolic link, which could lead to another's work");
    if (isOwnFolder(submission)) {
        std::vector<std::string> names;
        for (const fs::path& entry : entriesOf(submission, error))
            names.push_back(entry.filename());
        if (error)
            return failAt({submission}, "this folder cannot be read: {}", error.message());
        if (names.empty())
            return failAt({submission}, "this folder is empty");
        return failAt({submission}, "this folder has no .cl file, only {}{}",
                      fmt::join(std::span(names).first(std::min(names.size(), mostNamesListed)), ", "),
                      names.size() > mostNamesListed ? " and more" : "");
    }
    if (isArchive(submission))
        return failAt({submission}, "this is an archive; unpack it, and grade again");
    if (isDocument(submission))
        return failAt({submission}, "this is a document, not a kernel in plain text");
    return {};
}

} // namespace clyde
