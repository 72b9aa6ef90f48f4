#include "experiment/document.h"

#include "base/text.h"

#include <algorithm>

namespace clyde {

Result<ExperimentDocument> ExperimentDocument::open(const std::string& path, std::string text, std::string variant)
{
    ExperimentDocument document(CLYDE_TRY(TomlEditor::open(std::move(text), path)));
    document.useVariant(std::move(variant));
    return document;
}

std::vector<TomlPath> ExperimentDocument::kernelStepsIn(const TomlPath& list) const
{
    std::vector<TomlPath> steps;
    const Value* all = find(list);
    for (std::size_t i = 0; const Value* step = all ? all->find(i) : nullptr; ++i) {
        if (step->find("kernel"))
            steps.push_back(list / i);
        if (step->find("steps"))
            std::ranges::move(kernelStepsIn(list / i / "steps"), std::back_inserter(steps));
    }
    return steps;
}

TomlPath ExperimentDocument::inEffect(const TomlPath& path) const
{
    TomlPath own{"variants", m_variant};
    own.insert(own.end(), path.begin(), path.end());
    return find(own) ? own : path;
}

std::vector<std::string> ExperimentDocument::keysOf(const TomlPath& table) const
{
    std::vector<std::string> keys;
    if (const Value* item = find(table); item && item->isTable())
        std::ranges::transform(item->children, std::back_inserter(keys), &Value::key);
    return keys;
}

std::vector<std::string> ExperimentDocument::keysInEffect(const std::string& table) const
{
    std::vector<std::string> keys = keysOf({table});
    for (std::string& key : keysOf({"variants", m_variant, table}))
        if (!find({table, key}))
            keys.push_back(std::move(key));
    return keys;
}

std::size_t ExperimentDocument::lengthOf(const TomlPath& list) const
{
    const Value* item = find(list);
    return item && item->isList() ? item->children.size() : 0;
}

std::vector<TomlPath> ExperimentDocument::elementsOf(const TomlPath& list) const
{
    std::vector<TomlPath> paths;
    if (const Value* item = find(list))
        for (std::size_t i = 0; i < item->elements().size(); ++i)
            paths.push_back(item->isList() ? list / i : list);
    return paths;
}

std::vector<std::string> ExperimentDocument::memoryNames() const
{
    std::vector<std::string> names = keysOf({"buffers"});
    std::ranges::move(keysOf({"images"}), std::back_inserter(names));
    return names;
}

TomlPath ExperimentDocument::memoryPath(const std::string& name) const
{
    return {find({"images", name}) ? "images" : "buffers", name};
}

std::string ExperimentDocument::typedText(const TomlPath& path) const
{
    const auto typed = [this](const Value& item) {
        return item.kind == Value::Kind::Number ? replaceAll(notationOf(item), "_", "")
               : item.isScalar()                ? item.plainText()
                                                : notationOf(item);
    };
    const Value* item = find(path);
    if (!item || !item->isList())
        return item ? typed(*item) : "";
    std::string text;
    for (const Value& element : item->children)
        text += (text.empty() ? "" : ", ") + typed(element);
    return text;
}

Result<> ExperimentDocument::prune(TomlPath path, std::size_t kept)
{
    CLYDE_TRY(remove(path));
    for (path.pop_back(); path.size() > kept && (!find(path) || find(path)->children.empty()); path.pop_back())
        CLYDE_TRY(remove(path));
    return {};
}

Result<> ExperimentDocument::setOrRemove(const TomlPath& path, const std::string& value)
{
    return value.empty() ? remove(path) : set(path, value);
}

} // namespace clyde
