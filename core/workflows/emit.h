#pragma once

#include "workflows/listing.h"
#include "workflows/run.h"

namespace clyde {

enum class Product { Preprocessed, Ir, Assembly, Binary };

/// What a kernel costs on its device.
struct KernelResources {
    KernelInfo kernel;
    std::optional<std::uint64_t> localBytes; ///< absent where the driver does not report it
    /// Only NVIDIA's compiler tells these.
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> spillStoreBytes;
    std::optional<std::uint64_t> spillLoadBytes;
};

struct Emission {
    Report report;                  ///< of the build, with an error if the product could not be made
    std::string binary;             ///< for Product::Binary: what the experiment key `binary` loads
    std::optional<Listing> listing; ///< for the others
    std::vector<KernelResources> kernels;
};

/// Builds the program and shows what came of it: the driver's own code where its binary holds that, else clang's.
/// Preprocessed source is given even if the build fails. Launches nothing.
Emission emitProgram(Session& session, const Request& request, Product product);

/// `kernels`, with what a log made with -cl-nv-verbose says of each.
std::vector<KernelResources> readResources(const std::vector<KernelInfo>& kernels, std::string_view log);

/// Labelled figures, with their units.
std::vector<std::pair<std::string, std::string>> describeResources(const KernelResources& resources);

} // namespace clyde
