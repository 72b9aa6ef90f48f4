#pragma once

#include "protocol/language_messages.h"

#include <memory>

namespace clyde {

/// Answers questions about programs with libclang. It keeps the last program parsed, so that the next is quick.
class LanguageService {
public:
    LanguageService();
    ~LanguageService();

    Result<Analysis> answer(const AnalysisRequest& request);
    Result<CompilerFacts> answer(const FactsRequest& request);
    Result<std::vector<FoundLayout>> answer(const LayoutRequest& request);
    Result<std::vector<Symbol>> answer(const CompletionRequest& request);
    Result<SignatureHelp> answer(const SignatureRequest& request);
    Result<Description> answer(const DescriptionRequest& request);
    Result<std::vector<Symbol>> answer(const OutlineRequest& request);
    Result<References> answer(const ReferencesRequest& request);
    static Result<std::vector<std::string>> answer(const IncludesRequest& request);
    static Result<std::vector<std::optional<Number>>> answer(const ConstantsRequest& request);

private:
    class Units;
    std::unique_ptr<Units> m_units;
};

} // namespace clyde
