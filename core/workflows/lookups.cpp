#include "workflows/lookups.h"

#include "base/text.h"
#include "diagnostics/builtins.h"
#include "experiment/document.h"
#include "source/c_tokens.h"

namespace clyde {
namespace {

/// `places` are in order, and are moved to where they are afterwards.
Result<> renameInFile(SourceFile& file, std::vector<SourceLocation>& places, const std::string& old,
                      const std::string& name)
{
    const std::string before = std::exchange(file.text, {});
    const LineIndex lines(before);
    const int growth = int(name.size()) - int(characterCount(old));
    std::size_t copied = 0;
    int line = 0, shift = 0;
    for (SourceLocation& place : places) {
        if (place.file != file.path)
            continue;
        const std::size_t offset = lines.offsetOf(place.line, place.column);
        if (offset < copied || before.compare(offset, old.size(), old) != 0)
            return failAt(place, "a macro puts '{}' together here, so it cannot be renamed", old);
        file.text += before.substr(copied, offset - copied) + name;
        copied = offset + old.size();
        shift = std::exchange(line, place.line) == place.line ? shift + growth : 0;
        place = {place.file, place.line, place.column + shift, int(name.size())};
    }
    file.text += before.substr(copied);
    return {};
}

Result<> checkSameMeaning(Session& session, ClangProgram program, const References& found, const std::string& name,
                          const SourceLocation& asked)
{
    const auto errorsIn = [&session](const ClangProgram& text) {
        return askClang(session, AnalysisRequest{text}).map([](const Analysis& analysis) {
            return std::ranges::count(analysis.diagnostics, Severity::Error, &Diagnostic::severity);
        });
    };
    const auto errors = CLYDE_TRY(errorsIn(program));
    std::vector<SourceLocation> places = found.places;
    for (auto* files : {&program.source.sources, &program.source.headers})
        for (SourceFile& file : *files)
            CLYDE_TRY(renameInFile(file, places, found.name, name));
    const auto isAsked = [&](const SourceLocation& place) {
        return place.file == asked.file && place.line == asked.line && place.column + place.length >= asked.column;
    };
    const std::size_t index =
        std::min<std::size_t>(std::ranges::find_if(found.places, isAsked) - found.places.begin(), places.size() - 1);
    if (CLYDE_TRY(errorsIn(program)) > errors ||
        CLYDE_TRY(askClang(session, ReferencesRequest{program, places[index]})).places != places)
        return fail("'{}' already means something else where '{}' is used", name, found.name);
    return {};
}

Result<> renameInSteps(ExperimentDocument& document, const TomlPath& list, const References& found,
                       const std::string& name)
{
    for (const TomlPath& step : document.kernelStepsIn(list)) {
        const std::string kernel = document.plainText(step / "kernel");
        if (found.isKernel && kernel == found.name)
            CLYDE_TRY(document.set(step / "kernel", tomlString(name)));
        else if (kernel == found.ofKernel && document.find(step / "args" / found.name))
            CLYDE_TRY(document.rename(step / "args" / found.name, name));
        else if (kernel == found.ofKernel && document.lengthOf(step / "args") == 0)
            CLYDE_TRY(document.set(step / "args" / name, tomlString(found.name)));
    }
    return {};
}

/// As one replacement of all its text; none if nothing changes.
Result<std::vector<Replacement>> renameInExperiment(const Request& request, const References& found,
                                                    const std::string& name)
{
    if (request.files.size() != 1 || !isExperimentFile(request.files.front()))
        return {};
    const std::string& path = request.files.front();
    const std::string before = CLYDE_TRY(readText(path, request.unsaved));
    ExperimentDocument document = CLYDE_TRY(ExperimentDocument::open(path, before));
    CLYDE_TRY(renameInSteps(document, {"steps"}, found, name));
    for (const std::string& variant : document.keysOf({"variants"}))
        if (!document.find({"variants", variant, "sources"}))
            CLYDE_TRY(renameInSteps(document, {"variants", variant, "steps"}, found, name));
    if (document.text() == before)
        return {};
    return std::vector<Replacement>{{{path, 1, 1, int(characterCount(before))}, document.text()}};
}

} // namespace

Result<std::vector<Replacement>> planRename(Session& session, const LookupPlace& at, const std::string& name)
{
    const References found = CLYDE_TRY(lookUp<ReferencesRequest>(session, at));
    if (found.places.empty())
        return fail("there is no known name here");
    if (!found.isOwn || builtins().contains(found.name))
        return fail("{} comes from OpenCL C or the experiment's defines, not from a file", found.name);
    if (!isIdentifier(name))
        return fail("'{}' is not a name: use letters, digits and _, and start with a letter", name);
    if (builtins().contains(name))
        return fail("'{}' is part of OpenCL C", name);
    const ClangProgram program = CLYDE_TRY(programAround(session, at.place.file, at.request, at.device));
    CLYDE_TRY(checkSameMeaning(session, program, found, name, at.place));

    std::vector<Replacement> edits = CLYDE_TRY(renameInExperiment(at.request, found, name));
    for (const SourceLocation& place : found.places) {
        const SourceFile& file = *program.source.findFile(place.file);
        const auto written = file.embedding ? editAsWritten(file, place, name) : std::pair(place, name);
        if (!written)
            return failAt(place, "'{}' is split between strings here, so it cannot be renamed", found.name);
        edits.push_back({written->first, written->second});
    }
    return edits;
}

} // namespace clyde
