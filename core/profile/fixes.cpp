#include "profile/fixes.h"

#include "base/checked.h"
#include "base/units.h"
#include "diagnostics/macros.h"
#include "diagnostics/program_index.h"
#include "experiment/document.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "trace/warp_request.h"
#include "workflows/local_sizes.h"
#include <bit>
#include <cfloat>
#include <fmt/ranges.h>
#include <numeric>

namespace clyde {
namespace {

/// "f" for a double literal, "_F" for M_PI and its kin, and else nothing.
std::string_view suffixForFloat(const Token& token)
{
    const std::string_view text = token.text;
    if (token.kind == Token::Kind::Identifier)
        return isAmong(text, {"M_E", "M_LOG2E", "M_LOG10E", "M_LN2", "M_LN10", "M_PI", "M_PI_2", "M_PI_4", "M_1_PI",
                              "M_2_PI", "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2"})
                   ? "_F"
                   : "";
    const bool isDouble = token.kind == Token::Kind::Number && text.find_first_of(".eE") != std::string_view::npos &&
                          text.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
    const double size = isDouble ? Number::parse(text).value_or(0).toDouble() : 0;
    return isDouble && (size == 0 || (size >= FLT_MIN && size <= FLT_MAX)) ? "f" : "";
}

std::optional<Fix> makeLiteralsFloat(const Culprits& culprits, ProgramIndex& index)
{
    const WrittenMacros macros(index);
    std::vector<Tokens> texts;
    for (const SourceLocation& line : culprits.lines)
        if (const IndexedFile* file = index.find(line.file))
            texts.push_back(file->tokensOnLine(line.line));
    Fix fix{"Make the literals float"};
    std::set<const Macro*> followed;
    std::set<const char*> changed;
    for (std::size_t next = 0; next < texts.size(); ++next) {
        for (const Token& token : Tokens(texts[next])) {
            const auto isMeant = [&token](const Macro& macro) { return macro.name == token.text; };
            for (const Macro& macro : macros.all())
                if (isMeant(macro) && followed.insert(&macro).second)
                    texts.push_back(macro.body);
            const SourceLocation place = index.locate(token.text);
            if (!suffixForFloat(token).empty() && place.line > 0 && std::ranges::none_of(macros.all(), isMeant) &&
                changed.insert(token.text.data()).second)
                fix.replacements.push_back({place, fmt::format("{}{}", token.text, suffixForFloat(token))});
        }
    }
    return fix.replacements.empty() ? std::nullopt : std::optional(std::move(fix));
}

/// Safe only where every use of the name picks one element.
std::optional<Fix> padRows(const CountedAccess& access, ProgramIndex& index)
{
    const IndexedFile* file = index.find(access.line.file);
    if (file == nullptr || access.paddedUnits > access.units / 2 + access.leastUnits / 2)
        return std::nullopt;
    const Tokens tokens = file->tokens();
    const std::size_t use = file->tokenIndexAt({access.line.file, access.line.line, 1});
    const auto isDeclaration = [&](std::size_t at) {
        std::size_t start = at;
        while (start > 0 && !isAmong(tokens[start - 1].text, {";", "{", "}", "(", "="}))
            --start;
        return tokens[at].text == access.object && std::any_of(&tokens[start], &tokens[at], [](const Token& token) {
                   return isAmong(token.text, {"local", "__local"});
               });
    };
    std::size_t declaration = std::min(use, tokens.size() - 1);
    while (declaration > 0 && !isDeclaration(declaration))
        --declaration;

    std::optional<std::size_t> subscripts;
    Tokens extent;
    for (std::size_t at = declaration, depth = 1; at > 0 && at < tokens.size() && depth > 0; ++at) {
        depth += tokens[at].text == "{" ? 1 : tokens[at].text == "}" ? -1 : 0;
        if (tokens[at].text != access.object)
            continue;
        std::size_t count = 0;
        for (std::size_t open = at + 1; open < tokens.size() && tokens[open].text == "[";
             open = closingBracket(tokens, open) + 1, ++count)
            extent = at == declaration ? tokens.subspan(open + 1, closingBracket(tokens, open) - open - 1) : extent;
        if (count < 2 || count != subscripts.value_or(count) || tokens[at - 1].text == "&")
            return std::nullopt;
        subscripts = count;
    }
    if (extent.empty())
        return std::nullopt;
    const std::string_view text = textOf(extent);
    const std::string padded = fmt::format(fmt::runtime(extent.size() == 1 ? "{} + 1" : "({}) + 1"), text);
    return Fix{fmt::format("Pad the rows of {}", access.object), {{file->locate(text), padded}}};
}

/// The smallest edit of one line that turns `text` into `edited`.
std::optional<Replacement> differenceOf(const std::string& path, std::string_view text, std::string_view edited)
{
    const std::size_t start = std::ranges::mismatch(text, edited).in1 - text.begin();
    const std::size_t common = std::mismatch(text.rbegin(), text.rend() - std::ptrdiff_t(start), edited.rbegin(),
                                             edited.rend() - std::ptrdiff_t(start))
                                   .first -
                               text.rbegin();
    const std::string_view old = text.substr(start, text.size() - start - common);
    const LineIndex lines(text);
    if (old.find('\n') != std::string_view::npos)
        return std::nullopt;
    return Replacement{{path, lines.lineAt(start), lines.columnAt(start), int(characterCount(old))},
                       std::string(edited.substr(start, edited.size() - start - common))};
}

std::optional<Fix> chooseLocalSize(const TracedLaunch& launch, const Report& report, const std::string& variant)
{
    const Plan& plan = *report.plan;
    const KernelInfo& kernel = *findKernel(report.program->kernels, launch.kernel);
    if (!kernel.requiredLocalSize.empty() || dependsOnGroups(plan.program.source, launch.kernel) ||
        sizesVaryWithCounters(plan.steps[launch.step]))
        return std::nullopt;
    Sizes local;
    std::uint64_t room = std::bit_floor(std::min<std::uint64_t>(256, groupLimit(kernel, *report.device)));
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        local.push_back(std::gcd(launch.global[axis],
                                 axis + 1 < launch.dimensions ? std::min<std::uint64_t>(room, warpSize) : room));
        room /= local.back();
    }
    const std::string_view text = withoutBom(report.experimentText);
    Result<ExperimentDocument> document = ExperimentDocument::open(report.experimentPath, std::string(text), variant);
    if (*checkedProduct(local) < 2 * warpSize || !document ||
        !document->set(document->kernelStepsIn(document->steps()).at(launch.step) / "local", fmt::format("{}", local)))
        return std::nullopt;
    const std::optional<Replacement> edit = differenceOf(report.experimentPath, text, document->text());
    return edit ? std::optional(Fix{"Set the local size to " + formatSizes(local), {*edit}}) : std::nullopt;
}

} // namespace

std::optional<Fix> findFix(Cause cause, const Culprits& culprits, const LaunchCounts& counts, const Report& report,
                           const std::string& variant)
{
    ProgramIndex index(report.plan->program.source);
    return cause == Cause::DoublePrecision ? makeLiteralsFloat(culprits, index)
           : cause == Cause::BankConflict  ? padRows(*culprits.access, index)
           : cause == Cause::GroupSize     ? chooseLocalSize(counts.launch, report, variant)
                                           : std::nullopt;
}

} // namespace clyde
