#include "experiment/paths.h"

#include "experiment/keys.h"
#include "source/embedded_source.h"
#include "source/headers.h"
#include "source/option_kinds.h"
#include "toml/editor.h"

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

/// A string of the experiment, and what it names.
using PathEntry = std::pair<Key::Names, const Value*>;

void collectStrings(const Value& value, Key::Names names, std::vector<PathEntry>& found)
{
    if (value.kind == Value::Kind::Text)
        found.emplace_back(names, &value);
    for (const Value& child : value.children)
        collectStrings(child, names, found);
}

void collectPathEntries(const Value& table, Table kind, std::vector<PathEntry>& found)
{
    for (const Value& entry : table.entries()) {
        const Key* key = findKey(kind, entry.key);
        if (key && key->names != Key::Names::Nothing)
            collectStrings(entry, key->names, found);
        else if (key && key->inner)
            for (const Value& inner : key->holdsMany ? entry.children : std::span(&entry, 1))
                collectPathEntries(inner, *key->inner, found);
    }
}

std::vector<PathEntry> pathEntriesOf(const Value& root)
{
    std::vector<PathEntry> found;
    collectPathEntries(root, Table::Top, found);
    return found;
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
    ProgramSource program{.sources = {sourceFrom(kernel.from, kernel.to.text).value_or(SourceFile{kernel.from})}};
    return collectHeaders(program, {}) && !program.headers.empty();
}

} // namespace

bool isExperimentFile(std::string_view path)
{
    return extensionOf(path) == ".toml";
}

bool isKernelFile(std::string_view path)
{
    const std::string extension = extensionOf(path);
    return extension == ".cl" || extension == ".ocl" || extension == ".opencl";
}

std::string experimentPathFor(const std::string& sourcePath)
{
    return std::filesystem::path(sourcePath).replace_extension(".clyde.toml").string();
}

std::string scriptPathFor(const std::string& experimentPath)
{
    return std::filesystem::path(experimentPath).replace_extension().replace_extension().string() + "_data.py";
}

NamedFiles filesNamedBy(const std::string& path, std::string_view text)
{
    using Names = Key::Names;
    NamedFiles files;
    const Value root = parseToml(path, text).value_or(Value());
    for (const auto& [names, item] : pathEntriesOf(root)) {
        if (names == Names::Options || names == Names::MacroValues)
            (names == Names::Options ? files.options : files.macroValues).push_back(item->text);
        else if (names != Names::Answer)
            (names == Names::Source     ? files.sources
             : names == Names::Solution ? files.solutions
             : names == Names::Script   ? files.scripts
             : names == Names::Data     ? files.data
                                        : files.includeFolders)
                .push_back(resolvePath(folderOf(path), item->text));
    }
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
    std::vector<std::pair<const Value*, std::string>> changes;
    for (const auto& [names, item] : pathEntriesOf(editor.root())) {
        const std::string moved = names == Key::Names::MacroValues ? item->text
                                  : names == Key::Names::Options   ? withMovedPaths(item->text, folderOf(path), move)
                                                                   : move(item->text);
        if (moved != item->text)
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
