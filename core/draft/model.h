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
    std::optional<Polynomial> equals;            ///< where it follows from other knobs, as a row pitch does
    std::pair<std::size_t, std::uint64_t> place; ///< its parameter, and its offset in bytes within that
};

/// The buffer, image or local memory for one parameter.
struct MemoryDraft {
    std::vector<Polynomial> shape;
    /// The elements that its indices seem to need, where `shape` has fewer since it leaves out their lesser terms.
    std::optional<Polynomial> exactCount;
    bool mayGrow = true;           ///< off where an overrun would come from work-items that a guard should stop
    std::set<std::string> symbols; ///< the knobs in its indices
    bool isInput = false;
    std::optional<Polynomial> greatestInteger; ///< of random contents; absent for floats
    bool isSequence = false;                   ///< its integers pick where to write, so each should differ
    std::string imageType;                     ///< as BodyScan::imageTypes
};

Polynomial elementsOf(const std::vector<Polynomial>& shape);

/// The defaults that suit one kernel, in terms of its knobs.
struct KernelDraft {
    std::vector<Knob> knobs;
    std::vector<Polynomial> extent; ///< work-items along each axis, x first
    std::vector<Polynomial> local;  ///< empty for the driver's choice
    /// Where the body checks its ids against `extent`, the launch is rounded up to a multiple of this.
    std::vector<std::optional<Polynomial>> rounding;
    Polynomial accessesPerItem = 1;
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

/// Stands for the greatest of the integers that a parameter points to.
std::string dataSymbol(std::size_t parameter);
double usualGreatest(Scalar scalar);

/// Fails for a kernel that has a parameter with no default.
Result<> checkDraftable(const KernelInfo& kernel, const BuiltProgram& program);

/// Besides the first, which suits the kernel's local arrays, these many other shapes of group can be tried.
constexpr std::size_t otherGroupShapes = 6;

KernelDraft draftKernel(const KernelInfo& kernel, const BuiltProgram& program, std::size_t groupShape = 0);

// The stages of draftKernel().

using ScanFunction = std::function<BodyScan(const Supposition&)>;

/// The roles of the knobs, the launch, and the values of the sizes.
void chooseLaunch(KernelDraft& draft, const KernelInfo& kernel, const DeviceInfo& device, std::size_t groupShape,
                  Supposition supposition, const ScanFunction& scan);
/// Has each pitch step over all that its quicker axes reach.
void choosePitches(KernelDraft& draft, const BodyScan& scan);
void chooseMemory(KernelDraft& draft, const KernelInfo& kernel, const BuiltProgram& program, Supposition supposition,
                  const ScanFunction& scan);

} // namespace clyde::drafting
