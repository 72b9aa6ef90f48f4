#pragma once

#include "gui/debugger/frame_state.h"
#include "gui/models/background_job.h"
#include "gui/shell/workbench_context.h"
#include "trace/traffic.h"
#include "workflows/trace.h"

namespace clyde {

/// A trace with its figures for each line.
struct Recording {
    TracePointer trace;
    std::vector<LineProfile> lines; ///< by file, then by line
    std::vector<QString> texts;     ///< of each of those
    PlainMacros macros;

    /// Null for a line that the group never ran.
    const LineProfile* find(const std::string& file, int line) const;
};

using RecordingPointer = std::shared_ptr<const Recording>;

/// One answer to "where did this value come from?"
struct OriginLink {
    Provenance provenance;
    RecordingPointer recording; ///< null for a value that no work-item wrote
};

/// The trace on show, the place in it, and the chain of origins. The debugger's widgets show this and call it.
class Debugger : public QObject {
    Q_OBJECT

public:
    Debugger(WorkbenchContext& context, EditorArea& editors);

    ExperimentContext& context() const { return m_context; }
    EditorArea& editors() const { return m_editors; }

    /// Traces the work-item that was picked last, or else the first.
    void start();
    /// Keeps to the same line and loop pass where that work-item has them.
    void pick(std::uint64_t launch, const Id3& item);
    void askOrigin(ElementQuery query);
    /// Follows a read of the trace on show, as the start of a new chain.
    void askOriginOfRead(std::uint32_t read);
    /// Follows a read of the chosen link, in place of the links after it.
    void followRead(std::uint32_t read);
    void chooseLink(std::size_t index);
    void end();

    void moveTo(Cursor cursor);
    void step(Stride stride, Direction direction);
    void runToBreakpoint(Direction direction);
    /// To the work-item's first stop after that many barriers.
    void moveToInterval(std::uint32_t interval);
    void chooseFrame(std::size_t frame);
    /// Chooses the expression to show across the group; "" for the branches.
    void survey(const std::string& expression);
    void addWatch(const std::string& expression);
    void removeWatch(const std::string& expression);
    /// Scrolls the editor to a place, and leaves the keyboard where it is.
    void showInEditor(const SourceLocation& location) const;

    /// From the first question until end().
    bool isOpen() const { return m_isOpen; }
    bool isBusy() const { return m_job.isPending(); }
    bool isStale() const { return m_isStale; }
    bool canStep() const { return m_recording && !m_isStale; }
    /// Those of the last question: why it failed, what it cost, or what to doubt in its answer.
    const Diagnostics& notes() const { return m_notes; }
    /// The report that the trace and the chain belong to, or null.
    const ReportPointer& report() const { return m_report; }
    /// Null until there is a trace.
    const RecordingPointer& recording() const { return m_recording; }
    Cursor cursor() const { return m_cursor; }
    /// Follows cursor() a little later; null until then for a new trace.
    const FrameStatePointer& frameState() const { return m_frameState; }
    std::uint64_t pickedLaunch() const { return m_launch; }
    const Id3& pickedItem() const { return m_item; }
    const std::string& surveyed() const { return m_surveyed; }
    const std::vector<OriginLink>& chain() const { return m_chain; }
    std::size_t chosenLink() const { return m_link; }

signals:
    /// isOpen(), isBusy(), isStale() or notes().
    void stateChanged();
    void recordingChanged();
    /// The picked work-item, or the cursor.
    void moved();
    void frameStateChanged();
    void surveyedChanged();
    void chainChanged();
    void traceAsked();
    void originAsked();
    void memoryAsked();

private:
    struct Answer : TraceReport {
        RecordingPointer recording;
    };
    using Question = std::function<TraceReport(Session&, const Request&)>;

    void ask(const Question& question, const std::function<void(const Answer&)>& take);
    void askForItem();
    void follow(const RecordingPointer& recording, std::uint32_t read, std::size_t linksKept);
    void addLink(OriginLink link, std::size_t linksKept);
    void show(const RecordingPointer& recording, Cursor cursor);
    void stop();
    void checkStale();
    void forget();
    void abandonWork();

    WorkbenchContext& m_context;
    EditorArea& m_editors;
    Job m_job;
    Fingerprint m_fingerprint; ///< of the report
    std::string m_experiment;
    ReportPointer m_report;
    Diagnostics m_notes;
    RecordingPointer m_recording;
    Cursor m_cursor;
    FrameStatePointer m_frameState;
    std::uint64_t m_launch = 0;
    Id3 m_item{};
    std::string m_surveyed;
    std::vector<std::string> m_watches;
    std::vector<OriginLink> m_chain;
    std::size_t m_link = 0;
    BackgroundJob m_reading;
    BackgroundJob m_following;
    bool m_isOpen = false;
    bool m_isStale = false;
};

} // namespace clyde
