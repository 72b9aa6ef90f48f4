#pragma once

#include "data/element_type.h"
#include "diagnostics/compiler.h"
#include "protocol/clang_program.h"

#include <string>
#include <variant>
#include <vector>

namespace clyde {

// Answers.

struct Analysis {
    Diagnostics diagnostics;
    std::vector<LineRange> inactive; ///< what the preprocessor skips
};

struct FoundLayout {
    ElementType type;
    std::size_t unit = 0; ///< for linked sources, the one that declares it
};

enum class SymbolKind { Kernel, Function, Builtin, Type, Field, Variable, Constant, Macro, Keyword };

struct Symbol {
    std::string name;
    SymbolKind kind = SymbolKind::Variable;
    std::string detail;      ///< its type or declaration
    SourceLocation location; ///< in an outline
};

struct Signature {
    std::string label;
    std::size_t activeStart = 0; ///< the bytes of the parameter being typed
    std::size_t activeEnd = 0;
};

struct SignatureHelp {
    std::vector<Signature> signatures; ///< empty outside a call
    std::string about;
};

struct Description {
    std::string name;
    std::string declaration; ///< empty if nothing is known
    std::string size;
    std::string about;
    SourceLocation definition;
};

/// All the places that name one thing.
struct References {
    std::string name; ///< empty if there is no name at the place
    std::vector<SourceLocation> places;
    bool isOwn = false; ///< one of the places declares it
    bool isKernel = false;
    std::string ofKernel; ///< whose parameter it is
};

using LanguageAnswer =
    std::variant<Error, Analysis, CompilerFacts, std::vector<FoundLayout>, std::vector<Symbol>, SignatureHelp,
                 Description, std::vector<std::string>, std::vector<std::optional<Number>>, References>;

// Requests. Each gets its Answer, or an Error.

struct AnalysisRequest {
    using Answer = Analysis;
    ClangProgram program;
};

struct FactsRequest {
    using Answer = CompilerFacts;
    ClangProgram program;
    std::vector<SourceLocation> places;
};

struct LayoutRequest {
    using Answer = std::vector<FoundLayout>;
    ClangProgram program;
    std::vector<std::string> names;
};

struct CompletionRequest {
    using Answer = std::vector<Symbol>;
    ClangProgram program;
    SourceLocation place;
};

struct SignatureRequest {
    using Answer = SignatureHelp;
    ClangProgram program;
    SourceLocation place;
};

struct DescriptionRequest {
    using Answer = Description;
    ClangProgram program;
    SourceLocation place;
};

struct ReferencesRequest {
    using Answer = References;
    ClangProgram program;
    SourceLocation place;
};

struct OutlineRequest {
    using Answer = std::vector<Symbol>;
    ClangProgram program;
    SourceLocation place; ///< only its file counts
};

/// The name that each #include gives, whether there is such a file or not.
struct IncludesRequest {
    using Answer = std::vector<std::string>;
    ClangProgram program;
};

/// The value of each name that is a constant number at the end of the program.
struct ConstantsRequest {
    using Answer = std::vector<std::optional<Number>>;
    ClangProgram program;
    std::vector<std::string> names;
};

using LanguageRequest =
    std::variant<AnalysisRequest, FactsRequest, LayoutRequest, CompletionRequest, SignatureRequest, DescriptionRequest,
                 OutlineRequest, IncludesRequest, ConstantsRequest, ReferencesRequest>;

std::string encode(const LanguageRequest& request);
std::string encode(const LanguageAnswer& answer);
Result<LanguageRequest> decodeLanguageRequest(std::string_view payload);
Result<LanguageAnswer> decodeLanguageAnswer(std::string_view payload);

} // namespace clyde
