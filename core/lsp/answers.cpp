#include "lsp/answers.h"

#include "plan/experiment_help.h"
#include "profile/profile.h"
#include "workflows/check.h"
#include "workflows/listing_tools.h"

namespace clyde::lsp {
namespace {

/// The protocol's numbers, in the order of SymbolKind.
constexpr std::array completionKinds{3, 3, 3, 22, 5, 6, 21, 21, 14};
constexpr std::array symbolKinds{12, 12, 12, 23, 8, 13, 14, 14, 20};

/// The word around the position, and where it starts.
std::pair<std::string, std::size_t> wordAt(Question& question)
{
    const std::string& text = question.places.textOf(question.at.place.file);
    const auto isLetter = [&text](std::size_t at) {
        return at < text.size() && (text[at] == '_' || std::isalnum(std::uint8_t(text[at])));
    };
    std::size_t start = question.places.offsetOf(question.at.place.file, question.params.at("position"));
    std::size_t end = start;
    while (start > 0 && isLetter(start - 1))
        --start;
    while (isLetter(end))
        ++end;
    return {text.substr(start, end - start), start};
}

Result<Json> complete(Question& question)
{
    const std::string& path = question.at.place.file;
    const std::size_t start = wordAt(question).second;
    Json items = Json::array();
    if (isExperimentFile(path)) {
        for (const ExperimentWord& word : wordsForExperiment(question.places.textOf(path), start, {}))
            items.push_back({{"label", word.word}, {"detail", word.detail}});
        return items;
    }
    question.at.place.column -= int(question.places.offsetOf(path, question.params.at("position")) - start);
    for (const Symbol& symbol : CLYDE_TRY(lookUp<CompletionRequest>(question.session, question.at)))
        items.push_back({{"label", symbol.name},
                         {"kind", completionKinds.at(std::size_t(symbol.kind))},
                         {"detail", symbol.detail}});
    return items;
}

Result<Json> showSignature(Question& question)
{
    const SignatureHelp help = CLYDE_TRY(lookUp<SignatureRequest>(question.session, question.at));
    Json answer;
    for (const Signature& signature : help.signatures) {
        const auto unitsBefore = [&](std::size_t byte) {
            return QString::fromStdString(signature.label.substr(0, byte)).size();
        };
        const Json active{{"label", {unitsBefore(signature.activeStart), unitsBefore(signature.activeEnd)}}};
        answer["signatures"].push_back(
            {{"label", signature.label}, {"documentation", help.about}, {"parameters", Json::array({active})}});
        answer["activeSignature"] = answer["activeParameter"] = 0;
    }
    return answer;
}

Result<Json> hover(Question& question)
{
    Description found;
    if (const std::string& path = question.at.place.file; !isExperimentFile(path))
        found = CLYDE_TRY(lookUp<DescriptionRequest>(question.session, question.at));
    else if (const auto [word, start] = wordAt(question);
             const Key* key = keyWrittenAt(question.places.textOf(path), start, word))
        found = {.declaration = fmt::format("{} = {}", key->name, key->example), .about = key->plainMeaning()};
    std::string text = found.declaration;
    for (const std::string& more : {found.size, found.about})
        text += more.empty() ? "" : "\n\n" + more;
    return found.declaration.empty() ? Json() : Json{{"contents", {{"kind", "plaintext"}, {"value", text}}}};
}

Result<Json> findDefinition(Question& question)
{
    const SourceLocation place = CLYDE_TRY(lookUp<DescriptionRequest>(question.session, question.at)).definition;
    return place.file.empty() ? Json() : question.places.location(place);
}

Result<Json> findReferences(Question& question)
{
    const bool includesDeclaration = question.params.value("/context/includeDeclaration"_json_pointer, true);
    const SourceLocation left = includesDeclaration
                                    ? SourceLocation()
                                    : CLYDE_TRY(lookUp<DescriptionRequest>(question.session, question.at)).definition;
    const References found = CLYDE_TRY(lookUp<ReferencesRequest>(question.session, question.at));
    Json locations = Json::array();
    for (const SourceLocation& place : found.places)
        if (place != left)
            locations.push_back(question.places.location(place));
    return locations;
}

Result<Json> rename(Question& question)
{
    return question.places.workspaceEdit(
        CLYDE_TRY(planRename(question.session, question.at, question.params.at("newName"))));
}

Result<Json> listSymbols(Question& question)
{
    Json symbols = Json::array();
    for (const Symbol& symbol : CLYDE_TRY(lookUp<OutlineRequest>(question.session, question.at)))
        symbols.push_back({{"name", symbol.name},
                           {"kind", symbolKinds.at(std::size_t(symbol.kind))},
                           {"location", question.places.location(symbol.location)}});
    return symbols;
}

Result<Json> format(Question& question)
{
    const std::string& path = question.at.place.file;
    const std::string& text = question.places.textOf(path);
    std::optional<LineRange> lines;
    if (const auto range = question.params.find("range"); range != question.params.end()) {
        const SourceLocation start = question.places.placeOf(path, range->at("start"));
        const SourceLocation end = question.places.placeOf(path, range->at("end"));
        lines = {path, start.line, std::max(start.line, end.column == 1 ? end.line - 1 : end.line)};
    }
    const std::string formatted = CLYDE_TRY(formatSource(question.session.control(), path, text, lines));
    return formatted == text
               ? Json::array()
               : Json::array({question.places.textEdit({{path, 1, 1, int(characterCount(text))}, formatted})});
}

Diagnostic noteOf(std::string message)
{
    return {.severity = Severity::Note, .origin = Origin::Run, .message = std::move(message)};
}

} // namespace

Answerer answererOf(const std::string& method)
{
    static const std::map<std::string, Answerer> answerers{{"textDocument/completion", complete},
                                                           {"textDocument/signatureHelp", showSignature},
                                                           {"textDocument/hover", hover},
                                                           {"textDocument/definition", findDefinition},
                                                           {"textDocument/references", findReferences},
                                                           {"textDocument/rename", rename},
                                                           {"textDocument/documentSymbol", listSymbols},
                                                           {"textDocument/formatting", format},
                                                           {"textDocument/rangeFormatting", format}};
    return answerers.contains(method) ? answerers.at(method) : nullptr;
}

Diagnostics analyse(Question& question)
{
    const auto& [request, device, place] = question.at;
    if (isExperimentFile(place.file)) {
        const auto experiment = parseExperiment(place.file, question.places.textOf(place.file));
        return experiment ? Diagnostics() : experiment.error();
    }
    const Result<Analysis> analysis = analyseAround(question.session, place.file, request, device);
    return analysis ? analysis->diagnostics : Diagnostics{toDiagnostic({analysis.error().message})};
}

Diagnostics check(Question& question)
{
    CheckReport checked = checkExperiment(question.session, question.at.request);
    const std::string verdict = checked.summary.hasBegun ? checked.summary.verdict() : "It could not be checked";
    checked.report.diagnostics.push_back(noteOf(verdict));
    return checked.report.diagnostics;
}

Diagnostics profile(Question& question)
{
    ProfileReport profiled = profileExperiment(question.session, question.at.request);
    Diagnostics found = profiled.profile ? markersOf(*profiled.profile) : profiled.report.diagnostics;
    found.push_back(noteOf(profiled.profile ? profiled.profile->verdict : "It could not be profiled"));
    return found;
}

Diagnostics diagnosticsFor(const std::string& path, const Diagnostics& all)
{
    Diagnostics own;
    for (Diagnostic diagnostic : all) {
        const auto isInclude = [&path](const Diagnostic& child) {
            return child.role == Role::IncludeStep && child.location.file == path;
        };
        const auto include = std::ranges::find_if(diagnostic.children, isInclude);
        const bool isElsewhere = diagnostic.location.file != path;
        if (diagnostic.isNoise || (isElsewhere && include == diagnostic.children.end() &&
                                   diagnostic.severity != Severity::Error && !diagnostic.location.file.empty()))
            continue;
        if (isElsewhere) {
            const SourceLocation real =
                std::exchange(diagnostic.location,
                              include == diagnostic.children.end() ? SourceLocation{path, 1} : include->location);
            if (!real.file.empty())
                diagnostic.message = fmt::format("{}:{}: {}", fileNameOf(real.file), real.line, diagnostic.message);
        }
        own.push_back(std::move(diagnostic));
    }
    return own;
}

Json toJson(const Diagnostic& diagnostic, Places& places)
{
    Json json{{"range", places.range(diagnostic.location)},
              {"severity", int(diagnostic.severity) + 1},
              {"source", "clyde"},
              {"message", diagnostic.message + (diagnostic.help.empty() ? "" : '\n' + diagnostic.help)}};
    for (const Diagnostic& child : diagnostic.children)
        if (child.location.line > 0 && !child.location.file.empty())
            json["relatedInformation"].push_back(
                {{"location", places.location(child.location)}, {"message", child.message}});
    return json;
}

} // namespace clyde::lsp
