#include "draft/model.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace clyde::drafting {
namespace {

constexpr double probedSize = 256;
constexpr double maxDraftElements = 1 << 22;
/// For a product of sizes. A kernel often loops over one of them for each cell.
constexpr double maxDraftCells = 1 << 16;
constexpr double maxDraftAccesses = 1 << 26;

void addKnobs(std::vector<Knob>& knobs, const std::string& path, const ElementType& type, std::size_t parameter,
              std::uint64_t offset)
{
    for (const Field& field : type.fields)
        if (field.extents.empty())
            addKnobs(knobs, path + "." + field.name, field.type, parameter, offset + field.offset);
    if (type.isStruct() || type.scalar == Scalar::Bool)
        return;
    if (isFloating(type.scalar)) {
        if (type.width == 1)
            knobs.push_back({.symbol = path, .isInteger = false, .setting = settingOfFloat(path)});
        return;
    }
    for (int component = 0; component < type.width && type.width <= 4; ++component) {
        const std::string symbol = type.width == 1 ? path : path + "." + "xyzw"[component];
        Knob knob{.symbol = symbol,
                  .meaning = meaningOfInteger(symbol),
                  .setting = settingOfInteger(symbol),
                  .place = {parameter, offset + component * sizeOf(type.scalar)}};
        knob.setting.max = std::min(*knob.setting.max.toWhole(), integerLimits(type.scalar).second);
        if (sizeOf(type.scalar) == 1)
            knob.meaning = Meaning::Setting;
        knobs.push_back(std::move(knob));
    }
}

/// Halves the sizes until the buffers and the work are small enough for a first try.
void shrinkToFit(KernelDraft& draft)
{
    const auto isTooLarge = [&](const auto& memory) {
        const Polynomial count = elementsOf(memory.second.shape).leadingTerm(draft.values());
        return count.valueAt(draft.values()) >
               std::min(maxDraftElements, maxDraftCells * std::max(count.valueAt({}), 1.0));
    };
    const auto hasWholeGroups = [&](const KernelDraft& candidate) {
        for (std::size_t axis = 0; axis < candidate.local.size(); ++axis)
            if (!candidate.rounding[axis] && std::fmod(candidate.extent[axis].valueAt(candidate.values()),
                                                       draft.local[axis].valueAt(draft.values())) != 0)
                return false;
        return true;
    };
    const auto isTooSlow = [&draft] {
        return (draft.workItems() * draft.accessesPerItem).valueAt(draft.values()) > maxDraftAccesses;
    };
    for (int round = 0; round < 6 && (isTooSlow() || std::ranges::any_of(draft.memory, isTooLarge)); ++round) {
        for (Knob& knob : draft.knobs) {
            const Number before = knob.setting.value;
            if (knob.isSize && knob.meaning != Meaning::Setting && before.toDouble() >= 16)
                knob.setting.value = *before.toWhole() / 8 * 4;
            if (!hasWholeGroups(draft))
                knob.setting.value = before;
        }
    }
}

} // namespace

Polynomial elementsOf(const std::vector<Polynomial>& shape)
{
    Polynomial product = 1;
    for (const Polynomial& extent : shape)
        product = product * extent;
    return product;
}

const Knob* KernelDraft::findKnob(std::string_view symbol) const
{
    const auto knob = std::ranges::find(knobs, symbol, &Knob::symbol);
    return knob == knobs.end() ? nullptr : &*knob;
}

Knob* KernelDraft::findKnob(std::string_view symbol)
{
    return const_cast<Knob*>(std::as_const(*this).findKnob(symbol));
}

Values KernelDraft::values() const
{
    Values values;
    for (const Knob& knob : knobs)
        values[knob.symbol] = knob.setting.value.toDouble();
    return values;
}

std::optional<ElementType> layoutOf(const std::string& type, const BuiltProgram& program)
{
    const auto own = program.types.find(type);
    return own == program.types.end() ? builtinType(type) : own->second;
}

std::string storedTypeOf(const ParameterInfo& parameter)
{
    return parameter.type == "void" ? "uchar" : parameter.type;
}

std::string dataSymbol(std::size_t parameter)
{
    return fmt::format("?{}", parameter);
}

double usualGreatest(Scalar scalar)
{
    return static_cast<double>(std::min<Int128>(integerLimits(scalar).second, 255));
}

Result<> checkDraftable(const KernelInfo& kernel, const BuiltProgram& program)
{
    const std::string refusal = fmt::format("cannot choose arguments for kernel '{}'", kernel.name);
    for (const ParameterInfo& parameter : kernel.parameters) {
        if (parameter.name.empty())
            return fail("{}: the driver does not tell the names and types of its parameters", refusal);
        if (parameter.kind == ParameterKind::Image && !program.device.hasImages)
            return fail("{}: '{}' is an image, and {} has no images", refusal, parameter.name, program.device.name);
        const bool isValue = parameter.kind == ParameterKind::Value;
        if (isValue && (parameter.space != AddressSpace::Private || parameter.type == "queue_t"))
            return fail("{}: '{}' is a pipe or a queue", refusal, parameter.name);
    }
    return {};
}

KernelDraft draftKernel(const KernelInfo& kernel, const BuiltProgram& program, std::size_t groupShape)
{
    KernelDraft draft;
    Supposition supposition;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        const std::optional<ElementType> type = layoutOf(storedTypeOf(parameter), program);
        if (type && !parameter.isPointer())
            addKnobs(draft.knobs, parameter.name, *type, i, 0);
        if (type && parameter.isPointer())
            supposition.elementSizes[i] = static_cast<double>(type->size);
        if (type && parameter.isPointer() && !type->isStruct() && !isFloating(type->scalar)) {
            supposition.dataLimits[i] = Polynomial::symbol(dataSymbol(i));
            supposition.values[dataSymbol(i)] = usualGreatest(type->scalar);
        }
    }
    for (const Knob& knob : draft.knobs) {
        if (!knob.isInteger)
            continue;
        const bool isSmall = knob.meaning == Meaning::Setting || knob.meaning == Meaning::Offset;
        supposition.scalars[knob.place] = Polynomial::symbol(knob.symbol);
        supposition.values[knob.symbol] = isSmall ? knob.setting.value.toDouble() : probedSize;
    }
    const auto body = std::ranges::find(program.bodies, kernel.name, &KernelBody::kernel);
    const bool isRead = body != program.bodies.end() && body->isRead;
    const ScanFunction scan = [&](const Supposition& under) { return scanKernel(isRead ? &*body : nullptr, under); };
    chooseLaunch(draft, kernel, program.device, groupShape, supposition, scan);
    chooseMemory(draft, kernel, program, supposition, scan);
    shrinkToFit(draft);
    return draft;
}

} // namespace clyde::drafting
