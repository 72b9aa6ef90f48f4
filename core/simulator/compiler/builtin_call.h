#pragma once

#include "simulator/compiler/emitter.h"

namespace clyde::sim {

/// A call of a function that the program does not define.
struct BuiltinCall {
    Emitter& emit;
    std::string name;
    std::vector<std::string> parameters; ///< as the symbol gives them: "unsigned int vector[4]"
    std::vector<llvm::Value*> arguments;
    llvm::Type* type;

    llvm::Value* operator[](std::size_t position) const { return arguments.at(position); }
    bool isSigned(std::size_t position = 0) const { return !parameters.at(position).starts_with("unsigned"); }
    /// Of a value, or of what a pointer points to.
    llvm::Type* componentTypeOf(std::size_t position) const;
    std::optional<std::uint64_t> constantAt(std::size_t position) const;
    /// A new site that bears the function's name.
    Site& addSite(llvm::Type* moved = nullptr) const;
    /// A rule on this function's arguments.
    Rule ruleOnArguments(std::string_view mistake, std::string help) const;
};

Rule ruleOnClamp(const BuiltinCall& call);

/// Nothing for a function that is not of its family; null for one that returns void.
using Lowered = std::optional<llvm::Value*>;

// Each writes the code for one family of built-in functions.
Lowered lowerWorkItemFunction(BuiltinCall& call);
Lowered lowerSynchronisation(BuiltinCall& call);
Lowered lowerCollective(BuiltinCall& call);
Lowered lowerMemoryFunction(BuiltinCall& call);
Lowered lowerImageFunction(BuiltinCall& call);
Lowered lowerConversion(BuiltinCall& call);
Lowered lowerIntegerFunction(BuiltinCall& call);
Lowered lowerFloatFunction(BuiltinCall& call);
Lowered lowerVectorFunction(BuiltinCall& call);

/// Refuses one that the simulator lacks.
llvm::Value* lowerBuiltin(Emitter& emit, const llvm::Function& function, std::vector<llvm::Value*> arguments,
                          llvm::Type* type);

/// Takes `prefix` off `text`, if it starts so.
bool skip(std::string_view& text, std::string_view prefix);
/// Takes a number off its start; 1 if there is none.
unsigned skipWidth(std::string_view& text);

} // namespace clyde::sim
