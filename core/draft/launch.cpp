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

    void choose(const DeviceInfo& device, std::size_t groupShape)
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

        chooseRoles();
        chooseLocalSize(device, groupShape);
        m_scan = m_scanUnder(m_supposition);
        chooseExtents();
        chooseValues();
    }

private:
    Polynomial addSize(const std::string& name, Meaning meaning, std::uint64_t value)
    {
        m_draft.knobs.push_back({"$" + name, true, true, meaning, {value}, {}, {SIZE_MAX, 0}});
        m_supposition.values["$" + name] = static_cast<double>(value);
        return Polynomial::symbol("$" + name);
    }

    double valueOf(const Polynomial& value) const { return value.valueAt(m_supposition.values); }

    /// What the body does with an integer says more than a name that tells nothing.
    void chooseRoles()
    {
        for (Knob& knob : m_draft.knobs) {
            const auto anyUse = [&](const auto& holds) { return std::ranges::any_of(m_scan.accesses, holds); };
            const bool isFree =
                knob.isInteger && knob.meaning == Meaning::Unknown && !m_scan.compared.contains(knob.symbol);
            if (m_scan.radii.contains(knob.symbol) && knob.meaning != Meaning::Setting)
                std::tie(knob.meaning, knob.setting) = std::pair(Meaning::Setting, settingOfInteger("radius"));
            else if ((isFree || knob.meaning == Meaning::Offset) &&
                     anyUse([&](const MemoryUse& use) { return use.isStridedBy(knob.symbol); }))
                knob.meaning = Meaning::Pitch;
            else if (isFree && anyUse([&](const MemoryUse& use) { return use.shifts.contains(knob.symbol); }))
                knob.meaning = Meaning::Offset;
            if (knob.meaning == Meaning::Offset)
                knob.setting = {0, 0, 16, 1};
            if (knob.meaning == Meaning::Offset || knob.meaning == Meaning::Setting)
                m_supposition.values[knob.symbol] = knob.setting.value.toDouble();
        }
    }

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

    Sizes fittingLocalSize(const DeviceInfo& device, std::size_t groupShape) const
    {
        // By the number of axes along which its work-items differ. The last two shapes are a row and a column.
        constexpr std::array<std::array<std::uint64_t, otherGroupShapes + 1>, 3> sides{
            {{64, 32, 128, 256, 16, 64, 64}, {16, 8, 4, 32, 2, 64, 64}, {4, 2, 8, 4, 2, 64, 64}}};
        const std::optional<std::size_t> onlyAxis =
            groupShape + 1 < otherGroupShapes ? std::nullopt : std::optional(groupShape + 1 - otherGroupShapes);
        const auto spanned = std::ranges::count(m_scan.axes, true, &AxisUse::spansItems);
        Sizes sizes(m_dimensions, 1);
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            if (!m_scan.axes[axis].spansItems || (spanned > 1 && onlyAxis.value_or(axis) != axis))
                continue;
            const std::uint64_t usual = sides.at(spanned - 1).at(groupShape);
            const std::uint64_t fit =
                axis == 0 && m_scan.groupSize ? *m_scan.groupSize : sizeThatArraysFit(m_scan, axis).value_or(usual);
            const std::uint64_t most = axis < device.maxWorkItemSizes.size() ? device.maxWorkItemSizes[axis] : usual;
            sizes[axis] = std::min(groupShape == 0 ? fit : usual, most);
        }
        const auto count = [&] { return checkedProduct(sizes).value_or(UINT64_MAX); };
        while (count() > 1 && (count() > groupLimit(m_kernel, device) || overflowsLocalArrays(sizes)))
            *std::max_element(sizes.rbegin(), sizes.rend()) /= 2;
        return sizes;
    }

    void chooseLocalSize(const DeviceInfo& device, std::size_t groupShape)
    {
        const bool takesLocalMemory = std::ranges::any_of(
            m_kernel.parameters, [](const ParameterInfo& parameter) { return parameter.space == AddressSpace::Local; });
        const bool isRequired = !m_kernel.requiredLocalSize.empty();
        m_supposition.local.fill(1);
        if (!isRequired && !m_scan.usesGroups && !takesLocalMemory)
            return;
        const Sizes sizes = isRequired ? m_kernel.requiredLocalSize : fittingLocalSize(device, groupShape);
        const bool isFree = !isRequired && m_kernel.localMemSize == 0 && m_scan.localSubscripts.empty();
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const std::string name = m_dimensions == 1 ? "group_size" : std::string("group_") + "xyz"[axis];
            m_draft.local.push_back(isFree && sizes[axis] > 1 ? addSize(name, Meaning::Setting, sizes[axis])
                                                              : Polynomial(static_cast<double>(sizes[axis])));
            m_supposition.local[axis] = m_draft.local.back();
        }
    }

    bool canBeExtent(const Polynomial& value) const
    {
        const auto isSize = [&](const std::string& symbol) {
            const Knob* knob = m_draft.findKnob(symbol);
            return knob && (knob->meaning <= Meaning::Count || knob->meaning == Meaning::Unknown) &&
                   value.terms().begin()->first.at(symbol) > 0;
        };
        const auto isPitch = [&](const std::string& symbol) {
            return m_draft.findKnob(symbol)->meaning == Meaning::Pitch;
        };
        if (usesLaunch(value) || value.terms().size() != 1 || std::ranges::any_of(value.symbols(), isPitch))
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
            const auto own = use.high ? strideOf(*use.high, axis) : std::nullopt;
            for (std::size_t other = 0; own && other < m_dimensions; ++other) {
                const Polynomial extent = strideOf(*use.high, other).value_or(0) * own->inverse();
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
        return std::ranges::any_of(m_scan.accesses,
                                   [&](const MemoryUse& use) { return use.high && use.high->uses(symbol); });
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
            return use.high && use.high->uses("@0") && use.high->symbols().size() > 1;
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

    /// What multiplies the id of `axis` in each index that no guard keeps from growing with the launch.
    std::vector<Polynomial> unguardedStrides(std::size_t axis) const
    {
        std::vector<Polynomial> strides;
        for (const MemoryUse& use : m_scan.accesses)
            if (const std::optional<Polynomial> stride = use.high ? strideOf(*use.high, axis) : std::nullopt)
                strides.push_back(*stride);
        return strides;
    }

    /// Where a whole group works on one row, and not each work-item on one element.
    bool hasGroupForEachRow(std::size_t axis) const
    {
        const auto isDense = [this](const Polynomial& stride) { return stride.isConstant() && valueOf(stride) >= 1; };
        return !m_scan.axes[axis].hasGlobalId && std::ranges::none_of(unguardedStrides(axis), isDense);
    }

    void chooseExtents()
    {
        m_draft.extent.assign(m_dimensions, 0);
        m_draft.rounding.resize(m_dimensions);
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            const std::optional<Polynomial> guarded =
                m_scan.axes[axis].spansGroups ? guardedExtent(axis) : std::nullopt;
            m_draft.extent[axis] = !m_scan.axes[axis].spansGroups ? m_supposition.local[axis]
                                   : guarded                      ? *guarded
                                                                  : stridedExtent(axis).value_or(0);
            // An element for each group, such as a partial sum, needs no guard.
            const auto isForGroup = [this](const Polynomial& stride) { return valueOf(stride) < 1; };
            if (guarded && std::ranges::all_of(unguardedStrides(axis), isForGroup))
                m_draft.rounding[axis] = !m_draft.local.empty() ? m_draft.local[axis]
                                         : m_dimensions == 1    ? 64
                                         : axis < 2             ? 16
                                                                : 8;
        }
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            if (m_draft.extent[axis] != 0)
                continue;
            const std::string groups = m_dimensions == 1 ? "groups" : std::string("groups_") + "xyz"[axis];
            m_draft.extent[axis] =
                hasGroupForEachRow(axis)
                    ? addSize(groups, Meaning::Setting, std::array{8, 3, 2}[axis]) * m_supposition.local[axis]
                    : namedExtent(axis);
        }
    }

    /// The sizes in the launch, x first, each with whether a guard lets it be other than whole groups.
    std::vector<std::pair<std::string, bool>> launchSizes() const
    {
        std::vector<std::pair<std::string, bool>> sizes;
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            std::vector<std::string> symbols = m_draft.extent[axis].symbols();
            std::ranges::stable_sort(symbols, {},
                                     [this](const std::string& symbol) { return m_draft.findKnob(symbol)->meaning; });
            for (const std::string& symbol : symbols)
                if (m_draft.findKnob(symbol)->meaning != Meaning::Setting)
                    sizes.emplace_back(symbol, m_draft.rounding[axis].has_value());
        }
        return sizes;
    }

    /// Sizes differ from each other, and guarded ones are no multiple of a group, so that mistakes show.
    std::uint64_t usualSize(const Knob& knob, const std::vector<std::pair<std::string, bool>>& launch) const
    {
        if (m_scan.prints && m_scan.accesses.empty())
            return m_dimensions == 1 ? 16 : 4;
        if (!m_scan.spansGroups() && m_scan.dimensions > 0)
            return static_cast<std::uint64_t>(valueOf(m_draft.extent[0]));
        using Table = std::array<std::array<std::uint64_t, 3>, 3>;
        constexpr Table whole{{{1024}, {256, 128}, {32, 16, 8}}};
        constexpr Table ragged{{{1000}, {200, 120}, {40, 24, 12}}};
        const std::size_t degree = std::clamp<std::size_t>(std::max(launch.size(), m_dimensions), 1, 3);
        const auto inLaunch = std::ranges::find(launch, knob.symbol, [](const auto& size) { return size.first; });
        const bool isInner = inLaunch == launch.end() && isInSubscript(knob.symbol) &&
                             (knob.meaning == Meaning::Unknown || (knob.meaning == Meaning::Count) == (degree > 1));
        if (isInner)
            return degree < 3 ? 64 : 32;
        const auto position = std::min(inLaunch != launch.end()         ? std::size_t(inLaunch - launch.begin())
                                       : knob.meaning <= Meaning::Depth ? std::size_t(knob.meaning)
                                                                        : 0,
                                       degree - 1);
        return (position < launch.size() && launch[position].second ? ragged : whole)[degree - 1][position];
    }

    void chooseValues()
    {
        const std::vector<std::pair<std::string, bool>> launch = launchSizes();
        for (Knob& knob : m_draft.knobs) {
            if (!knob.isInteger || knob.meaning == Meaning::Setting)
                continue;
            knob.isSize = knob.meaning <= Meaning::Count || isInExtent(knob.symbol) ||
                          (knob.meaning == Meaning::Unknown && isInSubscript(knob.symbol));
            if (knob.isSize)
                knob.setting.value = usualSize(knob, launch);
        }
        for (std::size_t axis = 0; axis < m_draft.local.size(); ++axis)
            makeWholeGroups(axis);
    }

    /// At least two, where the body tells groups apart.
    void makeWholeGroups(std::size_t axis)
    {
        const auto group = static_cast<std::uint64_t>(valueOf(m_draft.local[axis]));
        const std::uint64_t least = m_scan.axes[axis].spansGroups && !m_scan.accesses.empty() ? 2 * group : group;
        Polynomial& extent = m_draft.extent[axis];
        const auto items = [&] { return static_cast<std::uint64_t>(std::ceil(extent.valueAt(m_draft.values()))); };
        const auto suits = [&] { return items() >= least && (m_draft.rounding[axis] || items() % group == 0); };
        const auto size = std::ranges::find_if(m_draft.knobs, [&](const Knob& knob) {
            return knob.meaning != Meaning::Setting && extent.uses(knob.symbol);
        });
        if (size != m_draft.knobs.end() && extent.asSymbol() == size->symbol && !m_draft.rounding[axis])
            size->setting.value = std::max(roundUp(items(), group), least);
        for (int round = 0; round < 8 && size != m_draft.knobs.end() && !suits(); ++round)
            size->setting.value = *size->setting.value.toWhole() * 2;
        if (!m_draft.rounding[axis] && items() % group != 0)
            extent = static_cast<double>(roundUp(items(), group));
    }

    KernelDraft& m_draft;
    const KernelInfo& m_kernel;
    Supposition m_supposition;
    const ScanFunction& m_scanUnder;
    BodyScan m_scan;
    std::size_t m_dimensions = 1;
};

} // namespace

void chooseLaunch(KernelDraft& draft, const KernelInfo& kernel, const DeviceInfo& device, std::size_t groupShape,
                  Supposition supposition, const ScanFunction& scan)
{
    LaunchChooser(draft, kernel, std::move(supposition), scan).choose(device, groupShape);
}

} // namespace clyde::drafting
