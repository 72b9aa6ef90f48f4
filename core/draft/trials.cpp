#include "draft/trials.h"

#include "base/text.h"
#include "draft/writer.h"

#include <fmt/ranges.h>

namespace clyde::drafting {
namespace {

constexpr int mostGrowths = 5;
constexpr double maxGrownElements = 1 << 24;

class DraftTrials {
public:
    DraftTrials(const KernelInfo& kernel, const BuiltProgram& program,
                const std::function<DraftOutcome(const KernelDraft&)>& trial)
        : m_kernel(kernel), m_program(program), m_trial(trial)
    {
    }

    TriedDraft choose()
    {
        const KernelDraft first = draftKernel(m_kernel, m_program);
        Attempt chosen = attempt(first);
        std::set groupsTried{groupOf(first)};
        const auto concernsGroup = [this](const DraftFault& fault) {
            return fault.kind != DraftFault::Kind::Other && !isInBuffer(fault);
        };
        const auto fault = std::ranges::find_if(chosen.outcome.faults, concernsGroup);
        const bool mayChangeGroup = fault != chosen.outcome.faults.end() && chosen.outcome.isFinished &&
                                    m_kernel.requiredLocalSize.empty() && !chosen.draft.local.empty();
        for (std::size_t shape = 1; mayChangeGroup && shape <= otherGroupShapes; ++shape) {
            KernelDraft reshaped = draftKernel(m_kernel, m_program, shape);
            if (!groupsTried.insert(groupOf(reshaped)).second)
                continue;
            Attempt other = attempt(reshaped);
            if (!other.outcome.isFinished)
                break;
            if (other.outcome.faults.empty()) {
                other.assumptions.push_back(
                    assume(*fault, fmt::format("the draft has groups of {}, since with {} this line has a fault: {}",
                                               groupOf(other.draft), groupOf(chosen.draft), fault->message)));
                chosen = std::move(other);
                break;
            }
        }
        if (chosen.outcome.isFinished && !chosen.outcome.faults.empty())
            trySmallIntegers(first, chosen);
        Diagnostics doubts;
        for (const DraftFault& left : chosen.outcome.faults)
            doubts.push_back({.location = left.place, .message = doubtAbout(left, chosen.draft)});
        return {std::move(chosen.draft), std::move(chosen.assumptions), std::move(doubts)};
    }

private:
    struct Attempt {
        KernelDraft draft;
        DraftOutcome outcome;
        Diagnostics assumptions;
    };

    std::optional<std::size_t> parameterOf(const DraftFault& fault) const
    {
        const auto found = std::ranges::find(m_kernel.parameters, fault.object, &ParameterInfo::name);
        return found != m_kernel.parameters.end() && (found->isPointer() || found->kind == ParameterKind::Image)
                   ? std::optional(found - m_kernel.parameters.begin())
                   : std::nullopt;
    }

    bool isInBuffer(const DraftFault& fault) const
    {
        const auto parameter = parameterOf(fault);
        return parameter && m_kernel.parameters[*parameter].kind != ParameterKind::Local;
    }

    /// The first overrun of each pointer parameter.
    std::map<std::size_t, DraftFault> overrunsIn(const DraftOutcome& outcome) const
    {
        std::map<std::size_t, DraftFault> overruns;
        for (const DraftFault& fault : outcome.faults)
            if (const auto parameter = parameterOf(fault); parameter && fault.kind == DraftFault::Kind::Bounds)
                overruns.try_emplace(*parameter, fault);
        return overruns;
    }

    static bool grow(MemoryDraft& memory, const Values& values, int round)
    {
        const double factor = round < 2 ? 2 : 8;
        if (!memory.mayGrow ||
            (!memory.exactCount && elementsOf(memory.shape).valueAt(values) * factor > maxGrownElements))
            return false;
        if (memory.exactCount)
            memory.shape = {*std::exchange(memory.exactCount, std::nullopt)};
        else
            memory.shape.front() = memory.shape.front() * factor;
        return true;
    }

    Attempt attempt(const KernelDraft& first) const
    {
        Attempt present{first, m_trial(first)};
        std::map<std::size_t, DraftFault> causes;
        for (int round = 0; round < mostGrowths && present.outcome.isFinished; ++round) {
            bool hasGrown = false;
            for (const auto& [parameter, fault] : overrunsIn(present.outcome))
                if (grow(present.draft.memory.at(parameter), first.values(), round)) {
                    causes.try_emplace(parameter, fault);
                    hasGrown = true;
                }
            if (!hasGrown)
                break;
            present.outcome = m_trial(present.draft);
        }
        for (const auto& [parameter, fault] : causes) {
            if (overrunsIn(present.outcome).contains(parameter))
                present.draft.memory[parameter] = first.memory.at(parameter); // room was no cure
            else
                present.assumptions.push_back(explainRoom(parameter, fault, first, present.draft));
        }
        return present;
    }

    /// Integers in the data may pick from a table that the draft cannot see, or cannot size.
    void trySmallIntegers(const KernelDraft& start, Attempt& chosen) const
    {
        KernelDraft draft = start;
        const DraftFault fault = chosen.outcome.faults.front();
        std::vector<std::string> names;
        for (auto& [parameter, memory] : draft.memory)
            if (memory.isInput && memory.greatestInteger && !memory.isSequence) {
                memory.greatestInteger = 1;
                names.push_back(m_kernel.parameters[parameter].name);
            }
        if (names.empty() || fault.kind != DraftFault::Kind::Bounds)
            return;
        if (Attempt other = attempt(draft); other.outcome.isFinished && other.outcome.faults.empty()) {
            other.assumptions.push_back(assume(
                fault,
                fmt::format("the draft fills {} with 0 and 1, since with larger values this line has a fault: {}",
                            fmt::join(names, ", "), fault.message)));
            chosen = std::move(other);
        }
    }

    /// "a[i + 1]", from the line of a fault; or "".
    std::string elementAt(const DraftFault& fault) const
    {
        const SourceFile* file = m_program.plan.source.findFile(fault.place.file);
        const std::string line = file != nullptr ? std::string(LineIndex(file->text).line(fault.place.line)) : "";
        const std::size_t start = line.rfind(fault.object + '[', std::max(fault.place.column - 1, 0));
        for (std::size_t end = start, depth = 0; end < line.size(); ++end) {
            depth += line[end] == '[' ? 1 : 0;
            if (std::isprint(static_cast<unsigned char>(line[end])) == 0) // it goes into a comment of the TOML
                break;
            if (line[end] == ']' && --depth == 0)
                return line.substr(start, end + 1 - start);
        }
        return {};
    }

    Diagnostic explainRoom(std::size_t parameter, const DraftFault& fault, const KernelDraft& before,
                           const KernelDraft& after) const
    {
        const Polynomial meant = elementsOf(before.memory.at(parameter).shape);
        const Polynomial given = elementsOf(after.memory.at(parameter).shape);
        DraftWriter writer(m_kernel, m_program, after);
        const std::string element = elementAt(fault);
        const char* verb = fault.message.find(" writes ") != std::string::npos ? "writes" : "reads";
        return assume(fault, fmt::format("{} has {} elements, since line {} {} {}; with {} this is an overrun",
                                         fault.object, writer.expression(given), fault.place.line, verb,
                                         element.empty() ? "that far" : element, writer.expression(meant)));
    }

    static Diagnostic assume(const DraftFault& fault, std::string message)
    {
        return {Severity::Warning, Origin::Experiment, fault.place, std::move(message),
                "The launch was drafted from the kernel alone. If your host program does otherwise, this line has a "
                "mistake; set the experiment's sizes as the host does, and Check shows it."};
    }

    static std::string groupOf(const KernelDraft& draft)
    {
        std::vector<double> sizes;
        for (const Polynomial& size : draft.local)
            sizes.push_back(size.valueAt(draft.values()));
        return fmt::format("{}", fmt::join(sizes, " x "));
    }

    std::string doubtAbout(const DraftFault& fault, const KernelDraft& draft) const
    {
        std::vector<std::string> values;
        if (const auto parameter = parameterOf(fault)) {
            const std::set<std::string>& symbols = draft.memory.at(*parameter).symbols;
            if (!draft.memory.at(*parameter).mayGrow && fault.kind == DraftFault::Kind::Bounds)
                return "The launch was drafted with more work-items than elements, since the kernel has a guard. Look "
                       "at that guard.";
            values.assign(symbols.begin(), symbols.end());
            values.push_back(fault.kind == DraftFault::Kind::Bounds ? "the size of " + fault.object
                                                                    : "the global size");
        } else if (fault.object.empty() && draft.local.empty()) {
            for (const Knob& knob : draft.knobs)
                if (knob.isInteger && knob.symbol[0] != '$')
                    values.push_back(knob.symbol);
        }
        if (!draft.local.empty() && !isInBuffer(fault))
            values.push_back("the local size, " + groupOf(draft));
        return fmt::format("The launch was drafted. If the kernel is right, look at {}.",
                           values.empty() ? "its sizes and data" : fmt::format("{}", fmt::join(values, ", ")));
    }

    const KernelInfo& m_kernel;
    const BuiltProgram& m_program;
    const std::function<DraftOutcome(const KernelDraft&)>& m_trial;
};

} // namespace

KernelDraft untriedDraft(const KernelInfo& kernel, const BuiltProgram& program)
{
    KernelDraft draft = draftKernel(kernel, program);
    for (auto& [parameter, memory] : draft.memory)
        if (memory.exactCount)
            memory.shape = {*memory.exactCount};
    return draft;
}

TriedDraft tryDrafts(const KernelInfo& kernel, const BuiltProgram& program,
                     const std::function<DraftOutcome(const KernelDraft&)>& trial)
{
    return DraftTrials(kernel, program, trial).choose();
}

} // namespace clyde::drafting
