#include "draft/model.h"

#include <algorithm>

namespace clyde::drafting {
namespace {

/// Those that are numbered, such as nb01 and nb02, grow with their numbers. Others grow with what they multiply.
std::pair<int, int> rankOf(const Knob& pitch, const BodyScan& scan)
{
    int slowness = 0;
    for (const MemoryUse& use : scan.accesses)
        for (const Stride& stride : use.strides)
            if (stride.symbol == pitch.symbol)
                slowness = std::max(slowness, stride.slowness);
    const char last = pitch.symbol.back();
    const bool isAxisName =
        pitch.symbol.size() > 1 && last >= 'x' && last <= 'z' && !std::isalpha(pitch.symbol.end()[-2]);
    return {std::isdigit(last) != 0 ? last - '0' : isAxisName ? last - 'x' : 0, slowness};
}

/// How far an access reaches while the pitches that are still open are 0.
Polynomial spanOf(const Polynomial& high, const KernelDraft& draft, const Values& values)
{
    Polynomial span = 1;
    for (const auto& [powers, coefficient] : high.terms()) {
        Polynomial term = coefficient;
        for (const auto& [symbol, power] : powers) {
            const Knob* knob = draft.findKnob(symbol);
            const Polynomial factor({{symbol, power}}, 1);
            if (knob == nullptr)
                term = term * factor.valueAt(values);
            else if (knob->meaning == Meaning::Pitch || knob->meaning == Meaning::Offset)
                term = term * (power == 1 ? knob->equals.value_or(0) : 0);
            else
                term = term * factor;
        }
        span = span + term;
    }
    // A stencil's neighbours lie inside its rows.
    const Polynomial leading = span.leadingTerm(values);
    return span.valueAt(values) < 1.5 * leading.valueAt(values) ? leading : span;
}

} // namespace

void choosePitches(KernelDraft& draft, const BodyScan& scan)
{
    Values values = draft.values();
    for (const auto& [parameter, memory] : draft.memory)
        values[dataSymbol(parameter)] = usualGreatest(Scalar::Int);
    std::vector<Knob*> pitches;
    for (Knob& knob : draft.knobs)
        if (knob.meaning == Meaning::Pitch)
            pitches.push_back(&knob);
    std::ranges::stable_sort(pitches, {}, [&scan](const Knob* pitch) { return rankOf(*pitch, scan); });

    for (Knob* pitch : pitches) {
        std::optional<Polynomial> widest;
        for (const MemoryUse& use : scan.accesses) {
            const auto stride = std::ranges::find(use.strides, pitch->symbol, &Stride::symbol);
            if (stride == use.strides.end())
                continue;
            const Polynomial span = spanOf(use.roughHigh, draft, values) * (1 / stride->unit);
            if (!widest || span.valueAt(values) > widest->valueAt(values))
                widest = span;
        }
        if (widest && widest->valueAt(values) >= 1)
            pitch->equals = widest;
    }
}

} // namespace clyde::drafting
