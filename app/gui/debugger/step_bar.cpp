#include "gui/debugger/step_bar.h"

#include "base/units.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/trace_commands.h"
#include "gui/debugger/wording.h"
#include "gui/editor/notice_bar.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/pages.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t mostNotesShown = 3;
constexpr qsizetype longestNote = 300;

QString asSentence(const std::string& message)
{
    const QString text = toQt(message);
    const char* end = text.size() > longestNote + 1 ? "…" : text.endsWith('?') || text.endsWith('.') ? "" : ".";
    return text.left(1).toUpper() + text.mid(1, longestNote) + end;
}

} // namespace

StepBar::StepBar(Debugger& debugger, const TraceCommands& commands)
    : m_debugger(debugger), m_notice(new NoticeBar), m_slider(new QSlider(Qt::Horizontal)), m_position(new QLabel)
{
    m_notice->setObjectName("traceNotice");
    m_slider->setObjectName("traceSlider");
    m_slider->setAccessibleName(tr("Position in the work-item's history"));
    m_position->setObjectName("tracePosition");

    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 2, 4, 2);
    row->setSpacing(0);
    for (QAction* move : commands.moves()) {
        row->addSpacing(row->count() == commands.moves().size() ? 8 : 0);
        row->addWidget(makeCommandButton(move));
    }
    row->addSpacing(10);
    row->addWidget(m_slider, 1);
    row->addSpacing(10);
    row->addWidget(m_position);
    row->addSpacing(6);
    row->addWidget(makeCommandButton(commands.end()));
    stackParts(this, {{m_notice}, {row}});

    connect(m_slider, &QSlider::valueChanged, this, [this](int stop) {
        m_debugger.moveTo({m_debugger.cursor().item, static_cast<std::uint32_t>(stop)});
    });
    connect(&debugger, &Debugger::stateChanged, this, &StepBar::showState);
    connect(&debugger, &Debugger::moved, this, &StepBar::showPosition);
    showState();
}

void StepBar::showState()
{
    showPosition();
    if (m_debugger.isBusy())
        m_notice->hide();
    else if (m_debugger.isStale() && !hasErrors(m_debugger.notes()))
        m_notice->tell(Severity::Warning, tr("This trace is stale: the text, the data or the device has changed."),
                       {{tr("Trace Again"), [this] { m_debugger.start(); }}});
    else
        showNotes();
}

void StepBar::showNotes()
{
    Diagnostics notes = m_debugger.notes();
    if (notes.empty())
        return m_notice->hide();
    std::ranges::stable_sort(notes, {}, &Diagnostic::severity);
    const Diagnostic& first = notes.front();
    QStringList sentences;
    for (std::size_t index = 0; index < std::min(notes.size(), mostNotesShown); ++index)
        sentences << asSentence(notes[index].message);
    std::vector<NoticeBar::Choice> choices;
    if (first.severity != Severity::Note) {
        sentences.front() = (sentences.front() + ' ' + toQt(first.help)).trimmed();
        if (first.location.line > 0)
            choices.push_back({tr("Show"), [this, place = first.location] { m_debugger.showInEditor(place); }});
    }
    if (first.severity == Severity::Error)
        sentences = {tr("No trace. %1").arg(sentences.front())};
    m_notice->tell(first.severity, sentences.join('\n'), choices);
}

void StepBar::showPosition()
{
    const QSignalBlocker blocker(m_slider);
    m_slider->setEnabled(m_debugger.canStep());
    if (m_debugger.isBusy() || !m_debugger.recording()) {
        m_position->setEnabled(true);
        if (!m_debugger.recording())
            m_slider->setValue(0);
        m_position->setText(m_debugger.isBusy() ? tr("Tracing…") : QString());
        return;
    }
    const GroupTrace& trace = *m_debugger.recording()->trace;
    const Cursor cursor = m_debugger.cursor();
    const ItemTrace& item = trace.items[cursor.item];
    const auto describe = [&](std::uint64_t stop) {
        return tr("%1   ·   %2 of %3%4")
            .arg(describeItem(trace, cursor.item), toQt(formatCount(stop)), toQt(formatCount(item.stops.size())),
                 item.isCut ? tr(", cut short") : QString());
    };
    m_slider->setRange(0, static_cast<int>(item.stops.size()) - 1);
    m_slider->setPageStep(std::max(1, m_slider->maximum() / 10));
    m_slider->setValue(static_cast<int>(cursor.stop));
    // Wide enough for any position, so that the slider keeps still while it is dragged.
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance(describe(item.stops.size())) + 2);
    m_position->setText(describe(cursor.stop + 1));
    m_position->setEnabled(m_debugger.canStep());
}

} // namespace clyde
