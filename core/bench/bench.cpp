#include "bench/bench.h"

#include "base/units.h"
#include "bench/agreement.h"
#include "bench/wording.h"

#include <cmath>
#include <deque>
#include <set>

namespace clyde {
namespace {

/// However slow a kernel is, it gets enough rounds for an interval if they fit in this many budgets.
constexpr double budgetsForLeastRounds = 15;
constexpr std::size_t mostRounds = 500;

/// A file that cannot be read has none; running it says why.
std::vector<std::string> allVariantsOf(const Request& request)
{
    std::vector<std::string> names{""};
    if (request.files.size() != 1 || !isExperimentFile(request.files.front()))
        return names;
    if (const auto experiment = loadExperiment(request.files.front(), request.unsaved))
        for (const VariantSpec& variant : experiment->variants)
            names.push_back(variant.name.text);
    return names;
}

class Bench {
public:
    Bench(Session& session, const BenchRequest& request)
        : m_session(session), m_request(request),
          m_progressed(std::exchange(session.control().progressed, [](const std::string&, double) {})),
          m_variants(request.before             ? std::vector(2, request.request.overrides.variant)
                     : request.variants.empty() ? allVariantsOf(request.request)
                                                : request.variants),
          m_devices(request.devices.empty() ? std::vector{request.request.device} : request.devices)
    {
        m_result.sweepName = request.sweep ? request.sweep->name : "";
    }
    ~Bench() { m_session.control().progressed = m_progressed; }
    Bench(const Bench&) = delete;
    Bench& operator=(const Bench&) = delete;

    BenchReport run()
    {
        if (const std::size_t count = m_variants.size() * m_devices.size() * groupCount(); count > mostBenchEntries) {
            m_result.report.status = Status::Invalid;
            m_result.report.diagnostics = {toDiagnostic(
                {fmt::format("variants, devices and sweep values make {} entries, and at most {} can be timed at once",
                             count, mostBenchEntries)},
                Origin::Run)};
            return std::move(m_result);
        }
        for (; m_group < groupCount() && !hasEnded(); ++m_group)
            benchGroup();
        measureRoofline();
        if (m_session.control().stopRequested)
            m_result.report.status = Status::Stopped;
        else
            noteUnstable();
        return std::move(m_result);
    }

private:
    std::size_t groupCount() const { return m_request.sweep ? m_request.sweep->values.size() : 1; }
    bool hasEnded() const { return m_session.control().stopRequested || m_session.hasLostLink(); }

    void announce(const std::string& activity, double partOfGroup) const
    {
        m_progressed(activity, (double(m_group) + partOfGroup) / double(groupCount()));
    }

    std::optional<Number> sweepValue() const
    {
        return m_request.sweep ? std::optional(m_request.sweep->values[m_group]) : std::nullopt;
    }

    std::string labelOf(const BenchEntry& entry, std::size_t device, bool isBefore) const
    {
        const std::string variant = m_request.before        ? (isBefore ? "before" : "after")
                                    : entry.variant.empty() ? std::string(defaultVariantName)
                                                            : entry.variant;
        if (m_devices.size() == 1)
            return variant;
        // Two devices may have one name.
        const std::string name =
            fmt::format("{} (#{})", entry.device.name.empty() ? m_devices[device] : entry.device.name, device + 1);
        return m_variants.size() == 1 ? name : variant + " on " + name;
    }

    void benchGroup()
    {
        const bool compares = m_variants.size() * m_devices.size() > 1;
        std::deque<Contender> contenders;
        std::optional<std::size_t> baseline;
        for (std::size_t index = 0; index < m_variants.size() * m_devices.size() && (index == 0 || !hasEnded());
             ++index) {
            const std::size_t device = index / m_variants.size();
            Request request = m_request.request;
            request.device = m_devices[device];
            request.overrides.variant = m_variants[index % m_variants.size()];
            const bool isBefore = m_request.before && index % m_variants.size() == 0;
            if (isBefore)
                request.unsaved = *m_request.before;
            if (m_request.sweep)
                request.overrides.settings.push_back({m_request.sweep->name, sweepValue()->toString()});
            announce("Checking the results", 0);
            Contender& contender = contenders.emplace_back(m_session, std::move(request), compares);
            contender.entry().sweepValue = sweepValue();
            contender.entry().label = labelOf(contender.entry(), device, isBefore);
            if (m_request.roofline == BenchRequest::Roofline::Always ||
                m_request.knownCeilings.contains(contender.entry().device.id))
                contender.countWork();
            if (baseline && contender.canBeTimed()) {
                contender.entry().baseline = m_result.entries.size() + *baseline;
                compareOutputs(m_session, contender, contenders[*baseline], m_request.request.timeout);
            }
            if (!baseline && contender.entry().status == Status::Ok)
                baseline = index;
            else if (contender.report().run)
                contender.report().run->buffers.clear();
        }
        timeInTurns(contenders);
        for (Contender& contender : contenders)
            addToResult(contender, compares);
    }

    /// All go on until each is stable or the budget is spent, so that all see the same conditions.
    void timeInTurns(std::deque<Contender>& contenders)
    {
        const BenchEffort& effort = m_request.effort;
        for (std::size_t round = 0; round < mostRounds; ++round) {
            double spent = 0;
            double budget = 0;
            bool isStable = true;
            for (const Contender& contender : contenders) {
                if (contender.canBeTimed()) {
                    spent += contender.secondsSpent();
                    budget += effort.budgetSeconds;
                    isStable &= contender.isStable(effort.precision);
                }
            }
            const double limit =
                round < leastSamplesForInterval ? std::max(budget, 1.0) * budgetsForLeastRounds : budget;
            if (isStable || spent >= limit)
                return;
            announce("Timing", budget > 0 ? std::min(spent / budget, 1.0) : 1);
            for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
                if (hasEnded())
                    return;
                if (Contender& contender = contenders[(round + turn) % contenders.size()]; contender.canBeTimed())
                    contender.timeRound(effort);
            }
        }
    }

    void addToResult(Contender& contender, bool compares)
    {
        contender.judgeTime(m_request.effort);
        BenchEntry& entry = m_result.entries.emplace_back(std::move(contender.entry()));
        if (entry.baseline && entry.status == Status::Ok && entry.isTimed())
            if (const BenchEntry& other = m_result.entries[*entry.baseline];
                other.status == Status::Ok && other.isTimed())
                entry.difference =
                    std::min(entry.roundMedians.size(), other.roundMedians.size()) < leastSamplesForInterval
                        ? Difference::Unclear
                        : compareTimes(entry.time, other.time,
                                       std::max(entry.device.timerResolutionNs, other.device.timerResolutionNs));

        Report& own = contender.report();
        addDiagnostics(std::exchange(own.diagnostics, {}),
                       compares || entry.sweepValue ? fullNameOf(m_result, entry) : "");
        if (m_result.entries.size() == 1) {
            own.run.reset();
            own.diagnostics = std::move(m_result.report.diagnostics);
            m_result.report = std::move(own);
        } else if (m_result.report.status == Status::Ok) {
            m_result.report.status = own.status;
        }
    }

    /// Says whose each is. One that several entries share is listed once, under the first.
    void addDiagnostics(Diagnostics diagnostics, const std::string& owner)
    {
        for (Diagnostic& diagnostic : diagnostics) {
            const SourceLocation& place = diagnostic.location;
            if (!m_said.emplace(place.file, place.line, place.column, diagnostic.message).second)
                continue;
            if (!owner.empty())
                diagnostic.message += fmt::format(" [{}]", owner);
            m_result.report.diagnostics.push_back(std::move(diagnostic));
        }
    }

    void noteUnstable()
    {
        const auto unstable = std::ranges::count_if(m_result.entries, [](const BenchEntry& entry) {
            return entry.isTimed() && entry.samples.end != Samples::End::Stable;
        });
        if (unstable > 0)
            m_result.report.diagnostics.push_back(
                {.severity = Severity::Note,
                 .origin = Origin::Run,
                 .message = fmt::format("{} did not settle to within {:g}% in the time allowed",
                                        m_result.entries.size() == 1 ? "the median" : formatCount(unstable, "median"),
                                        m_request.effort.precision * 100),
                 .help = "Other work on the machine, or a changing clock speed, spreads the times. A longer budget "
                         "narrows the interval."});
    }

    void measureRoofline()
    {
        using Roofline = BenchRequest::Roofline;
        std::set<std::string> tried;
        for (const BenchEntry& entry : m_result.entries) {
            const bool isWanted = m_request.roofline == Roofline::Always ||
                                  (m_request.roofline == Roofline::IfMetrics &&
                                   entry.device.type != DeviceType::Other && (entry.flops || !entry.bytesAreEstimated));
            const std::string& id = entry.device.id;
            if (const auto known = m_request.knownCeilings.find(id); known != m_request.knownCeilings.end())
                m_result.ceilings.insert(*known);
            else if (isWanted && entry.isTimed() && !hasEnded() && tried.insert(id).second)
                addCeilings(entry.device);
        }
    }

    void addCeilings(const DeviceInfo& device)
    {
        m_progressed("Measuring the device's ceilings", -1);
        if (const Outcome<Ceilings> ceilings = measureCeilings(m_session, device, m_request.request.timeout))
            m_result.ceilings[device.id] = *ceilings;
        else if (ceilings.error().status != Status::Stopped)
            m_result.report.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .origin = Origin::Run,
                 .message = fmt::format("the ceilings of {} could not be measured: {}", device.name,
                                        ceilings.error().error.message)});
    }

    Session& m_session;
    const BenchRequest& m_request;
    std::function<void(const std::string&, double)> m_progressed; ///< the session's own, which each round would reset
    std::vector<std::string> m_variants;
    std::vector<std::string> m_devices;
    std::size_t m_group = 0;
    std::set<std::tuple<std::string, int, int, std::string>> m_said;
    BenchReport m_result;
};

} // namespace

std::optional<double> BenchEntry::gflops() const
{
    return flops && time.median > 0 ? std::optional(*flops / time.median) : std::nullopt;
}

std::optional<double> BenchEntry::gbps() const
{
    return bytes > 0 && time.median > 0 ? std::optional(bytes / time.median) : std::nullopt;
}

Difference compareTimes(const Estimate& time, const Estimate& baseline, std::uint64_t resolutionNs)
{
    const bool isMeasurable = std::min(time.count, baseline.count) >= leastSamplesForInterval &&
                              std::fabs(time.median - baseline.median) > double(resolutionNs);
    return isMeasurable ? compareEstimates(time, baseline) : Difference::Unclear;
}

BenchReport benchExperiment(Session& session, const BenchRequest& request)
{
    return Bench(session, request).run();
}

} // namespace clyde
