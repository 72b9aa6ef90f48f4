#pragma once

#include "experiment/document.h"
#include "experiment/experiment.h"
#include "gui/models/experiment_context.h"

#include <QTimer>

#include "experiment/keys.h"
#include "gui/forms/notation.h"
#include "plan/source_names.h"
#include <functional>
#include <optional>

namespace clyde {

/// What all forms of one panel share: the experiment as last read, the step that is shown, and the way to edit.
class ExperimentForm : public QObject {
    Q_OBJECT

public:
    using Change = std::function<Result<>(ExperimentDocument&)>;

    /// A remark on the last edit, with a button for another outcome.
    struct Offer {
        QString remark;
        QString button;
        Change change;
    };

    ExperimentForm(ExperimentContext& context, QObject* parent);

    ExperimentContext& context() const { return m_context; }
    /// The newest text that was valid TOML.
    const ExperimentDocument& document() const { return m_document; }
    bool isReadable() const { return m_isReadable; }
    /// Null until a build has succeeded.
    const BuiltProgram* program() const { return m_prepared ? m_prepared->program.get() : nullptr; }
    /// Null unless it was made from the present text.
    const Plan* plan() const;
    const BufferPlan* plannedBuffer(const std::string& name) const;
    /// The value of an expression in the experiment's scope, at the chosen step's first launch.
    Result<Number> evaluate(const std::string& expression) const;
    /// Whether it needs the size of a buffer that no plan has given yet.
    bool awaitsData(const std::string& expression) const;

    /// The step or group that is chosen; empty if there is none.
    const TomlPath& step() const { return m_step; }
    void showStep(TomlPath step);
    /// The kernel of the chosen step, or null.
    const KernelInfo* kernel() const;

    /// Makes one step on the undo stack. The changes of one gesture replace each other: each starts from the text
    /// as it was before the first, so what is typed on the way leaves no trace.
    bool edit(const Change& change, const QString& gesture = {});
    static QString newGesture();
    /// Whether the present text came from this gesture.
    bool isDueTo(const QString& gesture) const;

    /// It stands until the text changes.
    void makeOffer(Offer offer);
    const Offer* offer() const;

    /// Shows an error until the next edit.
    void complain(Error error);
    /// The first error in the experiment or of the last edit, or null.
    const Diagnostic* problem() const { return m_problems.empty() ? nullptr : &m_problems.front(); }
    const Diagnostic* problemAt(const TomlPath& path) const;

signals:
    void changed();

private:
    void followText();
    void read();
    void parse(const std::string& text);
    void readScope();
    void settleStep();

    ExperimentContext& m_context;
    QTimer m_pause;
    std::string m_path;
    ExperimentDocument m_document;
    bool m_isReadable = true;
    std::optional<Experiment> m_experiment; ///< of the document, if that is a valid one
    Diagnostics m_textProblems;
    ReportPointer m_prepared;
    Scope m_scope;
    NameSet m_awaited; ///< the names that m_scope lacks for that reason
    Diagnostics m_problems;
    TomlPath m_step;
    std::optional<Offer> m_offer;
    std::string m_textOfOffer;

    QString m_gesture;
    std::string m_beforeGesture;
    std::string m_afterGesture;
};

} // namespace clyde
