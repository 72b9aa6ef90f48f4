#pragma once

#include "gui/models/experiment_context.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace clyde::test {

/// An experiment whose plans and results are dictated, so that views can be shown any data.
class ScriptedContext : public ExperimentContext {
public:
    struct Buffer {
        std::string name;
        Array input;
        std::optional<Array> output; ///< the input, if absent
        std::optional<Array> expected;
    };

    void prepare(const std::vector<Buffer>& buffers)
    {
        m_prepared = reportOf(buffers, false);
        emit preparedChanged();
    }

    void finishRun(ReportPointer report)
    {
        m_previous = std::exchange(m_last, report);
        m_prepared = std::move(report);
        m_ranText = experimentText();
        emit runChanged();
    }

    void finishRun(const std::vector<Buffer>& buffers) { finishRun(reportOf(buffers, true)); }

    static ReportPointer reportOf(const std::vector<Buffer>& buffers, bool ran)
    {
        Plan plan;
        RunResult run;
        for (const Buffer& buffer : buffers) {
            const Array& after = buffer.output ? *buffer.output : buffer.input;
            if (buffer.expected) {
                plan.checks.push_back(
                    {.buffer = plan.buffers.size(), .location = {.line = 12}, .expected = *buffer.expected});
                const Comparison comparison = compareArrays(after, *buffer.expected, {});
                run.checks.push_back({comparison.first.empty(), comparison, buffer.expected});
            }
            plan.buffers.push_back({.name = buffer.name, .contents = buffer.input});
            run.buffers.push_back({computeStatistics(after), buffer.output.has_value(), {}, buffer.input, after});
        }
        return std::make_shared<const Report>(
            Report{.plan = std::make_shared<const Plan>(plan), .run = ran ? std::optional(run) : std::nullopt});
    }

    std::string experimentPath() const override { return "/scripted.toml"; }
    std::string experimentText() const override { return m_texts[m_step]; }
    void editExperiment(const std::string& text, const QString&) override
    {
        m_texts.resize(m_step + 1);
        m_texts.push_back(text);
        redo();
    }
    void undo() override { goToStep(m_step - 1); }
    void redo() override { goToStep(m_step + 1); }
    std::string variant() const override { return {}; }
    void setVariant(const std::string&) override {}
    ReportPointer prepared() const override { return m_prepared; }
    ReportPointer lastRun() const override { return m_last; }
    ReportPointer previousRun() const override { return m_previous; }
    bool isStale() const override { return m_ranText != experimentText(); }
    void run(std::optional<std::uint64_t>) override {}
    bool isRunning() const override { return false; }

private:
    void goToStep(std::size_t step)
    {
        if (step >= m_texts.size())
            return;
        m_step = step;
        emit textChanged();
        emit staleChanged();
    }

    std::vector<std::string> m_texts{"[buffers.x]\ntype = \"float\"\n"};
    std::size_t m_step = 0;
    std::string m_ranText;
    ReportPointer m_prepared;
    ReportPointer m_last;
    ReportPointer m_previous;
};

} // namespace clyde::test
