#pragma once

#include "experiment/toml_edit.h"

#include <string>
#include <vector>

namespace clyde {

/// An experiment's text, seen through the variant in use.
class Sheet : public TomlEditor {
public:
    Sheet(TomlEditor editor, std::string variant);

    const std::string& variant() const { return m_variant; }
    /// The variant's own item where it has one, else the experiment's.
    TomlPath inEffect(const TomlPath& path) const;
    TomlPath steps() const { return inEffect({"steps"}); }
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

private:
    std::string m_variant;
};

/// The TOML for what was typed; empty for nothing. A list's commas may be spreadsheet tabs or line ends too.
std::string expressionNotation(std::string_view typed);
std::string stringNotation(std::string_view typed);
std::string listNotation(std::string_view typed);
/// A list only if there are several values.
std::string valueNotation(std::string_view typed);
/// As listNotation(), and "16 x 16" is two sizes.
std::string sizesNotation(std::string_view typed);

} // namespace clyde
