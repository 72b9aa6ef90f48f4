#pragma once

#include "export/host_text.h"

#include <map>

namespace clyde::host {

/// The device's types as the host spells them. It declares each struct when it is first named.
class Types {
public:
    Types(HostLanguage language, Names& names) : m_declarations(language), m_names(names) {}

    std::string nameOf(Scalar scalar) const;
    std::string nameOf(const ElementType& type);
    /// For each of columnsOf(type), what follows one element to reach it: ".pos.s[0]", or ["pos"][0] in Python.
    /// With `ofAll`, Python's follow a whole array instead, and give that column of it.
    std::vector<std::string> pathsOf(const ElementType& type, bool ofAll = false) const;

    const Text& declarations() const { return m_declarations; }

private:
    void declareMembers(Text& text, const ElementType& type);
    std::vector<std::string> listFields(const ElementType& type);

    Text m_declarations;
    Names& m_names;
    std::map<std::string, std::string> m_structs; ///< by the user's name
};

} // namespace clyde::host
