#include "protocol/language_messages.h"

#include "protocol/codec.h"

namespace clyde {

CLYDE_FIELDS(Replacement, range, text)
CLYDE_FIELDS(Fix, title, replacements)
inline void to_json(Json& wire, const Diagnostic& whole);
inline void from_json(const Json& wire, Diagnostic& whole);
CLYDE_FIELDS(Diagnostic, severity, origin, location, message, help, children, fixes, isNoise, role)
CLYDE_FIELDS(LineRange, file, first, last)
CLYDE_FIELDS(FunctionFacts::Callee, id, location)
CLYDE_FIELDS(FunctionFacts, name, id, location, isKernel, isDefinition, isExported, callees, largestLocalArray)
CLYDE_FIELDS(VariableFacts, name, location, isInFunction)
CLYDE_FIELDS(InclusionFacts, header, location)
CLYDE_FIELDS(CallFacts, name, location, argumentTypes, candidates)
CLYDE_FIELDS(MacroFacts, place, location, use, expansion)
CLYDE_FIELDS(CompilerFacts, isComplete, functions, variables, inclusions, inactive, calls, macros, diagnostics)
CLYDE_FIELDS(Analysis, diagnostics, inactive)
CLYDE_FIELDS(FoundLayout, type, unit)
CLYDE_FIELDS(Symbol, name, kind, detail, location)
CLYDE_FIELDS(Signature, label, activeStart, activeEnd)
CLYDE_FIELDS(SignatureHelp, signatures, about)
CLYDE_FIELDS(Description, name, declaration, size, about, definition)
CLYDE_FIELDS(References, name, places, isOwn, isKernel, ofKernel)

CLYDE_FIELDS(ClangProgram, source, linked, arguments)
CLYDE_FIELDS(AnalysisRequest, program)
CLYDE_FIELDS(FactsRequest, program, places)
CLYDE_FIELDS(LayoutRequest, program, names)
CLYDE_FIELDS(CompletionRequest, program, place)
CLYDE_FIELDS(SignatureRequest, program, place)
CLYDE_FIELDS(DescriptionRequest, program, place)
CLYDE_FIELDS(ReferencesRequest, program, place)
CLYDE_FIELDS(OutlineRequest, program, place)
CLYDE_FIELDS(IncludesRequest, program)
CLYDE_FIELDS(ConstantsRequest, program, names)

std::string encode(const LanguageRequest& request)
{
    return encodeMessage(request);
}

std::string encode(const LanguageAnswer& answer)
{
    return encodeMessage(answer);
}

Result<LanguageRequest> decodeLanguageRequest(std::string_view payload)
{
    return decodeMessage<LanguageRequest>(payload);
}

Result<LanguageAnswer> decodeLanguageAnswer(std::string_view payload)
{
    return decodeMessage<LanguageAnswer>(payload);
}

} // namespace clyde
