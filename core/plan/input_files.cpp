#include "plan/input_files.h"

#include "experiment/paths.h"
#include "source/embedded_source.h"
#include "source/headers.h"
#include "source/option_kinds.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace clyde {
namespace {

/// Gathers all variants into one program, which therefore reaches every header that any of them does.
class InputCollector {
public:
    explicit InputCollector(const InputFiles& inputs) : m_unsaved(inputs.unsaved), m_paths(inputs.others)
    {
        for (const std::string& given : inputs.files) {
            const std::string file = absolutePath(given);
            if (extensionOf(file) != ".toml")
                addSource(file);
            addExperiment(extensionOf(file) == ".toml" ? file : experimentPathFor(file));
        }
        const Overrides& overrides = inputs.overrides;
        addOptions(overrides.options, ".");
        extend(m_program.includeFolders, overrides.includeFolders);
        extend(m_program.defines, overrides.defines);
        extend(m_program.defines, overrides.settings);
    }

    std::vector<std::string> collect()
    {
        for (const auto& [name, folder] : m_forcedIncludes)
            if (const Result<std::string> path = findForcedInclude(name, folder, m_program, m_unsaved))
                m_program.forcedIncludes.push_back(*path);
        (void)collectHeaders(m_program, m_unsaved); // past its limits, the build is refused too
        std::ranges::transform(m_program.headers, std::back_inserter(m_paths), &SourceFile::path);
        return m_paths;
    }

private:
    template <typename T>
    static void extend(std::vector<T>& list, const std::vector<T>& more)
    {
        for (const T& item : more)
            if (std::ranges::find(list, item) == list.end())
                list.push_back(item);
    }

    void addSource(const std::string& path)
    {
        m_paths.push_back(path);
        if (m_program.findFile(path) == nullptr)
            m_program.sources.push_back(
                sourceFrom(path, readText(path, m_unsaved).value_or("")).value_or(SourceFile{path}));
        extend(m_program.includeFolders, {folderOf(path)});
    }

    void addOptions(const std::string& text, const std::string& folder)
    {
        const BuildOptions options = sortBuildOptions(text, folder).value_or(BuildOptions());
        extend(m_program.includeFolders, options.includeFolders);
        extend(m_program.defines, options.defines);
        for (const std::string& name : options.forcedIncludes)
            m_forcedIncludes.emplace_back(name, folder);
    }

    void addExperiment(const std::string& path)
    {
        m_paths.push_back(path);
        const NamedFiles named = filesNamedBy(path, readText(path, m_unsaved).value_or(""));
        for (const auto* sources : {&named.sources, &named.solutions})
            for (const std::string& source : *sources)
                addSource(source);
        for (const std::string& options : named.options)
            addOptions(options, folderOf(path));
        for (const std::string& value : named.macroValues)
            m_program.defines.push_back({"", value});
        extend(m_program.includeFolders, named.includeFolders);
        extend(m_paths, named.data);
        extend(m_paths, named.scripts);
    }

    const TextOverlay& m_unsaved;
    std::vector<std::string> m_paths;
    std::vector<std::pair<std::string, std::string>> m_forcedIncludes; ///< each with the folder of its options
    ProgramSource m_program;
};

} // namespace

Result<> InputFiles::checkOutputs(const std::vector<std::string>& outputs) const
{
    std::optional<std::vector<std::string>> inputs;
    std::set<std::string> targets;
    for (const std::string& output : outputs) {
        std::error_code absent;
        // The file that writeFile() replaces.
        const std::string target = std::filesystem::weakly_canonical(std::filesystem::absolute(output, absent), absent);
        if (std::filesystem::is_character_file(target, absent)) // such as /dev/null
            continue;
        if (!targets.insert(target).second)
            return fail("two outputs would both be written to '{}'", output);
        if (!std::filesystem::exists(target, absent))
            continue;
        if (!inputs)
            inputs = InputCollector(*this).collect();
        for (const std::string& input : *inputs)
            if (std::filesystem::equivalent(input, target, absent))
                return tl::unexpected(Error{
                    .message = fmt::format("writing '{}' would overwrite an input, '{}'", output, fileNameOf(input)),
                    .help = "Choose another name or folder."});
    }
    return {};
}

} // namespace clyde
