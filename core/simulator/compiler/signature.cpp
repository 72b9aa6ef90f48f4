#include "simulator/compiler/signature.h"

namespace clyde::sim {

bool isKernel(const llvm::Function& function)
{
    return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration() &&
           function.hasMetadata("kernel_arg_name");
}

KernelParameter describeParameter(const llvm::Argument& parameter)
{
    const llvm::Function& kernel = *parameter.getParent();
    const auto text = [&](llvm::StringRef list) {
        return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(parameter.getArgNo()))->getString();
    };
    const std::uint64_t space = attributeOf(kernel, "kernel_arg_addr_space").at(parameter.getArgNo());
    return {{.name = text("kernel_arg_name").str(),
             .type = text("kernel_arg_type").rsplit('*').first.str(),
             .space = spaceNumbered(space).value_or(AddressSpace::Global),
             .isReadOnly = text("kernel_arg_access_qual") == "read_only",
             .isWriteOnly = text("kernel_arg_access_qual") == "write_only"},
            text("kernel_arg_type_qual").contains("const")};
}

std::vector<std::uint64_t> attributeOf(const llvm::Function& kernel, llvm::StringRef name)
{
    std::vector<std::uint64_t> numbers;
    if (const llvm::MDNode* list = kernel.getMetadata(name))
        for (const llvm::MDOperand& number : list->operands())
            numbers.push_back(llvm::mdconst::extract<llvm::ConstantInt>(number)->getZExtValue());
    return numbers;
}

} // namespace clyde::sim
