#pragma once

#include "draft/model.h"
#include "toml/editor.h"

#include <set>

namespace clyde::drafting {

/// Words a kernel's defaults in TOML, and gathers the params and buffers that those words need.
class DraftWriter {
public:
    struct Memory {
        std::string table; ///< "buffers" or "images"
        std::string name;
        TomlEntries entries;
    };

    /// New params and buffers avoid the `taken` names.
    DraftWriter(const KernelInfo& kernel, const BuiltProgram& program, KernelDraft draft,
                std::set<std::string> taken = {});

    const KernelDraft& draft() const { return m_draft; }
    /// Has an expression of the experiment stand for a knob, unless one does already.
    void adopt(const std::string& symbol, const std::string& expression);

    std::string expression(const Polynomial& value);
    /// `global`, and `local` where the kernel needs one.
    TomlEntries launch();
    std::string argument(std::size_t parameter);
    /// `random = ...` for the buffer or image of a parameter.
    std::string randomRange(std::size_t parameter);

    TomlEntries params() const;
    TomlEntries sliders() const;
    const std::vector<Memory>& memory() const { return m_memory; }
    /// Adds the params, sliders, buffers and images to an experiment.
    Result<> addTo(TomlEditor& editor) const;

private:
    std::string claimName(const std::string& symbol);
    std::string spell(const std::string& symbol);
    std::string valueNotation(const std::string& path, const ElementType& type);
    std::string addMemory(std::size_t parameter);

    const KernelInfo& m_kernel;
    const BuiltProgram& m_program;
    KernelDraft m_draft;
    std::set<std::string> m_taken;
    std::map<std::string, std::string> m_spellings;
    std::set<std::string> m_declared; ///< the knobs that become new params
    std::vector<Memory> m_memory;
};

} // namespace clyde::drafting
