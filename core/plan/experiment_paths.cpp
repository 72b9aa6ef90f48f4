#include "plan/experiment_paths.h"

#include "base/headers.h"
#include "base/option_kinds.h"
#include "experiment/toml_edit.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace clyde {
namespace {

struct PathEntry {
    std::string key;
    const TomlItem* item;
};

void collectPathEntries(const TomlItem& table, std::vector<PathEntry>& found)
{
    static const std::set<std::string> pathKeys{"sources", "include", "options", "binary",
                                                "spirv",   "file",    "source",  "solution"};
    static const std::set<std::string> collections{"buffers", "images", "checks", "variants"};
    for (const TomlItem& child : table.children) {
        if (pathKeys.contains(child.key)) {
            for (const TomlItem& element : child.elements())
                if (std::holds_alternative<std::string>(element.value))
                    found.push_back({child.key, &element});
        } else if (collections.contains(child.key)) {
            for (const TomlItem& member : child.children)
                collectPathEntries(member, found);
        } else if (child.key == "goals") {
            collectPathEntries(child, found);
        }
    }
}

std::vector<PathEntry> pathEntriesOf(const TomlItem& root)
{
    std::vector<PathEntry> found;
    collectPathEntries(root, found);
    return found;
}

void collectMacroValues(const TomlItem& item, bool isInside, std::vector<std::string>& values)
{
    if (const auto* text = std::get_if<std::string>(&item.value); text && isInside)
        values.push_back(*text);
    for (const TomlItem& child : item.children)
        collectMacroValues(child, isInside || child.key == "defines" || child.key == "tune" || child.key == "cases",
                           values);
}

using PathMover = std::function<std::string(const std::string& written)>;

/// A forced include that is not in the experiment's `folder` comes from an include folder, and so keeps its name.
std::string withMovedPaths(std::string options, const std::string& folder, const PathMover& move)
{
    using Kind = BuildOption::Kind;
    for (auto found = splitBuildOptions(options).value_or(std::vector<BuildOption>()); !found.empty();
         found.pop_back()) {
        const BuildOption& option = found.back();
        const bool isPath = option.kind == Kind::Folder || option.kind == Kind::LateFolder ||
                            (option.kind == Kind::ForcedInclude && findForcedInclude(option.operand, folder, {}, {}));
        const std::string moved = isPath ? move(option.operand) : option.operand;
        if (moved == option.operand)
            continue;
        const std::size_t start = options.find_first_not_of(" \t\r\n", option.start + option.flag.size());
        if (options.compare(option.start, option.flag.size(), option.flag) == 0)
            options.replace(start, option.end - start, quoteForShell(moved));
        else
            options.replace(option.start, option.end - option.start, quoteForShell(option.flag + moved));
    }
    return options;
}

/// Whether the kernel includes a header that it found beside itself, and no longer would.
bool leavesHeadersBehind(const KernelMove& kernel, const NamedFiles& named)
{
    const std::string folder = folderOf(kernel.from);
    const auto isInFolder = [&](const std::string& source) { return folderOf(source) == folder; };
    if (kernel.from.empty() || std::ranges::any_of(named.sources, isInFolder) ||
        std::ranges::count(named.includeFolders, folder) > 0)
        return false;
    ProgramSource program{.sources = {{kernel.from, kernel.to.text}}};
    return collectHeaders(program, {}) && !program.headers.empty();
}

} // namespace

NamedFiles filesNamedBy(const std::string& path, std::string_view text)
{
    NamedFiles files;
    const Result<TomlItem> root = readTomlTree(text);
    if (!root)
        return files;
    for (const auto& [key, item] : pathEntriesOf(*root)) {
        const std::string file = resolvePath(folderOf(path), item->plainText());
        if (key == "options")
            files.options.push_back(item->plainText());
        else if (key == "sources")
            files.sources.push_back(file);
        else if (key == "solution")
            files.solutions.push_back(file);
        else if (key == "include")
            files.includeFolders.push_back(file);
        else if (key != "source")
            files.data.push_back(file);
    }
    collectMacroValues(*root, false, files.macroValues);
    return files;
}

Result<std::string> movedExperiment(const std::string& path, const std::string& text, const std::string& newPath,
                                    const KernelMove& kernel)
{
    const PathMover move = [&](const std::string& written) -> std::string {
        const std::string file = resolvePath(folderOf(path), written);
        const std::filesystem::path target = file == kernel.from ? kernel.to.path : file;
        const bool staysTrue = target == resolvePath(folderOf(newPath), written);
        return staysTrue ? written : target.lexically_relative(folderOf(newPath)).string();
    };
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(text));
    std::vector<std::pair<const TomlItem*, std::string>> changes;
    for (const auto& [key, item] : pathEntriesOf(editor.root())) {
        const std::string written = item->plainText();
        if (const std::string moved = key == "options" ? withMovedPaths(written, folderOf(path), move) : move(written);
            moved != written)
            changes.emplace_back(item, tomlString(moved));
    }
    CLYDE_TRY(editor.replace(changes));
    if (leavesHeadersBehind(kernel, filesNamedBy(newPath, editor.text()))) {
        const std::filesystem::path folder = folderOf(kernel.from);
        CLYDE_TRY(editor.append({"include"}, tomlString(folder.lexically_relative(folderOf(newPath)).string())));
        CLYDE_TRY(editor.move({"include"}, editor.find({"include"})->children.size() - 1, 0));
    }
    return editor.text();
}

} // namespace clyde
