#include "simulator/compiler/builtin_call.h"

#include "simulator/compiler/call_graph.h"

#include <llvm/Demangle/Demangle.h>

#include <charconv>

namespace clyde::sim {
namespace {

std::vector<std::string> parametersOf(const llvm::Function& function)
{
    const std::string signature = llvm::demangle(function.getName());
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(signature).split('(').second.rtrim(')').split(parts, ", ", -1, false);
    return {parts.begin(), parts.end()};
}

} // namespace

bool skip(std::string_view& text, std::string_view prefix)
{
    const bool isThere = text.starts_with(prefix);
    text.remove_prefix(isThere ? prefix.size() : 0);
    return isThere;
}

unsigned skipWidth(std::string_view& text)
{
    unsigned width = 1;
    text.remove_prefix(std::from_chars(text.begin(), text.end(), width).ptr - text.begin());
    return std::clamp(width, 1U, 16U);
}

llvm::Type* BuiltinCall::componentTypeOf(std::size_t position) const
{
    std::string_view words = parameters.at(position);
    skip(words, "unsigned ");
    return words.starts_with("half")     ? emit.getHalfTy()
           : words.starts_with("float")  ? emit.getFloatTy()
           : words.starts_with("double") ? emit.getDoubleTy()
           : words.starts_with("char")   ? emit.getInt8Ty()
           : words.starts_with("short")  ? emit.getInt16Ty()
           : words.starts_with("long")   ? emit.getInt64Ty()
                                         : static_cast<llvm::Type*>(emit.getInt32Ty());
}

std::optional<std::uint64_t> BuiltinCall::constantAt(std::size_t position) const
{
    const auto* constant =
        position < arguments.size() ? llvm::dyn_cast<llvm::ConstantInt>(arguments[position]) : nullptr;
    return constant != nullptr ? std::optional(constant->getLimitedValue()) : std::nullopt;
}

Site& BuiltinCall::addSite(llvm::Type* moved) const
{
    Site& site = emit.addSite(moved);
    site.function = name;
    return site;
}

Rule BuiltinCall::ruleOnArguments(std::string_view mistake, std::string help) const
{
    return {Fault::Kind::Undefined, fmt::format("calls {} with {}", name, mistake), std::move(help)};
}

llvm::Value* lowerBuiltin(Emitter& emit, const llvm::Function& function, std::vector<llvm::Value*> arguments,
                          llvm::Type* type)
{
    const std::string name = plainNameOf(function);
    BuiltinCall call{emit, name, parametersOf(function), std::move(arguments), type};
    try {
        for (const auto lower :
             {lowerWorkItemFunction, lowerSynchronisation, lowerCollective, lowerMemoryFunction, lowerImageFunction,
              lowerConversion, lowerVectorFunction, lowerIntegerFunction, lowerFloatFunction})
            if (const Lowered lowered = lower(call)) {
                if (type->isVoidTy() || (*lowered != nullptr && (*lowered)->getType() == type))
                    return *lowered;
                break;
            }
    } catch (const std::out_of_range&) { // the program declares a function of its own with a built-in one's name
    }
    return emit.refuse(fmt::format("it does not have the function '{}'", name), type);
}

} // namespace clyde::sim
