#include "gui/window/experiment_paths.h"

#include "base/files.h"
#include "experiment/toml_edit.h"

#include <filesystem>

namespace clyde {
namespace {

struct PathEntry {
    std::string key;
    const TomlItem* item;
};

void collectPathEntries(const TomlItem& table, std::vector<PathEntry>& found)
{
    for (const TomlItem& child : table.children) {
        if (child.key == "sources" || child.key == "include") {
            for (const TomlItem& element : child.children)
                found.push_back({child.key, &element});
        } else if (child.kind == TomlItem::Kind::Scalar &&
                   (child.key == "file" || child.key == "binary" || child.key == "spirv")) {
            found.push_back({child.key, &child});
        } else if (child.key == "buffers" || child.key == "images" || child.key == "checks" ||
                   child.key == "variants") {
            for (const TomlItem& member : child.children)
                collectPathEntries(member, found);
        }
    }
}

std::vector<PathEntry> pathEntriesOf(const TomlItem& root)
{
    std::vector<PathEntry> found;
    collectPathEntries(root, found);
    return found;
}

} // namespace

NamedFiles filesNamedBy(const std::string& path, std::string_view text)
{
    NamedFiles files;
    if (const auto root = readTomlTree(text))
        for (const auto& [key, item] : pathEntriesOf(*root))
            if (key != "include")
                (key == "sources" ? files.sources : files.data)
                    .push_back(resolvePath(folderOf(path), item->plainText()));
    return files;
}

Result<std::string> followKernel(const std::string& path, const std::string& text, const std::string& oldKernel,
                                 const std::string& newKernel)
{
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(text));
    std::vector<std::pair<const TomlItem*, std::string>> changes;
    for (const PathEntry& entry : pathEntriesOf(editor.root())) {
        const std::string written = entry.item->plainText();
        const std::string file = resolvePath(folderOf(path), written);
        const std::filesystem::path target = file == oldKernel ? newKernel : file;
        if (target != resolvePath(folderOf(newKernel), written))
            changes.emplace_back(entry.item, tomlString(target.lexically_relative(folderOf(newKernel)).string()));
    }
    CLYDE_TRY(editor.replace(changes));
    return editor.text();
}

} // namespace clyde
