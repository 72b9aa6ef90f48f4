#include "base/checked.h"
#include "draft/model.h"
#include "plan/launch_rules.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace clyde::drafting {
namespace {

/// Stand-ins for sizes not chosen yet. They are large, so that any guard in the body is the tighter bound.
constexpr double probedGlobal = 1 << 16;
constexpr double probedLocal = 1 << 12;
constexpr double leastFixedExtent = 8;

std::string globalSymbol(std::size_t axis)
{
    return fmt::format("@{}", axis);
}

std::string localSymbol(std::size_t axis)
{
    return fmt::format("%{}", axis);
}

bool usesLaunch(const Polynomial& value)
{
    return std::ranges::any_of(value.symbols(), [](const std::string& s) { return s[0] == '@' || s[0] == '?'; });
}

/// What multiplies the id of `axis` in an index.
std::optional<Polynomial> strideOf(const Polynomial& index, std::size_t axis)
{
    for (const auto& [powers, coefficient] : index.terms()) {
        const Polynomial stride = Polynomial(powers, coefficient) * Polynomial::symbol(globalSymbol(axis)).inverse();
        if (coefficient > 0 && !usesLaunch(stride))
            return stride;
    }
    return std::nullopt;
}

/// The greatest local size at which the ids of `axis` stay inside the body's own local arrays.
std::optional<std::uint64_t> sizeThatArraysFit(const BodyScan& scan, std::size_t axis)
{
    std::optional<std::uint64_t> fit;
    for (const Limit& subscript : scan.localSubscripts) {
        if (subscript.index.symbols() != std::vector{localSymbol(axis)})
            continue;
        const double constant = subscript.index.constantTerm();
        const double size = (subscript.limit.constantTerm() - 1 - constant) / (subscript.index.valueAt({}) - constant);
        if (size >= 1 && size <= probedGlobal)
            fit = std::min(fit.value_or(UINT64_MAX), static_cast<std::uint64_t>(size));
    }
    const bool isPadded = fit && *fit > 16 && *fit - std::bit_floor(*fit) <= 2;
    return isPadded ? std::bit_floor(*fit) : fit;
}

class LaunchChooser {
public:
    LaunchChooser(KernelDraft& draft, const KernelInfo& kernel, Supposition supposition, const ScanFunction& scan)
        : m_draft(draft), m_kernel(kernel), m_supposition(std::move(supposition)), m_scanUnder(scan)
    {
    }

    void choose(const DeviceInfo& device)
    {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            m_supposition.global[axis] = Polynomial::symbol(globalSymbol(axis));
            m_supposition.local[axis] = Polynomial::symbol(localSymbol(axis));
            m_supposition.values[globalSymbol(axis)] = probedGlobal;
            m_supposition.values[localSymbol(axis)] = probedLocal;
        }
        m_scan = m_scanUnder(m_supposition);
        m_dimensions = std::max<std::size_t>(m_scan.dimensions, 1);
        for (std::size_t axis = 0; axis < m_kernel.requiredLocalSize.size(); ++axis)
            m_dimensions = std::max(m_dimensions, m_kernel.requiredLocalSize[axis] > 1 ? axis + 1 : 0);

        chooseLocalSize(device);
        m_scan = m_scanUnder(m_supposition);
        chooseExtents();
        followPitches();
        chooseValues();
    }

private:
    Polynomial addSize(const std::string& name, Meaning meaning, std::uint64_t value)
    {
        m_draft.knobs.push_back({"$" + name, true, true, meaning, {value}});
        m_supposition.values["$" + name] = static_cast<double>(value);
        return Polynomial::symbol("$" + name);
    }

    double valueOf(const Polynomial& value) const { return value.valueAt(m_supposition.values); }

    bool overflowsLocalArrays(const Sizes& sizes) const
    {
        Values values = m_supposition.values;
        for (std::size_t axis = 0; axis < 3; ++axis)
            values[localSymbol(axis)] = axis < sizes.size() ? static_cast<double>(sizes[axis]) : 1;
        return std::ranges::any_of(m_scan.localSubscripts, [&](const Limit& subscript) {
            const bool byIdsAlone = std::ranges::all_of(subscript.index.symbols(), [](auto& s) { return s[0] == '%'; });
            return byIdsAlone && !subscript.index.isConstant() &&
                   subscript.index.valueAt(values) >= subscript.limit.constantTerm();
        });
    }

    Sizes fittingLocalSize(const DeviceInfo& device) const
    {
        Sizes sizes;
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const std::uint64_t usual = m_scan.dimensions == 0 ? 1 : std::array{64, 16, 4}[m_dimensions - 1];
            const std::uint64_t most = axis < device.maxWorkItemSizes.size() ? device.maxWorkItemSizes[axis] : usual;
            sizes.push_back(std::min(sizeThatArraysFit(m_scan, axis).value_or(usual), most));
        }
        const auto count = [&] { return checkedProduct(sizes).value_or(UINT64_MAX); };
        while (count() > 1 && (count() > groupLimit(m_kernel, device) || overflowsLocalArrays(sizes)))
            *std::max_element(sizes.rbegin(), sizes.rend()) /= 2;
        return sizes;
    }

    void chooseLocalSize(const DeviceInfo& device)
    {
        const bool takesLocalMemory = std::ranges::any_of(
            m_kernel.parameters, [](const ParameterInfo& parameter) { return parameter.space == AddressSpace::Local; });
        const bool isRequired = !m_kernel.requiredLocalSize.empty();
        m_supposition.local.fill(1);
        if (!isRequired && !m_scan.usesGroups && !takesLocalMemory)
            return;
        const Sizes sizes = isRequired ? m_kernel.requiredLocalSize : fittingLocalSize(device);
        const bool isFree = !isRequired && m_kernel.localMemSize == 0 && m_scan.localSubscripts.empty();
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const std::string name = m_dimensions == 1 ? "group_size" : std::string("group_") + "xyz"[axis];
            m_draft.local.push_back(isFree ? addSize(name, Meaning::Setting, sizes[axis])
                                           : Polynomial(static_cast<double>(sizes[axis])));
            m_supposition.local[axis] = m_draft.local.back();
        }
    }

    bool canBeExtent(const Polynomial& value) const
    {
        const auto isSize = [&](const std::string& symbol) {
            const Knob* knob = m_draft.findKnob(symbol);
            return knob && knob->meaning != Meaning::Offset && knob->meaning != Meaning::Setting;
        };
        if (usesLaunch(value) || value.terms().size() != 1)
            return false;
        return value.isConstant() ? valueOf(value) >= leastFixedExtent && valueOf(value) <= 1 << 24
                                  : std::ranges::any_of(value.symbols(), isSize) && valueOf(value) > 0;
    }

    /// From `if (x < width)`.
    std::optional<Polynomial> guardedExtent(std::size_t axis) const
    {
        std::optional<Polynomial> best;
        for (const Limit& comparison : m_scan.comparisons) {
            const std::optional<Polynomial> stride = strideOf(comparison.index, axis);
            const auto axes = std::ranges::count_if(comparison.index.symbols(), [](auto& s) { return s[0] == '@'; });
            if (!stride || axes != 1)
                continue;
            const Polynomial extent = comparison.limit.leadingTerm(m_supposition.values) * stride->inverse();
            const auto rank = [&](const Polynomial& p) { return std::pair(!p.isConstant(), valueOf(p)); };
            const bool isPlausible = !extent.isConstant() || !hasSizeKnob();
            if (canBeExtent(extent) && isPlausible && (!best || rank(extent) > rank(*best)))
                best = extent;
        }
        return best;
    }

    /// From `a[y * width + x]`.
    std::optional<Polynomial> stridedExtent(std::size_t axis) const
    {
        std::optional<Polynomial> best;
        for (const MemoryUse& use : m_scan.accesses) {
            const auto own = use.index.high ? strideOf(*use.index.high, axis) : std::nullopt;
            for (std::size_t other = 0; own && other < m_dimensions; ++other) {
                const Polynomial extent = strideOf(*use.index.high, other).value_or(0) * own->inverse();
                if (canBeExtent(extent) && valueOf(extent) > 1 && (!best || valueOf(extent) < valueOf(*best)))
                    best = extent;
            }
        }
        return best;
    }

    bool hasSizeKnob() const
    {
        return std::ranges::any_of(m_draft.knobs, [](const Knob& knob) { return knob.meaning <= Meaning::Count; });
    }

    bool isInSubscript(const std::string& symbol) const
    {
        return std::ranges::any_of(
            m_scan.accesses, [&](const MemoryUse& use) { return use.index.high && use.index.high->uses(symbol); });
    }

    bool isInExtent(const std::string& symbol) const
    {
        return std::ranges::any_of(m_draft.extent, [&](const Polynomial& extent) { return extent.uses(symbol); });
    }

    std::optional<Polynomial> findSize(const std::function<bool(const Knob&)>& suits) const
    {
        const auto knob = std::ranges::find_if(m_draft.knobs, suits);
        return knob == m_draft.knobs.end() ? std::nullopt : std::optional(Polynomial::symbol(knob->symbol));
    }

    std::optional<Polynomial> findSize(Meaning meaning) const
    {
        return findSize([&](const Knob& knob) { return knob.meaning == meaning; });
    }

    /// A 1D launch with a width and a height has a work-item for each cell, unless each takes a row or a column.
    std::optional<Polynomial> flattenedExtent() const
    {
        const auto width = findSize(Meaning::Width);
        const auto height = findSize(Meaning::Height);
        const bool walks = std::ranges::any_of(m_scan.accesses, [](const MemoryUse& use) {
            return use.index.high && use.index.high->uses("@0") && use.index.high->symbols().size() > 1;
        });
        if (m_dimensions > 1 || !width || !height || walks)
            return std::nullopt;
        return *width * *height * findSize(Meaning::Depth).value_or(1);
    }

    Polynomial namedExtent(std::size_t axis)
    {
        const auto along = static_cast<Meaning>(axis);
        const auto isSpare = [&](const Knob& knob) { return !isInExtent(knob.symbol) && !isInSubscript(knob.symbol); };
        const auto isMatrixSize = [&](const Knob& knob) {
            return m_dimensions > 1 && knob.meaning == Meaning::Unknown && (knob.symbol == "M" || knob.symbol == "m");
        };
        for (const auto& size :
             {flattenedExtent(), findSize([&](const Knob& knob) { return knob.meaning == along && isSpare(knob); }),
              findSize([&](const Knob& k) { return (k.meaning <= Meaning::Count || isMatrixSize(k)) && isSpare(k); }),
              findSize([&](const Knob& k) { return k.meaning == along && !isInExtent(k.symbol); }),
              findSize(Meaning::Count)})
            if (size)
                return *size;
        if (m_dimensions == 1)
            return addSize("n", Meaning::Count, 1);
        return addSize(std::array{"width", "height", "depth"}[axis], along, 1);
    }

    void chooseExtents()
    {
        m_draft.extent.assign(m_dimensions, 0);
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const std::optional<Polynomial> guarded = guardedExtent(axis);
            m_draft.isGuarded.push_back(guarded.has_value());
            if (!m_scan.spansGroups)
                m_draft.extent[axis] = m_supposition.local[axis];
            else
                m_draft.extent[axis] = guarded ? *guarded : stridedExtent(axis).value_or(0);
        }
        for (std::size_t axis = 0; axis < m_dimensions; ++axis)
            if (m_draft.extent[axis] == 0)
                m_draft.extent[axis] = namedExtent(axis);
    }

    /// In `a[y * pitch + x]`, the pitch is the extent of x.
    std::optional<Polynomial> rowOf(const Polynomial& index, const std::string& pitch) const
    {
        double scale = 1;
        std::optional<Polynomial> row;
        for (const auto& [powers, coefficient] : index.terms()) {
            const Polynomial term(powers, coefficient);
            if (term.uses(pitch) && coefficient > 0)
                scale = coefficient;
            else if (!term.uses(pitch) && !term.isConstant() && canBeExtent(term))
                row = term;
        }
        return row ? std::optional(*row * (1 / scale)) : std::nullopt;
    }

    void followPitches()
    {
        for (Knob& knob : m_draft.knobs)
            for (const MemoryUse& use : m_scan.accesses)
                if (knob.meaning == Meaning::Pitch && !knob.equals && !isInExtent(knob.symbol) && use.index.high &&
                    std::ranges::count(use.strides, knob.symbol) > 0)
                    knob.equals = rowOf(*use.index.high, knob.symbol);
    }

    std::uint64_t usualSize() const
    {
        int degree = 0;
        for (const Polynomial& extent : m_draft.extent)
            degree += static_cast<int>(std::ranges::count_if(extent.symbols(), [&](const std::string& symbol) {
                return m_draft.findKnob(symbol)->meaning != Meaning::Setting;
            }));
        if (m_scan.prints && m_scan.accesses.empty())
            return m_dimensions == 1 ? 16 : 4;
        if (!m_scan.spansGroups && m_scan.dimensions > 0)
            return static_cast<std::uint64_t>(valueOf(m_draft.extent[0]));
        return std::max<int>(degree, static_cast<int>(m_dimensions)) > 2 ? 32
               : degree > 1 || m_dimensions > 1                          ? 256
                                                                         : 1024;
    }

    void chooseValues()
    {
        const std::uint64_t usual = usualSize();
        for (Knob& knob : m_draft.knobs) {
            if (!knob.isInteger || knob.meaning == Meaning::Setting)
                continue;
            const bool indexes = isInSubscript(knob.symbol);
            knob.isSize = knob.meaning <= Meaning::Count || isInExtent(knob.symbol) ||
                          (knob.meaning == Meaning::Unknown && indexes);
            const bool isInner = indexes && knob.meaning != Meaning::Count && !isInExtent(knob.symbol);
            if (knob.isSize)
                knob.setting.value = isInner && m_dimensions == 1 ? std::min<std::uint64_t>(usual, 64) : usual;
            else if (knob.meaning == Meaning::Offset && indexes)
                knob.setting.value = 0;
        }
        for (std::size_t axis = 0; axis < m_draft.local.size(); ++axis)
            makeWholeGroups(axis);
    }

    void makeWholeGroups(std::size_t axis)
    {
        const auto group = static_cast<std::uint64_t>(valueOf(m_draft.local[axis]));
        Polynomial& extent = m_draft.extent[axis];
        const auto items = static_cast<std::uint64_t>(std::ceil(extent.valueAt(m_draft.values())));
        if (items % group == 0 || m_draft.isGuarded[axis])
            return;
        if (Knob* knob = m_draft.findKnob(extent.asSymbol()))
            knob->setting.value = roundUp(items, group);
        else
            extent = static_cast<double>(roundUp(items, group));
    }

    KernelDraft& m_draft;
    const KernelInfo& m_kernel;
    Supposition m_supposition;
    const ScanFunction& m_scanUnder;
    BodyScan m_scan;
    std::size_t m_dimensions = 1;
};

} // namespace

void chooseLaunch(KernelDraft& draft, const KernelInfo& kernel, const DeviceInfo& device, Supposition supposition,
                  const ScanFunction& scan)
{
    LaunchChooser(draft, kernel, std::move(supposition), scan).choose(device);
}

} // namespace clyde::drafting
