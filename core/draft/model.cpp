#include "draft/model.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace clyde::drafting {
namespace {

/// A larger index is likelier a mistake than a size, and a buffer that fitted it would hide that.
constexpr double largestIntendedIndex = 1 << 26;

constexpr double probedSize = 256;
constexpr double maxDraftElements = 1 << 22;
/// For a product of sizes. A kernel often loops over one of them for each cell.
constexpr double maxDraftCells = 1 << 16;
constexpr double maxDraftConstants = 1024;

void addKnobs(std::vector<Knob>& knobs, const std::string& path, const ElementType& type)
{
    for (const Field& field : type.fields)
        if (field.extents.empty())
            addKnobs(knobs, path + "." + field.name, field.type);
    if (type.isStruct() || type.scalar == Scalar::Bool)
        return;
    if (isFloating(type.scalar)) {
        if (type.width == 1)
            knobs.push_back({.symbol = path, .isInteger = false, .setting = settingOfFloat(path)});
        return;
    }
    for (int component = 0; component < type.width && type.width <= 4; ++component) {
        const std::string symbol = type.width == 1 ? path : path + "." + "xyzw"[component];
        Knob knob{.symbol = symbol, .meaning = meaningOfInteger(symbol), .setting = settingOfInteger(symbol)};
        knob.setting.max = std::min(*knob.setting.max.toWhole(), integerLimits(type.scalar).second);
        if (sizeOf(type.scalar) == 1)
            knob.meaning = Meaning::Setting;
        knobs.push_back(std::move(knob));
    }
}

std::string dataSymbol(std::size_t parameter)
{
    return fmt::format("?{}", parameter);
}

double usualGreatest(Scalar scalar)
{
    return static_cast<double>(std::min<Int128>(integerLimits(scalar).second, 255));
}

class MemoryChooser {
public:
    MemoryChooser(KernelDraft& draft, const KernelInfo& kernel, const BuiltProgram& program)
        : m_draft(draft), m_kernel(kernel), m_program(program)
    {
    }

    void choose(Supposition supposition, const ScanFunction& scan)
    {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            supposition.global[axis] = axis < m_draft.extent.size() ? m_draft.extent[axis] : 1;
            supposition.local[axis] = axis < m_draft.local.size() ? m_draft.local[axis] : 1;
        }
        for (const Knob& knob : m_draft.knobs)
            if (knob.equals)
                supposition.scalars[knob.symbol] = *knob.equals;
        m_values = m_draft.values();
        for (const auto& [symbol, value] : m_values)
            supposition.values[symbol] = value;

        m_scan = scan(supposition);
        for (auto& [parameter, limit] : supposition.dataLimits)
            m_draft.memory[parameter].greatestInteger = limit = greatestInteger(parameter);
        m_scan = scan(supposition);
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i) {
            if (m_kernel.parameters[i].kind == ParameterKind::Image)
                chooseImage(i);
            else if (m_kernel.parameters[i].isPointer())
                chooseBuffer(i);
        }
    }

private:
    double valueOf(const Polynomial& value) const { return value.valueAt(m_values); }

    /// Integers that pick elements cover the launch, so that they stay in range whatever its size.
    Polynomial greatestInteger(std::size_t parameter) const
    {
        const Scalar scalar = layoutOf(storedTypeOf(m_kernel.parameters[parameter]), m_program)->scalar;
        const bool picks = std::ranges::any_of(m_scan.accesses, [&](const MemoryUse& use) {
            return use.kind != MemoryUse::Kind::Update && use.index.high && use.index.high->uses(dataSymbol(parameter));
        });
        const bool coversLaunch = picks && sizeOf(scalar) >= 4 && !m_draft.extent[0].asSymbol().empty();
        return coversLaunch ? m_draft.extent[0] - 1 : usualGreatest(scalar);
    }

    std::vector<Polynomial> launchShape() const { return {m_draft.extent.rbegin(), m_draft.extent.rend()}; }

    /// The shape to take where the indices are beyond the scan: the launch's, and any axis that the body may walk.
    std::vector<Polynomial> fallbackShape(const ParameterInfo& parameter) const
    {
        if (parameter.space == AddressSpace::Local)
            return m_draft.local;
        const double items = valueOf(m_draft.workItems());
        if (items < probedSize || (parameter.space == AddressSpace::Constant && items > maxDraftConstants)) {
            const auto count = std::ranges::find(m_draft.knobs, Meaning::Count, &Knob::meaning);
            const bool counts = count != m_draft.knobs.end() && items < probedSize;
            return {counts ? Polynomial::symbol(count->symbol) : maxDraftConstants};
        }
        std::vector<Polynomial> shape = launchShape();
        for (const Knob& knob : m_draft.knobs)
            if (knob.meaning <= Meaning::Depth && knob.isSize && shape.size() < 3 &&
                !m_draft.workItems().uses(knob.symbol))
                shape.insert(knob.meaning == Meaning::Width ? shape.end() : shape.begin(),
                             Polynomial::symbol(knob.symbol));
        return shape;
    }

    /// The elements that an access needs. A conditional read at the rim, as in a stencil, is trusted to stay inside.
    Polynomial elementsNeeded(const MemoryUse& use) const
    {
        const Polynomial exact = (*use.index.high + 1);
        const Polynomial rounded = exact.leadingTerm(m_values);
        const bool isRim =
            use.kind == MemoryUse::Kind::Read && use.isConditional && valueOf(exact) < 1.25 * valueOf(rounded);
        return isRim || valueOf(rounded) >= valueOf(exact) ? rounded : exact;
    }

    /// Splits a product into axes. Those that the index was multiplied by most often are the fastest.
    std::vector<Polynomial> shapeOf(const Polynomial& count, const std::vector<std::string>& strides) const
    {
        if (count == m_draft.workItems() && strides.empty() && m_draft.extent.size() > 1)
            return launchShape();
        const auto& [powers, coefficient] = *count.terms().begin();
        const bool divides = coefficient < 1 || std::ranges::any_of(powers, [](auto& f) { return f.second < 0; });
        std::vector<std::string> factors;
        for (const auto& [symbol, power] : powers)
            factors.insert(factors.end(), std::max(power, 0), symbol);
        if (count.terms().size() > 1 || divides || factors.size() < 2 || factors.size() + (coefficient != 1) > 3)
            return count == m_draft.workItems() ? launchShape() : std::vector{count};
        std::ranges::stable_sort(factors, {}, [&](const std::string& symbol) {
            return std::tuple(std::ranges::count(strides, symbol),
                              strides.rend() - std::find(strides.rbegin(), strides.rend(), symbol),
                              -static_cast<int>(m_draft.findKnob(symbol)->meaning));
        });
        std::vector<Polynomial> shape;
        std::ranges::transform(factors, std::back_inserter(shape), Polynomial::symbol);
        if (coefficient != 1)
            shape.emplace_back(coefficient);
        return shape;
    }

    /// Reading before writing makes an input. So does updating every element, unlike counting into a few.
    bool isInput(const ParameterInfo& parameter, const MemoryUse* first) const
    {
        if (parameter.isReadOnly || (first && first->kind == MemoryUse::Kind::Read))
            return true;
        if (!first)
            return false;
        return first->kind == MemoryUse::Kind::Update && !soundsLikeOutput(parameter.name) && first->index.high &&
               !first->index.high->isConstant() &&
               2 * (valueOf(*first->index.high) + 1) >= valueOf(m_draft.workItems());
    }

    void chooseBuffer(std::size_t index)
    {
        const ParameterInfo& parameter = m_kernel.parameters[index];
        const MemoryUse* first = nullptr;
        const MemoryUse* widest = nullptr;
        bool isAllKnown = true;
        for (const MemoryUse& use : m_scan.accesses) {
            if (use.parameter != index)
                continue;
            first = first ? first : &use;
            if (!use.index.high || valueOf(*use.index.high) < 0 || valueOf(*use.index.high) > largestIntendedIndex)
                isAllKnown = false;
            else if (!widest || valueOf(elementsNeeded(use)) > valueOf(elementsNeeded(*widest)))
                widest = &use;
        }
        MemoryDraft& memory = m_draft.memory[index];
        memory.isInput = isInput(parameter, first);
        memory.shape = fallbackShape(parameter);
        if (widest && (isAllKnown || valueOf(elementsNeeded(*widest)) > valueOf(elementsOf(memory.shape))))
            memory.shape = shapeOf(elementsNeeded(*widest), widest->strides);
    }

    void chooseImage(std::size_t index)
    {
        const ParameterInfo& parameter = m_kernel.parameters[index];
        const std::size_t rank = (parameter.type[5] - '0') + (parameter.type.ends_with("array_t") ? 1 : 0);
        MemoryDraft& memory = m_draft.memory[index];
        for (std::size_t axis = rank; axis-- > 0;)
            memory.shape.push_back(axis < m_draft.extent.size() && m_scan.spansGroups ? m_draft.extent[axis] : 16);
        memory.isInput = !parameter.isWriteOnly;
        memory.imageType = m_scan.imageTypes[index];
        if (memory.imageType == "i" || memory.imageType == "ui")
            memory.greatestInteger = 255;
    }

    KernelDraft& m_draft;
    const KernelInfo& m_kernel;
    const BuiltProgram& m_program;
    Values m_values;
    BodyScan m_scan;
};

/// Halves the sizes until the buffers are small enough for a first try.
void shrinkToFit(KernelDraft& draft)
{
    const auto isTooLarge = [&](const auto& memory) {
        const Polynomial count = elementsOf(memory.second.shape).leadingTerm(draft.values());
        return count.valueAt(draft.values()) >
               std::min(maxDraftElements, maxDraftCells * std::max(count.valueAt({}), 1.0));
    };
    const auto hasWholeGroups = [&](const KernelDraft& candidate) {
        for (std::size_t axis = 0; axis < candidate.local.size(); ++axis)
            if (std::fmod(candidate.extent[axis].valueAt(candidate.values()),
                          draft.local[axis].valueAt(draft.values())) != 0)
                return false;
        return true;
    };
    for (int round = 0; round < 6 && std::ranges::any_of(draft.memory, isTooLarge); ++round) {
        KernelDraft smaller = draft;
        for (Knob& knob : smaller.knobs)
            if (knob.isSize && knob.meaning != Meaning::Setting && knob.setting.value.toDouble() >= 8)
                knob.setting.value = *knob.setting.value.toWhole() / 2;
        if (hasWholeGroups(smaller))
            draft = std::move(smaller);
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

KernelDraft draftKernel(const KernelInfo& kernel, const BuiltProgram& program)
{
    KernelDraft draft;
    Supposition supposition;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        const std::optional<ElementType> type = layoutOf(storedTypeOf(parameter), program);
        if (type && !parameter.isPointer())
            addKnobs(draft.knobs, parameter.name, *type);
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
        supposition.scalars[knob.symbol] = Polynomial::symbol(knob.symbol);
        supposition.values[knob.symbol] = isSmall ? knob.setting.value.toDouble() : probedSize;
    }
    const Outline outline = outlineOf(program.plan.source);
    const ScanFunction scan = [&](const Supposition& under) { return scanKernel(outline, kernel, under); };
    chooseLaunch(draft, kernel, program.device, supposition, scan);
    MemoryChooser(draft, kernel, program).choose(supposition, scan);
    shrinkToFit(draft);
    return draft;
}

} // namespace clyde::drafting
