#include "workflows/device_macros.h"

#include "device/simulator_device.h"
#include "diagnostics/functions.h"

#include <set>

namespace clyde {
namespace {

constexpr int macroBits = 32;

/// For each name, whether a condition needs its value, and not only whether it is defined.
using TestedMacros = std::map<std::string, bool, std::less<>>;

class MacroFinder {
public:
    TestedMacros find(const ProgramSource& program)
    {
        for (const Define& define : program.defines)
            addDirectives(fmt::format("#define {} {}", define.name, define.value));
        for (const auto* files : {&program.sources, &program.headers})
            for (const SourceFile& file : *files)
                addDirectives(file.text);
        TestedMacros tested;
        std::set<std::pair<std::string, bool>> seen;
        while (!m_pending.empty()) {
            const auto [name, needsValue] = m_pending.back();
            m_pending.pop_back();
            if (!seen.emplace(name, needsValue).second)
                continue;
            // A program may define one of the device's own macros where that is missing.
            const auto [first, end] = m_bodies.equal_range(name);
            if (first == end || name.starts_with("cl_") || name.starts_with("FP_"))
                tested[name] |= needsValue;
            for (auto body = first; body != end && needsValue; ++body)
                m_pending.insert(m_pending.end(), body->second.begin(), body->second.end());
        }
        return tested;
    }

private:
    using Mentions = std::vector<std::pair<std::string, bool>>;

    static Mentions mentionsIn(Tokens words)
    {
        Mentions mentions;
        const auto is = [words](std::size_t index, std::string_view text) {
            return index < words.size() && words[index].text == text;
        };
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string_view name = words[i].text;
            if (words[i].kind == Token::Kind::Identifier && name != "defined" && !name.starts_with("__has_") &&
                name != "__LINE__" && name != "__COUNTER__" && name != "__VA_ARGS__")
                mentions.emplace_back(name, !is(i - 1, "defined") && !(is(i - 1, "(") && is(i - 2, "defined")));
        }
        return mentions;
    }

    void addDirectives(const std::string& text)
    {
        const std::vector<Token> tokens = tokenize(text);
        for (const Tokens line : directivesIn(tokens))
            if (line.size() > 2)
                addDirective(line[1].text, line.subspan(2));
    }

    void addDirective(std::string_view directive, Tokens rest)
    {
        if (directive == "define")
            m_bodies.emplace(rest.front().text, mentionsIn(rest.subspan(1)));
        else if (directive == "if" || directive == "elif")
            std::ranges::copy(mentionsIn(rest), std::back_inserter(m_pending));
        else if (directive == "ifdef" || directive == "ifndef")
            for (const auto& [name, needsValue] : mentionsIn(rest.first(1)))
                m_pending.emplace_back(name, false);
    }

    std::multimap<std::string, Mentions> m_bodies;
    Mentions m_pending;
};

/// It has a kernel for each macro that is defined, with a parameter for each bit of its value. So it needs no launch.
std::string probeFor(const TestedMacros& macros)
{
    std::string text = "kernel void clyde_macros(void) {}\n";
    for (const auto& [name, needsValue] : macros) {
        text += fmt::format("#ifdef {0}\nkernel void clyde_macro_{0}(char none\n", name);
        for (int bit = 0; needsValue && bit < macroBits; ++bit)
            text += fmt::format("#if ({} + 0) >> {} & 1\n, char bit{}\n#endif\n", name, bit, bit);
        text += ") {}\n#endif\n";
    }
    return text;
}

std::string settingOf(const std::string& name, bool needsValue, const std::vector<KernelInfo>& kernels)
{
    const auto kernel = std::ranges::find(kernels, "clyde_macro_" + name, &KernelInfo::name);
    if (kernel == kernels.end() || !needsValue)
        return (kernel == kernels.end() ? "!" : "") + name;
    std::uint32_t bits = 0;
    for (int bit = 0; bit < macroBits; ++bit)
        bits |= std::uint32_t(std::ranges::count(kernel->parameters, fmt::format("bit{}", bit), &ParameterInfo::name))
                << bit;
    return fmt::format("{}={}", name, std::int32_t(bits));
}

} // namespace

Outcome<std::vector<std::string>> findDeviceMacros(Session& session, const DeviceInfo& device,
                                                   const ProgramSource& program, Timeout timeout)
{
    TestedMacros macros = MacroFinder().find(program);
    std::vector<std::string> options;
    for (bool mayRetry = true; !macros.empty();) {
        const ProgramPlan probe{.source = {.sources = {{{}, probeFor(macros)}}, .options = program.options}};
        const BuildAnswer answer = CLYDE_TRY(session.build(device, probe, timeout));
        if (answer.failed() && std::exchange(mayRetry, false)) { // a macro is no number
            for (auto& [name, needsValue] : macros)
                needsValue = false;
            continue;
        }
        for (const auto& [name, needsValue] : answer.failed() ? TestedMacros() : macros)
            options.push_back(std::string(macroOption) + settingOf(name, needsValue, answer.kernels));
        break;
    }
    return options;
}

} // namespace clyde
