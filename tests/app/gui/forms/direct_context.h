#pragma once

#include "gui/models/experiment_context.h"
#include "support/paths.h"
#include "workflows/run.h"

#include <string>
#include <vector>

namespace clyde::test {

/// An experiment with no editor and no worker thread: it prepares and runs when told, on the default device.
class DirectContext : public ExperimentContext {
public:
    /// With no experiment, one is drafted.
    DirectContext(Session& session, std::string_view source, std::string experiment = {});

    std::string experimentPath() const override { return folder.path("k.clyde.toml"); }
    std::string experimentText() const override { return m_history[m_present]; }
    void editExperiment(const std::string& text, const QString& gesture = {}) override;
    void undo() override;
    void redo() override;
    bool redraft(const std::string& kernel) override;
    std::string variant() const override { return m_variant; }
    void setVariant(const std::string& variant) override;
    ReportPointer prepared() const override { return m_prepared; }
    ReportPointer lastRun() const override { return m_lastRun; }
    ReportPointer previousRun() const override { return nullptr; }
    bool isStale() const override { return m_lastRun && m_lastRun->experimentText != experimentText(); }
    /// Only starts the run.
    void run(std::optional<std::uint64_t> stopAfter = {}) override;
    bool isRunning() const override { return m_isRunning; }

    void prepare();
    void finishRun();
    /// Runs all, and returns a buffer's first scalars with blanks between them, or else what went wrong.
    std::string runAndRead(const std::string& buffer);
    std::size_t undoSteps() const { return m_present; }

    ScratchFolder folder;
    std::vector<std::optional<std::uint64_t>> runsAskedFor;

private:
    Request request() const;

    Session& m_session;
    std::vector<std::string> m_history;
    std::size_t m_present = 0;
    QString m_gesture;
    std::string m_variant;
    ReportPointer m_prepared;
    ReportPointer m_lastRun;
    bool m_isRunning = false;
    bool m_isDrafted;
};

} // namespace clyde::test
