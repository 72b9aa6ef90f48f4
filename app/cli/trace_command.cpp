#include "base/shell_words.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/buffer_output.h"
#include "cli/commands.h"
#include "cli/run_output.h"
#include "cli/trace_output.h"
#include "trace/values.h"

namespace clyde {
namespace {

struct TraceOptions {
    std::optional<std::string> item;
    std::optional<std::string> element;
    std::string step;
    std::optional<std::uint64_t> iteration;
    std::optional<std::uint64_t> launch; ///< from 0
    std::uint64_t depth = 2;
    std::uint64_t limit = 1000;
    bool counts = false;
};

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
    Report prepared = prepareForTrace(session, request);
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

int traceWanted(const Options& options, const TraceOptions& wanted)
{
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

} // namespace

Action traceCommand(Syntax& syntax, Options& options)
{
    const auto wanted = std::make_shared<TraceOptions>();
    const auto keepIn = [](std::optional<std::string>& target) {
        return [&target](const std::string& text) {
            target = text;
            return Result<>();
        };
    };
    addFileOptions(syntax, options);
    addBufferOptions(syntax, options);
    syntax.value("--item", "X[,Y,Z]", "The global id of a work-item", keepIn(wanted->item));
    syntax.value("--element", "ELEMENT", "An element, such as 'y[5]' or 'image[3, 7].x'", keepIn(wanted->element));
    syntax.exclude("--element", "--item");
    syntax.text("--step", "STEP",
                "A step's number from 1, or its kernel (default: the first that has the work-item; for an element, the "
                "end of the run)",
                wanted->step);
    syntax.count("--iteration", "NUMBER", "The pass of a repeated step, from 0", 0, UINT64_MAX,
                 [wanted](std::uint64_t pass) { wanted->iteration = pass; });
    syntax.count("--launch", "NUMBER", "In place of those two: a launch's number in the whole run, from 1", 1,
                 UINT64_MAX, [wanted](std::uint64_t number) { wanted->launch = number - 1; });
    syntax.exclude("--launch", "--step");
    syntax.exclude("--launch", "--iteration");
    syntax.count("--depth", "COUNT", "Follow an element back through this many writes (default: 2)", 1, 64,
                 [wanted](std::uint64_t depth) { wanted->depth = depth; });
    syntax.need("--depth", "--element");
    syntax.count("--limit", "COUNT", "List at most this many lines or reads; 0 for all (default: 1000)", 0, UINT64_MAX,
                 [wanted](std::uint64_t limit) { wanted->limit = limit; });
    syntax.flag("--counts", "Also show each line's executions, accesses, coalescing and bank conflicts",
                wanted->counts);
    addBuildOptions(syntax, options);
    addExperimentOptions(syntax, options);
    return [&options, wanted] { return traceWanted(options, *wanted); };
}

std::string commandLineFor(std::string_view name, const Request& request)
{
    std::string command = fmt::format("clyde {}", name);
    const auto add = [&command](std::string_view option, const std::string& value) {
        if (!value.empty())
            command += fmt::format("{} {}", option, quoteForShell(value));
    };
    for (const std::string& file : request.files)
        add("", displayPath(absolutePath(file)));
    add(" --kernel", request.kernel);
    add(" --device", request.device);
    add(" --sub-group-size", request.subGroupSize ? std::to_string(*request.subGroupSize) : "");
    add(" --host", request.host);
    add(" --seed", request.overrides.seed == 0 ? "" : std::to_string(request.overrides.seed));
    add(" --variant", request.overrides.variant);
    for (const Define& setting : request.overrides.settings)
        command += fmt::format(" --set {}={}", quoteForShell(setting.name), quoteForShell(setting.value));
    for (const Define& define : request.overrides.defines)
        command += fmt::format(" -D {}={}", quoteForShell(define.name), quoteForShell(define.value));
    for (const std::string& folder : request.overrides.includeFolders)
        add(" -I", folder);
    if (!request.overrides.options.empty())
        command += " --options=" + quoteForShell(request.overrides.options);
    return command;
}

void suggestTraces(Report& report, const Request& request)
{
    const std::string command = commandLineFor("trace", request);
    auto diagnostic = report.diagnostics.begin();
    for (std::size_t index = 0; index < report.run->checks.size(); ++index) {
        const CheckPlan& check = report.plan->checks[index];
        if (report.run->checks[index].passed)
            continue;
        diagnostic = std::ranges::find(diagnostic, report.diagnostics.end(), Origin::Check, &Diagnostic::origin);
        std::string& help = diagnostic++->help;
        if (std::holds_alternative<ExpectedSum>(check.expected) || report.run->checks[index].provesNothing() ||
            report.source->source.sources.empty())
            continue;
        const BufferPlan& buffer = report.plan->buffers[check.buffer];
        const Mismatch& first = report.run->checks[index].comparison.first.front();
        help += fmt::format("{}To see where it came from: {} --element {}", help.empty() ? "" : "\n", command,
                            quoteForShell(describeCell(buffer.name, buffer.contents, first.index, first.column)));
    }
}

} // namespace clyde
