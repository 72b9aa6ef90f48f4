#include "workflows/layouts.h"

#include "base/hash.h"
#include "base/units.h"
#include "diagnostics/build_log.h"
#include "workflows/language_client.h"

#include <QCache>

#include <mutex>

namespace clyde {
namespace {

/// Confirmed layouts, for every thread.
class LayoutMemory {
public:
    std::optional<ElementType> find(const std::string& key)
    {
        const std::scoped_lock lock(m_mutex);
        const ElementType* type = m_types.object(QByteArray::fromStdString(key));
        return type ? std::optional(*type) : std::nullopt;
    }

    void add(const std::string& key, const ElementType& type)
    {
        const std::scoped_lock lock(m_mutex);
        m_types.insert(QByteArray::fromStdString(key), new ElementType(type));
    }

private:
    std::mutex m_mutex;
    QCache<QByteArray, ElementType> m_types{1024};
};

/// Text to follow the source, which compiles only where each claim holds.
class LayoutProbe {
public:
    explicit LayoutProbe(ProgramPlan program) : m_program(std::move(program)) {}

    void add(const std::string& name, const FoundLayout& layout)
    {
        const bool isLinked = m_program.kind == ProgramPlan::Kind::Linked;
        m_text = &(isLinked ? m_program.source.sources[layout.unit] : m_program.source.sources.back()).text;
        m_holder = fmt::format("clyde_probe_{}", m_claims.size());
        // Through a holder, every kind of type is reached by a member's path.
        *m_text += fmt::format("\n\ntypedef struct {{ {} clyde_value; }} {};\n", name, m_holder);
        claim(fmt::format("sizeof({}) == {}", name, layout.type.size),
              fmt::format("'{}' takes {}", name, formatCount(layout.type.size, "byte")));
        addFields(name, layout.type, "clyde_value", 0);
    }

    const ProgramPlan& program() const { return m_program; }

    /// With a false claim at the end of each unit. The compiler then checks the others but never optimises, which is
    /// nearly all of a large program's build.
    ProgramPlan cutShort() const
    {
        ProgramPlan program = m_program;
        program.isMeantToFail = true;
        for (SourceFile& file : std::span(program.source.sources).last(unitCount()))
            file.text += fmt::format("\n\ntypedef char {}[-1];\n", lastClaim);
        return program;
    }

    /// Whether the log of cutShort() shows that the compiler read all, and found fault with nothing else.
    bool isConfirmedBy(std::string_view log) const
    {
        std::size_t ends = 0;
        for (const LogEntry& entry : parseBuildLog(log)) {
            if (entry.kind != LogLine::Kind::Message || entry.severity != Severity::Error)
                continue;
            if ((entry.text + entry.quote).find(lastClaim) == std::string::npos)
                return false;
            ++ends;
        }
        return ends >= unitCount();
    }

    /// The first claim that a failed build's log names.
    std::optional<std::string> refutedBy(std::string_view log) const
    {
        for (std::size_t i = 0; i < m_claims.size(); ++i)
            if (log.find(fmt::format("clyde_claim_{}_", i)) != log.npos)
                return m_claims[i];
        return std::nullopt;
    }

private:
    static constexpr std::string_view lastClaim = "clyde_last_claim";

    std::size_t unitCount() const
    {
        return m_program.kind == ProgramPlan::Kind::Linked ? m_program.source.sources.size() : 1;
    }

    void claim(const std::string& condition, std::string words)
    {
        *m_text += fmt::format("typedef char clyde_claim_{}_[{} ? 1 : -1];\n", m_claims.size(), condition);
        m_claims.push_back(std::move(words));
    }

    void addFields(const std::string& name, const ElementType& type, const std::string& path, std::uint64_t base)
    {
        for (const Field& field : type.fields) {
            std::string member = field.name.empty() ? path : path + "." + field.name;
            const std::uint64_t offset = base + field.offset;
            std::uint64_t size = field.type.size;
            for (const std::uint64_t extent : field.extents)
                size *= extent;
            if (!field.name.empty()) {
                claim(fmt::format("__builtin_offsetof({0}, {1}) == {2} && sizeof((({0}*)0)->{1}) == {3}", m_holder,
                                  member, offset, size),
                      fmt::format("'{}{}' takes {} at offset {}", name, member.substr(member.find_first_of(".[")),
                                  formatCount(size, "byte"), offset));
            }
            for (std::size_t i = 0; i < field.extents.size(); ++i)
                member += "[0]";
            addFields(name, field.type, member, offset);
        }
    }

    ProgramPlan m_program;
    std::string* m_text = nullptr;
    std::string m_holder;
    std::vector<std::string> m_claims;
};

std::string wholeLogOf(const BuildAnswer& answer)
{
    std::string log;
    for (const BuildLog& part : answer.logs)
        log += part.text;
    return log;
}

Result<> confirmLayouts(Session& session, const DeviceInfo& device, const LayoutProbe& probe, Timeout timeout)
{
    Outcome<BuildAnswer> answer = session.build(device, probe.cutShort(), timeout);
    if (answer && probe.isConfirmedBy(wholeLogOf(*answer)))
        return {};
    if (answer)
        answer = session.build(device, probe.program(), timeout);
    if (!answer)
        return tl::unexpected(answer.error().error);
    if (!answer->failed())
        return {};
    const std::string log = wholeLogOf(*answer);
    const std::optional<std::string> claim = probe.refutedBy(log);
    if (!claim)
        return tl::unexpected(
            Error{fmt::format("{} could not confirm the layout of the program's types", device.name), {}, log});
    return tl::unexpected(
        Error{fmt::format("clang finds that {}, but the compiler of {} disagrees", *claim, device.name),
              {},
              "The type may depend on a macro that only the driver defines. Choose with a define of the experiment "
              "instead, or order and pad the fields so that every compiler must agree."});
}

Result<std::vector<FoundLayout>> discoverLayouts(Session& session, const BuiltProgram& program,
                                                 const std::vector<std::string>& names, Timeout timeout)
{
    Result<ClangProgram> text = toClangProgram(program.plan, program.device);
    if (!text)
        return tl::unexpected(
            Error{fmt::format("the layout of '{}' is unknown, because {}", names[0], text.error().message),
                  {},
                  "Use built-in types, or build from `sources`."});
    auto layouts = CLYDE_TRY(askClang(session, LayoutRequest{std::move(*text), names}));
    LayoutProbe probe(program.plan);
    for (std::size_t i = 0; i < names.size(); ++i)
        probe.add(names[i], layouts[i]);
    CLYDE_TRY(confirmLayouts(session, program.device, probe, timeout));
    return layouts;
}

} // namespace

Result<TypeTable> findLayouts(Session& session, const BuiltProgram& program, const std::vector<std::string>& names,
                              Timeout timeout)
{
    static LayoutMemory memory;
    TypeTable table;
    if (names.empty())
        return table;
    const std::string key = hashHex(program.device.id + program.device.driverVersion + fingerprint(program.plan));
    std::vector<std::string> missing;
    for (const std::string& name : names) {
        if (std::optional<ElementType> type = memory.find(key + name))
            table[name] = std::move(*type);
        else
            missing.push_back(name);
    }
    if (missing.empty())
        return table;
    std::vector<FoundLayout> layouts = CLYDE_TRY(discoverLayouts(session, program, missing, timeout));
    for (std::size_t i = 0; i < missing.size(); ++i) {
        memory.add(key + missing[i], layouts[i].type);
        table[missing[i]] = std::move(layouts[i].type);
    }
    return table;
}

TypeTable findUsableLayouts(Session& session, const BuiltProgram& program, const std::vector<std::string>& names,
                            Timeout timeout)
{
    Result<TypeTable> all = findLayouts(session, program, names, timeout);
    if (all || names.size() == 1)
        return all.value_or(TypeTable{});
    TypeTable table;
    for (const std::string& name : names)
        table.merge(findUsableLayouts(session, program, {name}, timeout));
    return table;
}

} // namespace clyde
