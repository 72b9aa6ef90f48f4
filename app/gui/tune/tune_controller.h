#pragma once

#include "gui/shell/workbench_context.h"
#include "tune/tune.h"

namespace clyde {

/// Runs one search at a time. Keeps each experiment's newest results, and answers for the active one.
class TuneController : public QObject {
    Q_OBJECT

public:
    struct Settings {
        bool localSizes = false;
        std::optional<std::uint64_t> budget;
        std::chrono::seconds timeout{10};
    };

    explicit TuneController(WorkbenchContext& context);

    Settings& settings() { return m_settings; }
    WorkbenchContext& context() const { return m_context; }

    void start() { begin(false); }
    void resume() { begin(true); }
    void stop() { m_job.stop(); }
    /// Edits the experiment to have a configuration, as one step on its undo stack.
    void apply(ConfigIndex index);

    bool isBusy() const { return m_job.isPending(); }
    /// Whether the search was for other text, or another device, than the present. apply() does not make it so.
    bool isStale() const;
    bool canResume() const;
    /// The configuration that apply() gave the experiment, if it has that still.
    std::optional<ConfigIndex> applied() const;
    /// Null until the search has begun.
    const TuneRecordPointer& record() const { return active().record; }
    /// Why the search could not begin or go on.
    const std::optional<Diagnostic>& refusal() const { return active().refusal; }

    /// Notes on what else is worth tuning, and on what could not be verified.
    const Diagnostics& remarks() const { return active().remarks; }

signals:
    void started();
    void exportAsked();
    /// Anything above may give another answer.
    void changed();
    void recordChanged();
    /// `fraction` is negative where the amount of work is unknown.
    void progressed(const QString& activity, double fraction);

private:
    struct Search {
        bool hasLocalSizes = false;
        std::optional<Fingerprint> fingerprint; ///< once it has ended
        TuneRecordPointer record;
        std::optional<Diagnostic> refusal;
        Diagnostics remarks;
        std::map<std::string, ConfigIndex> appliedTexts;
    };

    const Search& active() const;
    void begin(bool resumes);
    void takeRecord(const TuneRecordPointer& record);
    void finish(const std::optional<Fingerprinted<TuneReport>>& answer);

    WorkbenchContext& m_context;
    Settings m_settings;
    Job m_job;
    std::map<std::string, Search> m_searches; ///< by experiment
    std::string m_searchedPath;               ///< the experiment of the newest search
};

} // namespace clyde
