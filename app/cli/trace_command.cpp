#include "base/text.h"
#include "base/units.h"
#include "cli/buffer_output.h"
#include "cli/commands.h"
#include "cli/run_output.h"
#include "cli/trace_output.h"
#include "trace/values.h"

namespace clyde {
namespace {

constexpr std::size_t mostReadsFollowed = 8; ///< of one write
constexpr std::size_t mostFollowedInAll = 200;
constexpr std::size_t mostReadsInText = 16;

/// Describes a value's origin, and the origins of what its writer read, as a tree.
class OriginWriter {
public:
    OriginWriter(Session& session, const Request& request, std::uint64_t limit)
        : m_session(session), m_request(request), m_limit(limit)
    {
    }

    JsonValue describe(const TraceReport& traced, std::uint64_t depth, const std::string& indent)
    {
        const Provenance& origin = *traced.provenance;
        text += indent + describeProvenance(origin, *traced.report.plan) + '\n';
        JsonValue json{
            {"element", origin.target},
            {"value", origin.value.empty() ? JsonValue() : valueTextToJson(origin.value)},
            {"source", std::array{"write", "declared", "unwritten"}.at(static_cast<std::size_t>(origin.source))},
            {"file", displayPath(origin.location.file)},
            {"line", origin.location.line}};
        if (!origin.trace)
            return json;
        json.update(itemToJson(*origin.trace, origin.cursor().item));
        json["read_count"] = origin.reads.size();
        json["reads"] = JsonValue::array();
        text += fmt::format("{}    {}\n", indent, codeAt(traced.report, origin.location));
        for (std::size_t index = 0; index < std::min<std::uint64_t>(origin.reads.size(), m_limit); ++index)
            json["reads"].push_back(describeRead(origin, index, depth, indent + "  "));
        if (const std::size_t shown = std::min<std::uint64_t>(m_limit, mostReadsInText); origin.reads.size() > shown)
            text += fmt::format("{}  … and {}\n", indent, formatCount(origin.reads.size() - shown, "earlier read"));
        return json;
    }

    std::string text;
    Diagnostics warnings;

private:
    JsonValue describeRead(const Provenance& origin, std::size_t index, std::uint64_t depth, const std::string& indent)
    {
        const GroupTrace& trace = *origin.trace;
        const MemoryAccess& read = trace.accesses[origin.reads[index]];
        JsonValue json = accessToJson(trace, read);
        if (index < mostReadsInText)
            text += fmt::format("{}read {} = {} at {}\n", indent, describeTarget(trace, read),
                                describeValue(trace, read), lineToText(trace.locationOf(read)));
        if (depth == 1 || index >= mostReadsFollowed || m_followed++ >= mostFollowedInAll)
            return json;
        const TraceReport earlier = traceRead(m_session, m_request, origin.trace, origin.reads[index]);
        for (Diagnostic diagnostic : earlier.report.diagnostics)
            if (diagnostic.origin == Origin::Run && diagnostic.severity != Severity::Note) {
                diagnostic.severity = Severity::Warning;
                warnings.push_back(std::move(diagnostic));
            }
        if (earlier.provenance)
            json["origin"] = describe(earlier, depth - 1, indent + "  ");
        else
            m_followed = mostFollowedInAll;
        return json;
    }

    Session& m_session;
    const Request& m_request;
    std::uint64_t m_limit;
    std::size_t m_followed = 0;
};

Result<Id3> readItemId(std::string_view text)
{
    std::string_view rest = trimmed(text);
    if (rest.starts_with('(') && rest.ends_with(')'))
        rest = rest.substr(1, rest.size() - 2);
    Id3 id{};
    for (std::uint64_t& coordinate : id) {
        const std::size_t comma = rest.find(',');
        const Int128 value = Number::parse(trimmed(rest.substr(0, comma))).value_or(-1).toWhole().value_or(-1);
        if (value < 0 || value > UINT64_MAX)
            break;
        coordinate = static_cast<std::uint64_t>(value);
        if (comma == std::string_view::npos)
            return id;
        rest.remove_prefix(comma + 1);
    }
    return fail("--item: '{}' is not a global id; write one as 5, 5,3 or 5,3,0", text);
}

Result<TraceReport> traceWantedItem(Session& session, const Request& request, const TraceOptions& wanted)
{
    const Id3 item = CLYDE_TRY(readItemId(*wanted.item));
    return traceItem(session, request, {item, wanted.launch, wanted.step, wanted.iteration.value_or(0)});
}

Result<TraceReport> traceWantedElement(Session& session, const Request& request, const TraceOptions& wanted)
{
    Report prepared = prepareExperiment(session, request);
    if (!prepared.plan)
        return TraceReport{std::move(prepared)};
    const Plan& plan = *prepared.plan;
    ElementQuery query = CLYDE_TRY(readElementQuery(plan, *wanted.element));
    std::optional<std::uint64_t> launch = wanted.launch;
    if (wanted.iteration && wanted.step.empty() && plan.steps.size() > 1)
        return fail("--iteration needs --step, since the experiment has {}", formatCount(plan.steps.size(), "step"));
    if (wanted.iteration || !wanted.step.empty())
        launch =
            CLYDE_TRY(findNamedLaunch(plan, wanted.step.empty() ? "1" : wanted.step, wanted.iteration.value_or(0)));
    return traceElement(session, request, launch ? asLeftByLaunch(plan, query, *launch) : query);
}

void addOrigin(CommandOutput& output, TraceReport& traced, OriginWriter writer, std::uint64_t depth)
{
    output.json["origin"] = writer.describe(traced, depth, "");
    output.text += writer.text;
    Diagnostics& diagnostics = traced.report.diagnostics;
    for (Diagnostic& warning : writer.warnings)
        if (std::ranges::find(diagnostics, warning.location, &Diagnostic::location) == diagnostics.end())
            diagnostics.push_back(std::move(warning));
}

/// `word` as a shell reads it back.
std::string shellWord(const std::string& word)
{
    const bool isPlain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-./=:,+").find(char(letter)) != std::string_view::npos;
    });
    return isPlain ? word : '\'' + replaceAll(word, "'", "'\\''") + '\'';
}

} // namespace

int traceCommand(const Options& options)
{
    const TraceOptions& wanted = options.trace;
    const Request request = withExperimentBeside(options.request);
    Session session;
    Result<TraceReport> answer = wanted.item      ? traceWantedItem(session, request, wanted)
                                 : wanted.element ? traceWantedElement(session, request, wanted)
                                                  : fail("say what to trace: --item X[,Y,Z] or --element 'y[5]'");
    TraceReport traced = answer.value_or(TraceReport());
    if (!answer)
        refuse(traced.report, answer.error());

    CommandOutput output;
    const std::uint64_t limit = wanted.limit == 0 ? UINT64_MAX : wanted.limit;
    if (traced.provenance)
        addOrigin(output, traced, OriginWriter(session, request, limit), wanted.depth);
    else if (traced.trace)
        addHistory(output, traced, limit);
    if (traced.trace && !traced.report.output.empty())
        output.text += fmt::format("\nPrinted in the simulator:\n{}\n", trimmed(traced.report.output));
    if (traced.trace)
        addLineCounts(output, traced, wanted.counts);
    if ((traced.trace || traced.provenance) && !(options.printed.empty() && options.saved.empty()))
        addBuffersOfRun(output, traced.report, session, options);
    return finish(options, traced.report, output);
}

void suggestTraces(Report& report, const Request& request)
{
    std::string command = "clyde trace";
    const auto add = [&command](std::string_view option, const std::string& value) {
        if (!value.empty())
            command += fmt::format("{} {}", option, shellWord(value));
    };
    for (const std::string& file : request.files)
        add("", displayPath(absolutePath(file)));
    add(" --kernel", request.kernel);
    add(" --device", request.device);
    add(" --variant", request.overrides.variant);
    for (const Define& setting : request.overrides.settings)
        add(" --set", setting.name + '=' + setting.value);
    for (const Define& define : request.overrides.defines)
        add(" -D", define.name + '=' + define.value);
    for (const std::string& folder : request.overrides.includeFolders)
        add(" -I", folder);
    if (!request.overrides.options.empty())
        add("", "--options=" + request.overrides.options);

    auto diagnostic = report.diagnostics.begin();
    for (std::size_t index = 0; index < report.run->checks.size(); ++index) {
        const CheckPlan& check = report.plan->checks[index];
        if (report.run->checks[index].passed)
            continue;
        diagnostic = std::ranges::find(diagnostic, report.diagnostics.end(), Origin::Check, &Diagnostic::origin);
        std::string& help = diagnostic++->help;
        if (std::holds_alternative<ExpectedSum>(check.expected) || report.source->source.sources.empty())
            continue;
        const BufferPlan& buffer = report.plan->buffers[check.buffer];
        const Mismatch& first = report.run->checks[index].comparison.first.front();
        help += fmt::format("{}To see where it came from: {} --element {}", help.empty() ? "" : "\n", command,
                            shellWord(describeCell(buffer.name, buffer.contents, first.index, first.column)));
    }
}

} // namespace clyde
