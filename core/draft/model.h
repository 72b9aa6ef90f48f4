#pragma once

#include "draft/names.h"
#include "draft/scan.h"
#include "plan/planner.h"

namespace clyde::drafting {

/// A number that becomes a param: a scalar parameter, a field of one, or a size that the draft makes up.
struct Knob {
    std::string symbol; ///< "n", "grid.width"; a made-up one starts with '$'
    bool isInteger = true;
    bool isSize = false; ///< sizes get no slider
    Meaning meaning = Meaning::Unknown;
    Setting setting;
    std::optional<Polynomial> equals; ///< where it follows from other knobs, as a row pitch does
};

/// The buffer, image or local memory for one parameter.
struct MemoryDraft {
    std::vector<Polynomial> shape;
    bool isInput = false;
    std::optional<Polynomial> greatestInteger; ///< of random contents; absent for floats
    std::string imageType;                     ///< as BodyScan::imageTypes
};

Polynomial elementsOf(const std::vector<Polynomial>& shape);

/// The defaults that suit one kernel, in terms of its knobs.
struct KernelDraft {
    std::vector<Knob> knobs;
    std::vector<Polynomial> extent; ///< work-items along each axis, x first
    std::vector<Polynomial> local;  ///< empty for the driver's choice
    std::vector<bool> isGuarded;    ///< the body checks its ids against `extent`, so the launch may exceed that
    std::map<std::size_t, MemoryDraft> memory;

    Knob* findKnob(std::string_view symbol);
    const Knob* findKnob(std::string_view symbol) const;
    Values values() const;
    Polynomial workItems() const { return elementsOf(extent); }
};

/// The layout of a built-in type or one of the program's own, if it is known.
std::optional<ElementType> layoutOf(const std::string& type, const BuiltProgram& program);

/// The type to give the buffer of a pointer parameter.
std::string storedTypeOf(const ParameterInfo& parameter);

/// Fails for a kernel that has a parameter with no default.
Result<> checkDraftable(const KernelInfo& kernel, const BuiltProgram& program);

KernelDraft draftKernel(const KernelInfo& kernel, const BuiltProgram& program);

/// The first stage of draftKernel(): the launch, and the values of the sizes.
using ScanFunction = std::function<BodyScan(const Supposition&)>;
void chooseLaunch(KernelDraft& draft, const KernelInfo& kernel, const DeviceInfo& device, Supposition supposition,
                  const ScanFunction& scan);

} // namespace clyde::drafting
