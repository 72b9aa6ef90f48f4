#include "gui/debugger/memory_panel.h"

#include "base/units.h"
#include "gui/debugger/access_map.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/local_view.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QStackedWidget>
#include <QToolButton>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds phaseDuration{900};

enum LineChoice { AllLines, PresentLine, FirstListedLine };

QWidget* makeColumnOf(QLayout* controls, QWidget* body, QLabel* foot)
{
    auto* page = new QWidget;
    stackParts(page, {{controls}, {body, 1}, {foot}});
    foot->setWordWrap(true);
    foot->setContentsMargins(8, 3, 8, 3);
    return page;
}

bool usesMemory(const LineProfile& line)
{
    return line.global.reads + line.global.writes + line.local.reads + line.local.writes > 0;
}

QString nameOfLine(const Recording& recording, int index)
{
    return describePlace(recording.lines[index].location) + "    " + recording.texts[index];
}

RowsTable::Cell figureOf(const Recording& recording, int row, int column)
{
    const LineProfile& line = recording.lines[row];
    const auto counts = [](const Traffic& traffic) {
        return traffic.reads + traffic.writes == 0
                   ? QString()
                   : toQt(formatCount(traffic.reads) + " / " + formatCount(traffic.writes));
    };
    const auto inkOf = [](const Traffic& traffic) { return traffic.excess() > 0 ? Colour::Warning : Colour::Text; };
    switch (column) {
    case 0:
        return {nameOfLine(recording, row)};
    case 1:
        return {toQt(formatCount(line.executions))};
    case 2:
        return {counts(line.global)};
    case 3:
        return {describeCoalescing(line.global).section(' ', 0, 0), inkOf(line.global)};
    case 4:
        return {counts(line.local)};
    default:
        return {line.local.requests == 0 ? QString() : toQt(formatCount(line.local.excess())), inkOf(line.local)};
    }
}

} // namespace

MemoryPanel::MemoryPanel(Debugger& debugger)
    : m_debugger(debugger), m_tabs(makeTabBar("memoryTabs", tr("View of memory"))),
      m_previous(makeButton("first", tr("Previous barrier"))),
      m_play(makeButton("play", tr("Play from barrier to barrier"))), m_next(makeButton("last", tr("Next barrier"))),
      m_phase(new QLabel), m_line(new QComboBox), m_thisPhase(new QCheckBox(tr("This phase only"))),
      m_map(new AccessMap), m_cost(new QLabel), m_local(new LocalView(debugger)),
      m_lines(new RowsTable(tr("Figures for each line"),
                            {{tr("Line")},
                             {tr("Runs"), true},
                             {tr("Global r / w"), true},
                             {tr("Coalesced"), true},
                             {tr("Local r / w"), true},
                             {tr("Bank conflicts"), true}},
                            0))
{
    auto* pages = new QStackedWidget;
    for (const auto& [title, page] :
         {std::pair(tr("Accesses"), makeMapPage()), std::pair<QString, QWidget*>(tr("Local memory"), m_local),
          std::pair(tr("Lines"), makeLinesPage())}) {
        m_tabs->addTab(title);
        pages->addWidget(page);
    }
    m_phase->setObjectName("memoryPhase");
    m_phase->setToolTip(tr("A phase is what the group does between two barriers."));
    m_phase->setContentsMargins(0, 0, 6, 0);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(m_tabs, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_phase, m_previous, m_play, m_next})
        row->addWidget(widget);
    stackParts(this, {{row}, {pages, 1}});

    m_playback.setInterval(phaseDuration);
    connect(m_tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(m_previous, &QToolButton::clicked, this, [this] { skipBarriers(-1); });
    connect(m_next, &QToolButton::clicked, this, [this] { skipBarriers(1); });
    connect(m_play, &QToolButton::clicked, this, [this] { setPlaying(!m_playback.isActive()); });
    connect(&m_playback, &QTimer::timeout, this,
            [this] { m_debugger.canStep() && interval() < lastInterval() ? skipBarriers(1) : setPlaying(false); });
    connect(&debugger, &Debugger::recordingChanged, this, &MemoryPanel::listLines);
    connect(&debugger, &Debugger::moved, this, &MemoryPanel::refresh);
    listLines();
}

QToolButton* MemoryPanel::makeButton(const char* iconName, const QString& text)
{
    auto* button = new QToolButton;
    button->setObjectName(QString(iconName) + "Barrier");
    button->setAutoRaise(true);
    button->setIcon(icon(iconName));
    button->setToolTip(text);
    button->setAccessibleName(text);
    return button;
}

QWidget* MemoryPanel::makeMapPage()
{
    m_line->setModel(new RowsModel(m_line));
    m_line->setObjectName("memoryLine");
    m_line->setAccessibleName(tr("Line"));
    m_line->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_cost->setObjectName("memoryCost");
    m_cost->setToolTip("<p>" + toQt(describeMemoryModel()));
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 6, 4);
    row->setSpacing(8);
    row->addWidget(m_line, 1);
    row->addWidget(m_thisPhase);
    connect(m_line, &QComboBox::activated, this, &MemoryPanel::refresh);
    connect(m_thisPhase, &QCheckBox::toggled, this, &MemoryPanel::refresh);
    connect(m_map, &AccessMap::picked, &m_debugger, &Debugger::moveTo);
    return makeColumnOf(row, m_map, m_cost);
}

QWidget* MemoryPanel::makeLinesPage()
{
    auto* model = new QLabel(toQt(describeMemoryModel()));
    setTextColour(model, Colour::Muted);
    m_lines->setObjectName("lineFigures");
    connect(m_lines, &RowsTable::activated, this, [this](const QModelIndex& index) {
        m_debugger.showInEditor(m_debugger.recording()->lines[index.row()].location);
        if (const auto listed = std::ranges::find(m_listed, index.row()); listed != m_listed.end()) {
            m_line->setCurrentIndex(FirstListedLine + int(listed - m_listed.begin()));
            m_thisPhase->setChecked(false);
            m_tabs->setCurrentIndex(0);
            m_map->setFocus();
            refresh();
        }
    });
    return makeColumnOf(new QHBoxLayout, m_lines, model);
}

void MemoryPanel::hideEvent(QHideEvent*)
{
    setPlaying(false);
}

void MemoryPanel::listLines()
{
    const RecordingPointer recording = m_debugger.recording();
    const bool followsCursor = m_line->currentIndex() == PresentLine;
    setPlaying(false);
    m_listed.clear();
    for (int index = 0; recording && index < std::ssize(recording->lines); ++index)
        if (usesMemory(recording->lines[index]))
            m_listed.push_back(index);
    auto* choices = static_cast<RowsModel*>(m_line->model());
    choices->setRows(FirstListedLine + m_listed.size(), [recording, listed = m_listed](int row, int) {
        if (row < FirstListedLine)
            return RowsModel::Cell{row == AllLines ? tr("All lines") : tr("The present line")};
        return RowsModel::Cell{nameOfLine(*recording, listed[row - FirstListedLine])};
    });
    const auto same = std::ranges::find_if(m_listed, [&](int line) {
        return recording->lines[line].location.line == m_chosen.line &&
               recording->lines[line].location.file == m_chosen.file;
    });
    m_line->setCurrentIndex(same != m_listed.end() ? FirstListedLine + int(same - m_listed.begin())
                            : followsCursor        ? PresentLine
                                                   : AllLines);
    if (!recording) {
        m_lines->setRows(0, {});
        return m_map->select({}, 0);
    }
    m_lines->setRows(recording->lines.size(),
                     [recording](int row, int column) { return figureOf(*recording, row, column); });
    refresh();
}

std::optional<SourceLocation> MemoryPanel::chosenLine() const
{
    const Recording& recording = *m_debugger.recording();
    if (m_line->currentIndex() >= FirstListedLine)
        return recording.lines[m_listed[m_line->currentIndex() - FirstListedLine]].location;
    if (m_line->currentIndex() == PresentLine)
        return recording.trace->locationAt(m_debugger.cursor());
    return std::nullopt;
}

std::uint32_t MemoryPanel::interval() const
{
    return m_debugger.recording()->trace->stopAt(m_debugger.cursor()).interval;
}

std::uint32_t MemoryPanel::lastInterval() const
{
    return m_debugger.recording()->trace->items[m_debugger.cursor().item].stops.back().interval;
}

void MemoryPanel::refresh()
{
    const RecordingPointer& recording = m_debugger.recording();
    if (!recording)
        return;
    const bool hasBarriers = lastInterval() > 0;
    m_phase->setText(hasBarriers ? tr("Phase %1 of %2").arg(interval() + 1).arg(lastInterval() + 1)
                                 : tr("No barriers"));
    // A button that is about to be disabled would pass the keyboard to whatever comes next.
    if ((m_previous->hasFocus() && interval() == 0) || (m_next->hasFocus() && interval() == lastInterval()))
        m_play->setFocus();
    m_previous->setEnabled(interval() > 0);
    m_next->setEnabled(interval() < lastInterval());
    m_play->setEnabled(hasBarriers);
    m_thisPhase->setEnabled(hasBarriers);

    const std::optional<SourceLocation> line = chosenLine();
    m_chosen = m_line->currentIndex() >= FirstListedLine ? *line : SourceLocation();
    m_map->select({recording->trace, line, m_thisPhase->isChecked() ? std::optional(interval()) : std::nullopt},
                  m_debugger.cursor().item);
    const LineProfile* profile = line ? recording->find(line->file, line->line) : nullptr;
    m_cost->setText(profile ? describeTraffic(*profile).join('\n') : QString());
    m_cost->setVisible(!m_cost->text().isEmpty());
}

void MemoryPanel::skipBarriers(int count)
{
    m_thisPhase->setChecked(true);
    m_local->showAtBarriers();
    m_debugger.moveToInterval(interval() + count);
}

void MemoryPanel::setPlaying(bool playing)
{
    m_play->setIcon(icon(playing ? "pause" : "play"));
    if (!playing)
        return m_playback.stop();
    skipBarriers(interval() == lastInterval() ? -static_cast<int>(interval()) : 0);
    m_playback.start();
}

} // namespace clyde
