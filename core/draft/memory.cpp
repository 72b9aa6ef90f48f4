#include "draft/model.h"

#include <algorithm>

namespace clyde::drafting {
namespace {

/// A larger index is likelier a mistake than a size, and a buffer that fitted it would hide that.
constexpr double largestIntendedIndex = 1 << 26;
constexpr double fewItems = 256;
constexpr double maxDraftConstants = 1024;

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
        m_values = m_draft.values();
        for (const auto& [symbol, value] : m_values)
            if (m_draft.findKnob(symbol)->meaning != Meaning::Pitch)
                supposition.values[symbol] = value;
        m_scan = scan(supposition);
        for (const MemoryUse& use : m_scan.accesses)
            for (const std::string& symbol : use.high.value_or(0).symbols())
                if (m_draft.findKnob(symbol) && symbol[0] != '$')
                    m_draft.memory[use.parameter].symbols.insert(symbol);
        choosePitches(m_draft, m_scan);
        for (const Knob& knob : m_draft.knobs)
            if (knob.equals)
                supposition.scalars[knob.place] = *knob.equals;
            else
                supposition.values[knob.symbol] = m_values.at(knob.symbol);
        for (auto& [parameter, limit] : supposition.dataLimits)
            chooseIntegers(parameter, limit);
        m_scan = scan(supposition);
        for (const MemoryUse& use : m_scan.accesses)
            m_draft.accessesPerItem = m_draft.accessesPerItem + use.passes;
        pinGuardedBuffers(supposition, scan);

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
    void chooseIntegers(std::size_t parameter, Polynomial& greatest)
    {
        const ElementType type = *layoutOf(storedTypeOf(m_kernel.parameters[parameter]), m_program);
        const auto picks = [&](MemoryUse::Kind kind) {
            return std::ranges::any_of(m_scan.accesses, [&](const MemoryUse& use) {
                return use.kind == kind && use.high && use.high->uses(dataSymbol(parameter));
            });
        };
        const bool scatters = picks(MemoryUse::Kind::Write);
        const bool coversLaunch = (scatters || picks(MemoryUse::Kind::Read)) && sizeOf(type.scalar) >= 4 &&
                                  !m_draft.extent[0].asSymbol().empty();
        MemoryDraft& memory = m_draft.memory[parameter];
        memory.greatestInteger = greatest = coversLaunch ? m_draft.extent[0] - 1 : usualGreatest(type.scalar);
        memory.isSequence = scatters && type.width == 1;
    }

    /// Finds the buffers in which the surplus work-items of a rounded launch reach further.
    void pinGuardedBuffers(Supposition supposition, const ScanFunction& scan)
    {
        if (std::ranges::none_of(m_draft.rounding, [](const auto& multiple) { return multiple.has_value(); }))
            return;
        for (std::size_t axis = 0; axis < m_draft.rounding.size(); ++axis)
            supposition.global[axis] = supposition.global[axis] + m_draft.rounding[axis].value_or(0);
        const BodyScan rounded = scan(supposition);
        for (std::size_t i = 0; i < std::min(rounded.accesses.size(), m_scan.accesses.size()); ++i)
            if (const MemoryUse& use = m_scan.accesses[i];
                use.high && valueOf(rounded.accesses[i].high.value_or(0)) > valueOf(*use.high))
                m_draft.memory[use.parameter].mayGrow = false;
    }

    std::vector<Polynomial> launchShape() const { return {m_draft.extent.rbegin(), m_draft.extent.rend()}; }

    /// The shape to take where the indices are beyond the scan: the launch's, and any axis that the body may walk.
    std::vector<Polynomial> fallbackShape(const ParameterInfo& parameter) const
    {
        if (parameter.space == AddressSpace::Local)
            return m_draft.local;
        const double items = valueOf(m_draft.workItems());
        if (items < fewItems || (parameter.space == AddressSpace::Constant && items > maxDraftConstants)) {
            const auto count = std::ranges::find(m_draft.knobs, Meaning::Count, &Knob::meaning);
            const bool counts = count != m_draft.knobs.end() && items < fewItems;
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

    /// What the sizes say that an access is meant to reach: n for a[i + 1]. A trial shows whether it needs more.
    Polynomial elementsMeant(const MemoryUse& use) const
    {
        const Polynomial exact = *use.high + 1;
        const Polynomial leading = exact.leadingTerm(m_values);
        const bool followsSizes = std::ranges::any_of(
            leading.symbols(), [this](const std::string& symbol) { return m_draft.findKnob(symbol)->isSize; });
        return valueOf(leading) >= valueOf(exact) || (followsSizes && valueOf(exact) < 1.5 * valueOf(leading)) ? leading
                                                                                                               : exact;
    }

    /// Splits a product into axes. Those that the quickest ids were multiplied by are the fastest.
    std::vector<Polynomial> shapeOf(const Polynomial& count, const std::vector<Stride>& strides) const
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
            return std::tuple(strides.end() - std::ranges::find(strides, symbol, &Stride::symbol),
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
        return first->kind == MemoryUse::Kind::Update && !soundsLikeOutput(parameter.name) && first->high &&
               !first->high->isConstant() && 2 * (valueOf(*first->high) + 1) >= valueOf(m_draft.workItems());
    }

    void chooseBuffer(std::size_t index)
    {
        const ParameterInfo& parameter = m_kernel.parameters[index];
        const MemoryUse* first = nullptr;
        const MemoryUse* widest = nullptr;
        bool isAllKnown = true;
        Polynomial exact;
        for (const MemoryUse& use : m_scan.accesses) {
            if (use.parameter != index)
                continue;
            first = first ? first : &use;
            if (!use.high || valueOf(*use.high) < 0 || valueOf(*use.high) > largestIntendedIndex) {
                isAllKnown = false;
                continue;
            }
            if (!widest || valueOf(elementsMeant(use)) > valueOf(elementsMeant(*widest)))
                widest = &use;
            if (valueOf(*use.high) + 1 > valueOf(exact))
                exact = *use.high + 1;
        }
        MemoryDraft& memory = m_draft.memory[index];
        memory.isInput = isInput(parameter, first);
        memory.shape = fallbackShape(parameter);
        if (widest && (isAllKnown || valueOf(elementsMeant(*widest)) > valueOf(elementsOf(memory.shape))))
            memory.shape = shapeOf(elementsMeant(*widest), widest->strides);
        if (valueOf(exact) > valueOf(elementsOf(memory.shape)))
            memory.exactCount = exact;
    }

    void chooseImage(std::size_t index)
    {
        const ParameterInfo& parameter = m_kernel.parameters[index];
        const std::size_t rank = (parameter.type[5] - '0') + (parameter.type.ends_with("array_t") ? 1 : 0);
        MemoryDraft& memory = m_draft.memory[index];
        for (std::size_t axis = rank; axis-- > 0;)
            memory.shape.push_back(axis < m_draft.extent.size() && m_scan.axes[axis].spansGroups ? m_draft.extent[axis]
                                                                                                 : 16);
        if (rank == 1) {
            chooseBuffer(index);
            memory.shape = {elementsOf(memory.shape)};
        }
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

} // namespace

void chooseMemory(KernelDraft& draft, const KernelInfo& kernel, const BuiltProgram& program, Supposition supposition,
                  const ScanFunction& scan)
{
    MemoryChooser(draft, kernel, program).choose(std::move(supposition), scan);
}

} // namespace clyde::drafting
