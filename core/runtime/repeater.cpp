#include "runtime/repeater.h"

namespace clyde {
namespace {

class Stopwatch {
public:
    std::uint64_t elapsedNs() const
    {
        return std::chrono::nanoseconds(std::chrono::steady_clock::now() - m_start).count();
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

class Repeater {
public:
    Repeater(const RunContext& run, Launcher& launcher, BufferSet& buffers, RunResult& result)
        : m_run(run), m_rule(*run.request.repeats), m_launcher(launcher), m_buffers(buffers), m_result(result),
          m_span(findTimedSpan(run.plan))
    {
        m_span.first = std::clamp(m_span.first, run.request.firstLaunch, run.request.endLaunch);
        m_span.end = std::clamp(m_span.end, m_span.first, run.request.endLaunch);
        // Variables cannot be saved, so each repeat sets them up again from the start.
        if (run.plan.hasVariables && m_span.first < m_span.end)
            m_span = {run.request.firstLaunch, m_span.end, std::vector(run.plan.buffers.size(), true)};
        m_samples.stepNs.resize(run.plan.steps.size());
    }

    Result<Samples> launchAll()
    {
        CLYDE_TRY(m_launcher.launch(m_run.request.firstLaunch, m_span.first));
        m_buffers.save(m_span.mayWrite, m_span.first == 0);
        CLYDE_TRY(m_launcher.launch(m_span.first, m_span.end));
        if (m_span.first < m_span.end && !m_buffers.hasOverrun()) {
            const std::vector<StepTiming> firstPass = m_result.steps;
            m_fastestNs = timedTotal();
            CLYDE_TRY(takeSamples());
            m_result.steps = firstPass;
        }
        m_buffers.forgetSaved();
        CLYDE_TRY(m_launcher.launch(m_span.end, m_run.request.endLaunch));
        return std::move(m_samples);
    }

private:
    Result<> takeSamples()
    {
        for (const Stopwatch warmUp; warmUp.elapsedNs() < m_rule.warmUpNs && !isHopeless(); ++m_samples.warmUps)
            CLYDE_TRY(repeat());
        const Stopwatch sampling;
        std::optional<Samples::End> end;
        while (!end) {
            if (!m_rule.countsFirstPass || !m_samples.totalNs.empty())
                CLYDE_TRY(repeat());
            m_samples.totalNs.push_back(timedTotal());
            for (std::size_t step = 0; step < m_result.steps.size(); ++step)
                if (m_run.plan.steps[step].timed)
                    m_samples.stepNs[step].push_back(m_result.steps[step].totalNs);
            end = reasonToEnd(sampling.elapsedNs());
        }
        m_samples.end = *end;
        return {};
    }

    Result<> repeat()
    {
        m_buffers.restore();
        if (m_run.plan.hasVariables)
            m_launcher.restartProgram();
        std::ranges::fill(m_result.steps, StepTiming{});
        CLYDE_TRY(m_launcher.launchAgain(m_span.first, m_span.end));
        m_fastestNs = std::min(m_fastestNs, timedTotal());
        return {};
    }

    std::uint64_t timedTotal() const
    {
        std::uint64_t total = 0;
        for (std::size_t step = 0; step < m_result.steps.size(); ++step)
            total += m_run.plan.steps[step].timed ? m_result.steps[step].totalNs : 0;
        return total;
    }

    bool isHopeless() const { return m_rule.giveUpAboveNs && m_fastestNs > *m_rule.giveUpAboveNs; }

    std::optional<Samples::End> reasonToEnd(std::uint64_t elapsedNs)
    {
        const std::uint64_t count = m_samples.totalNs.size();
        if (isHopeless())
            return Samples::End::GaveUp;
        if (count < m_rule.leastRepeats)
            return std::nullopt;
        // Estimating sorts, so it is done less often as the samples grow.
        if (m_rule.precision > 0 && count >= m_nextEstimateAt) {
            m_nextEstimateAt = count + count / 8;
            if (estimateMedian(m_samples.totalNs).uncertainty() <= m_rule.precision)
                return Samples::End::Stable;
        }
        if (count >= m_rule.mostRepeats || elapsedNs >= m_rule.budgetNs)
            return Samples::End::Limit;
        return std::nullopt;
    }

    const RunContext& m_run;
    const RepeatRule& m_rule;
    Launcher& m_launcher;
    BufferSet& m_buffers;
    RunResult& m_result;
    TimedSpan m_span;
    Samples m_samples;
    std::uint64_t m_fastestNs = 0;
    std::uint64_t m_nextEstimateAt = leastSamplesForInterval;
};

} // namespace

Result<Samples> launchRepeatedly(const RunContext& run, Launcher& launcher, BufferSet& buffers, RunResult& result)
{
    return Repeater(run, launcher, buffers, result).launchAll();
}

} // namespace clyde
