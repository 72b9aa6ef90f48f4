#pragma once

#include "plan/input_files.h"
#include "plan/report.h"

#include <QObject>

#include <optional>
#include <string>

namespace clyde {

/// The open experiment as forms and views see it. Its text is the one truth: they edit that, and follow it.
class ExperimentContext : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Empty while no experiment is open.
    virtual std::string experimentPath() const = 0;
    virtual std::string experimentText() const = 0;
    /// Replaces the text, as one step on its undo stack. Edits in a row with the same non-empty `gesture`, such
    /// as those of a slider being dragged, share one step.
    virtual void editExperiment(const std::string& text, const QString& gesture = {}) = 0;
    virtual void undo() = 0;
    virtual void redo() = 0;

    /// Has a draft that nobody has touched be made anew for another kernel. False for any other experiment.
    virtual bool redraft(const std::string& /*kernel*/) { return false; }

    /// Brings a file to the front in the editor. One that does not exist starts as `text`.
    virtual void showFile(const std::string& /*path*/, const std::string& /*text*/) {}

    /// What no export may replace.
    virtual InputFiles inputFiles() const { return {{experimentPath()}}; }

    /// The variant in use, or "".
    virtual std::string variant() const = 0;
    virtual void setVariant(const std::string& variant) = 0;

    /// The newest report that has a built program, or null. It follows edits after a pause, without a launch,
    /// and has no plan while the experiment is invalid.
    virtual ReportPointer prepared() const = 0;
    /// The newest report that has run results, and the one before it; or null.
    virtual ReportPointer lastRun() const = 0;
    virtual ReportPointer previousRun() const = 0;
    /// Whether lastRun() belongs to other text, or another device, than the present.
    virtual bool isStale() const = 0;

    /// Runs `stopAfter` launches, or all. It goes on from lastRun() where that is fresh and no further along.
    virtual void run(std::optional<std::uint64_t> stopAfter = {}) = 0;
    virtual bool isRunning() const = 0;

signals:
    void textChanged();
    void preparedChanged();
    void runChanged();
    /// A run under way has the results of one buffer already. They stand until runChanged(), or until it ends.
    void ranInPart(const clyde::ReportPointer& partial);
    void staleChanged();
    void runningChanged();
};

} // namespace clyde
