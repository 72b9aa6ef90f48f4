#pragma once

#include "workflows/tune/tune.h"

#include <QObject>

namespace clyde {

class Engine;
class WorkbenchContext;

/// Runs one search at a time on the engine. Keeps each experiment's newest results, and answers for the active one.
class TuneController : public QObject {
    Q_OBJECT

public:
    struct Settings {
        bool localSizes = false;
        std::optional<std::uint64_t> budget;
        std::chrono::seconds timeout{10};
    };

    TuneController(WorkbenchContext& context, Engine& engine);

    Settings& settings() { return m_settings; }
    WorkbenchContext& context() const { return m_context; }

    void start() { begin(false); }
    void resume() { begin(true); }
    void stop();
    /// Edits the experiment to have a configuration, as one step on its undo stack.
    void apply(ConfigIndex index);

    bool isBusy() const { return m_isBusy; }
    /// Whether the search was for other text, or another device, than the present. apply() does not make it so.
    bool isStale() const;
    bool canResume() const;
    /// The configuration that apply() gave the experiment, if it has that still.
    std::optional<ConfigIndex> applied() const;
    /// Null until the search has begun.
    const TuneRecordPointer& record() const { return active().record; }
    /// Why the search could not begin or go on.
    const std::optional<Diagnostic>& refusal() const { return active().refusal; }

signals:
    void started();
    /// Anything above may give another answer.
    void changed();
    void recordChanged();
    /// `fraction` is negative where the amount of work is unknown.
    void progressed(const QString& activity, double fraction);

private:
    struct Search {
        bool hasLocalSizes = false;
        std::function<bool(const ReportPointer&)> isCurrent;
        ReportPointer report; ///< once it has ended
        TuneRecordPointer record;
        std::optional<Diagnostic> refusal;
        std::map<std::string, ConfigIndex> appliedTexts;
    };

    const Search& active() const;
    void begin(bool resumes);
    void takeRecord(const TuneRecordPointer& record);
    void finish(TuneReport answer);
    bool hasText(const std::string& experimentText) const;

    WorkbenchContext& m_context;
    Engine& m_engine;
    Settings m_settings;
    bool m_isBusy = false;
    std::map<std::string, Search> m_searches; ///< by experiment
    std::string m_searchedPath;               ///< the experiment of the newest search
};

} // namespace clyde
