#include "gui/debugger/debugger.h"

#include "gui/debugger/breakpoints.h"
#include "gui/debugger/wording.h"
#include "gui/editor/editor_area.h"
#include "gui/widgets/released_later.h"
#include "plan/launches.h"

#include <QApplication>

#include <algorithm>
#include <tuple>

namespace clyde {
namespace {

/// Each link may hold a trace of its own.
constexpr std::size_t mostLinks = 16;

/// Falls back on the first launch and its first work-item, since an edit may have taken the others away.
TraceReport traceItemOrFirst(Session& session, const Request& request, std::uint64_t number, const Id3& item)
{
    Report prepared = prepareForTrace(session, request);
    if (!prepared.plan)
        return {std::move(prepared)};
    if (number >= launchCount(prepared.plan->sequence))
        number = 0;
    const Result<TracedLaunch> launch = tracedLaunch(*prepared.plan, number);
    return traceItem(session, request, {launch && !launch->contains(item) ? launch->offset : item, number});
}

/// A stop's line and loop pass, by which it is found in another trace.
using Whereabouts = std::pair<SourceLocation, std::uint64_t>;

/// The place that was on show if the work-item has it, else its first breakpoint, else its first line.
Cursor startOf(const GroupTrace& trace, Cursor first, const std::optional<Whereabouts>& before,
               const std::vector<SourceLocation>& breakpoints)
{
    const auto findStop = [&](const auto& isWanted) -> std::optional<Cursor> {
        for (Cursor cursor = first; cursor.stop < trace.items[first.item].stops.size(); ++cursor.stop)
            if (isWanted(cursor))
                return cursor;
        return std::nullopt;
    };
    const auto isSame = [&](Cursor cursor) {
        return trace.stopAt(cursor).moment == before->second && trace.locationAt(cursor) == before->first;
    };
    const auto isBreakpoint = [&](Cursor cursor) {
        return std::ranges::any_of(breakpoints, [&place = trace.locationAt(cursor)](const SourceLocation& breakpoint) {
            return breakpoint.line == place.line && breakpoint.file == place.file;
        });
    };
    if (const std::optional<Cursor> same = before ? findStop(isSame) : std::nullopt)
        return *same;
    return findStop(isBreakpoint).value_or(first);
}

/// Also arranges that the trace is freed off the GUI thread.
RecordingPointer recordingOf(TraceReport& traced)
{
    if (!traced.trace)
        return nullptr;
    traced.trace = releasedLater(std::move(traced.trace));
    if (traced.provenance && traced.provenance->trace)
        traced.provenance->trace = traced.trace;
    Recording recording{traced.trace, profileLines(*traced.trace)};
    recording.macros = plainMacrosOf(traced.report.source->source);
    TracedText text(traced.report);
    for (const LineProfile& line : recording.lines)
        recording.texts.push_back(text.lineAt(line.location));
    return releasedLater(std::make_shared<const Recording>(std::move(recording)));
}

} // namespace

const LineProfile* Recording::find(const std::string& file, int line) const
{
    const auto placeOf = [](const LineProfile& one) { return std::tie(one.location.file, one.location.line); };
    const auto wanted = std::tie(file, std::as_const(line));
    const auto found = std::ranges::lower_bound(lines, wanted, {}, placeOf);
    return found == lines.end() || placeOf(*found) != wanted || found->executions == 0 ? nullptr : &*found;
}

Debugger::Debugger(WorkbenchContext& context, EditorArea& editors)
    : QObject(&context), m_context(context), m_editors(editors)
{
    connect(&context, &WorkbenchContext::requestChanged, this, &Debugger::checkStale);
    connect(&context, &WorkbenchContext::stopAsked, this, &Debugger::stop);
}

void Debugger::start()
{
    askForItem();
    emit traceAsked();
}

void Debugger::pick(std::uint64_t launch, const Id3& item)
{
    const GroupTrace* trace = canStep() ? m_recording->trace.get() : nullptr;
    const auto index = trace && trace->launch.number == launch ? trace->itemOf(item) : std::nullopt;
    if (index && !trace->items[*index].isCut) {
        abandonWork();
        return moveTo(matchingStop(*trace, m_cursor, *index).value_or(Cursor{*index}));
    }
    m_launch = launch;
    m_item = item;
    emit moved();
    askForItem();
}

void Debugger::askForItem()
{
    std::optional<Whereabouts> before;
    if (m_recording && m_cursor.stop > 0)
        before = {m_recording->trace->locationAt(m_cursor), m_recording->trace->stopAt(m_cursor).moment};
    const auto question = [launch = m_launch, item = m_item, before,
                           breakpoints = breakpointsIn(m_editors)](Session& session, const Request& request) {
        TraceReport traced = traceItemOrFirst(session, request, launch, item);
        if (traced.trace)
            traced.cursor = startOf(*traced.trace, traced.cursor, before, breakpoints);
        return traced;
    };
    ask(question, [this](const Answer& answer) { show(answer.recording, answer.cursor); });
}

void Debugger::askOrigin(ElementQuery query)
{
    const ReportPointer run = m_context.lastRun();
    if (run && run->run->launchesDone < launchCount(run->plan->sequence))
        query.launches = run->run->launchesDone;
    m_chain.clear();
    emit chainChanged();
    ask([query](Session& session, const Request& request) { return traceElement(session, request, query); },
        [this, wasStale = m_context.isStale()](const Answer& answer) {
            if (wasStale)
                m_notes.push_back({.severity = Severity::Warning,
                                   .message = "the output was stale; this is the value that the present text gives"});
            addLink({*answer.provenance, answer.recording}, 0);
        });
    emit originAsked();
}

void Debugger::askOriginOfRead(std::uint32_t read)
{
    follow(m_recording, read, 0);
    emit originAsked();
}

void Debugger::followRead(std::uint32_t read)
{
    follow(m_chain[m_link].recording, read, m_link + 1);
}

void Debugger::follow(const RecordingPointer& recording, std::uint32_t read, std::size_t linksKept)
{
    abandonWork();
    const TracePointer trace = recording->trace;
    m_following.start([=, this](const std::stop_token&) {
        return [=, this, found = provenanceWithinGroup(trace, read)] {
            if (found)
                return addLink({*found, found->trace ? recording : nullptr}, linksKept);
            ask([=](Session& session, const Request& request) { return traceRead(session, request, trace, read); },
                [=, this](const Answer& answer) {
                    addLink({*answer.provenance, answer.recording}, linksKept);
                });
        };
    });
}

void Debugger::addLink(OriginLink link, std::size_t linksKept)
{
    m_chain.resize(std::min(linksKept, m_chain.size()));
    // The question that began the chain stays.
    if (m_chain.size() == mostLinks)
        m_chain.erase(m_chain.begin() + 1);
    m_chain.push_back(std::move(link));
    chooseLink(m_chain.size() - 1);
}

void Debugger::chooseLink(std::size_t index)
{
    m_link = index;
    if (const OriginLink& link = m_chain[index]; link.recording)
        show(link.recording, link.provenance.cursor());
    emit chainChanged();
}

void Debugger::ask(const Question& question, const std::function<void(const Answer&)>& take)
{
    abandonWork();
    m_isOpen = true;
    m_experiment = m_context.experimentPath();
    m_notes.clear();
    const auto work = [question](Session& session, const Request& request) {
        Answer answer{question(session, request)};
        answer.recording = recordingOf(answer);
        return answer;
    };
    m_job =
        m_context.submit(tr("Tracing"), work, this, [this, take](const std::optional<Fingerprinted<Answer>>& answer) {
            if (!answer)
                return;
            // The compiler's warnings are in Problems already.
            std::ranges::copy_if(answer->report.diagnostics, std::back_inserter(m_notes), [](const Diagnostic& found) {
                return found.origin == Origin::Run || found.severity == Severity::Error;
            });
            if (answer->report.status == Status::Ok) {
                if (m_isStale)
                    forget();
                m_report = std::make_shared<const Report>(answer->report);
                m_fingerprint = answer->fingerprint;
                m_isStale = !m_context.isCurrent(m_fingerprint);
                take(*answer);
            }
            emit stateChanged();
        });
    if (!isBusy())
        m_notes.push_back({.message = "there is no device to trace on yet"});
    emit stateChanged();
}

void Debugger::abandonWork()
{
    m_following.cancel();
    if (!isBusy())
        return;
    m_job.cancel();
    emit stateChanged();
}

void Debugger::stop()
{
    if (isBusy())
        m_notes = {{.severity = Severity::Note, .message = "the trace was stopped"}};
    abandonWork();
}

void Debugger::forget()
{
    m_chain.clear();
    m_report.reset();
    m_isStale = false;
    show(nullptr, {});
    emit chainChanged();
}

void Debugger::end()
{
    m_isOpen = false;
    m_notes.clear();
    abandonWork();
    forget();
    emit stateChanged();
}

void Debugger::checkStale()
{
    if (m_experiment != m_context.experimentPath()) {
        m_experiment = m_context.experimentPath();
        m_launch = 0;
        m_item = {};
        m_surveyed.clear();
        if (m_isOpen)
            end();
    } else if (m_report && m_isStale == m_context.isCurrent(m_fingerprint)) {
        m_isStale = !m_isStale;
        emit stateChanged();
    }
}

void Debugger::show(const RecordingPointer& recording, Cursor cursor)
{
    m_cursor = cursor;
    if (recording != m_recording) {
        m_recording = recording;
        m_reading.cancel();
        m_frameState.reset();
        emit recordingChanged();
        emit frameStateChanged();
    }
    if (recording)
        moveTo(cursor);
}

void Debugger::moveTo(Cursor cursor)
{
    m_cursor = cursor;
    m_launch = m_recording->trace->launch.number;
    m_item = m_recording->trace->globalIdOf(cursor.item);
    chooseFrame(0);
    emit moved();
}

void Debugger::chooseFrame(std::size_t frame)
{
    m_reading.start([this, recording = m_recording, cursor = m_cursor, frame,
                     watches = m_watches](const std::stop_token&) {
        const TracePointer& trace = recording->trace;
        const std::size_t depth = callStackAt(*trace, cursor).size();
        return [this, state = readFrameState(trace, cursor, std::min(frame, depth - 1), watches, recording->macros)] {
            m_frameState = state;
            if (!m_isStale)
                showInEditor(state->location());
            emit frameStateChanged();
        };
    });
}

void Debugger::step(Stride stride, Direction direction)
{
    moveTo(stepFrom(*m_recording->trace, m_cursor, stride, direction));
}

void Debugger::runToBreakpoint(Direction direction)
{
    moveTo(clyde::runToBreakpoint(*m_recording->trace, m_cursor, breakpointsIn(m_editors), direction));
}

void Debugger::moveToInterval(std::uint32_t interval)
{
    const std::vector<Stop>& stops = m_recording->trace->items[m_cursor.item].stops;
    const auto first = std::ranges::lower_bound(stops, interval, {}, &Stop::interval);
    moveTo({m_cursor.item, static_cast<std::uint32_t>(std::min(first, stops.end() - 1) - stops.begin())});
}

void Debugger::addWatch(const std::string& expression)
{
    if (std::ranges::count(m_watches, expression) == 0)
        m_watches.push_back(expression);
    if (m_recording)
        chooseFrame(m_frameState ? m_frameState->frame : 0);
}

void Debugger::removeWatch(const std::string& expression)
{
    if (std::erase(m_watches, expression) > 0 && m_recording)
        chooseFrame(m_frameState ? m_frameState->frame : 0);
}

void Debugger::survey(const std::string& expression)
{
    if (std::exchange(m_surveyed, expression) != expression)
        emit surveyedChanged();
}

void Debugger::showInEditor(const SourceLocation& location) const
{
    const QPointer<QWidget> focus = QApplication::focusWidget();
    m_editors.showLocation(location);
    if (focus && focus->isVisible())
        focus->setFocus();
}

} // namespace clyde
