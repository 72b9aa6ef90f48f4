#pragma once

#include "experiment/experiment.h"
#include "toml/editor.h"

#include <string>
#include <vector>

namespace clyde {

/// An experiment's text, seen through the variant in use.
class ExperimentDocument : public TomlEditor {
public:
    /// It must be TOML, but need not be a valid experiment.
    static Result<ExperimentDocument> open(const std::string& path, std::string text, std::string variant = {});

    tl::expected<Experiment, Diagnostics> read() const { return readExperiment(root()); }

    void useVariant(std::string variant) { m_variant = std::move(variant); }
    const std::string& variant() const { return m_variant; }
    /// The variant's own item where it has one, else the experiment's.
    TomlPath inEffect(const TomlPath& path) const;
    TomlPath steps() const { return inEffect({"steps"}); }
    /// The steps in a list that name a kernel, through groups too.
    std::vector<TomlPath> kernelStepsIn(const TomlPath& list) const;
    std::vector<std::string> keysOf(const TomlPath& table) const;
    /// The keys of a top table, and those that the variant adds to it.
    std::vector<std::string> keysInEffect(const std::string& table) const;
    std::size_t lengthOf(const TomlPath& list) const;
    /// Of a list of sizes or paths, which may be written as its one value.
    std::vector<TomlPath> elementsOf(const TomlPath& list) const;
    /// The names of the buffers, then of the images.
    std::vector<std::string> memoryNames() const;
    TomlPath memoryPath(const std::string& name) const;

    /// A scalar, or the elements of a list with commas between them, as typed into a form.
    std::string typedText(const TomlPath& path) const;
    /// Sets the item, or removes it if `value` is empty.
    Result<> setOrRemove(const TomlPath& path, const std::string& value);
    /// Removes an item, and each table or list around it that is then empty, but none whose path has `kept` keys or
    /// fewer.
    Result<> prune(TomlPath path, std::size_t kept = 0);

private:
    explicit ExperimentDocument(TomlEditor editor) : TomlEditor(std::move(editor)) {}

    std::string m_variant;
};

} // namespace clyde
