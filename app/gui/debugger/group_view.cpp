#include "gui/debugger/group_view.h"

#include "gui/debugger/cell_grid.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/value_range.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStringListModel>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t mostPartsOffered = 16;

/// What each work-item shows; nothing for one that is not on this line in this pass.
struct Survey {
    struct Entry {
        QString text;
        std::optional<double> number;
        std::optional<int> series;
    };

    std::vector<std::optional<Entry>> entries;
    ValueRange range;
    QStringList caption;
};

Survey surveyBranches(const GroupTrace& trace, Cursor cursor)
{
    const std::vector<BranchTaken> branches = branchesAt(trace, cursor);
    Survey survey;
    std::map<QString, int> counts;
    for (std::uint32_t item = 0; item < trace.items.size(); ++item) {
        QStringList arms;
        for (const BranchTaken& branch : branches)
            if (const auto arm = branch.arms[item])
                arms << toQt(trace.conditions[branch.condition].arms[*arm]);
        survey.entries.emplace_back();
        if (arms.isEmpty() && !matchingStop(trace, cursor, item))
            continue;
        survey.entries.back() = {arms.isEmpty() ? QObject::tr("here") : arms.join(", ")};
        ++counts[survey.entries.back()->text];
    }
    // These keep their colours from line to line.
    QStringList kinds{QObject::tr("here"), "false", "true"};
    for (auto count = counts.rbegin(); count != counts.rend(); ++count) {
        survey.caption << QString("%1: %2").arg(count->first).arg(count->second);
        if (!kinds.contains(count->first))
            kinds << count->first;
    }
    for (auto& entry : survey.entries)
        if (entry)
            entry->series = static_cast<int>(kinds.indexOf(entry->text));
    return survey;
}

Survey surveyValues(const Recording& recording, Cursor cursor, const std::string& expression)
{
    Survey survey;
    for (const std::optional<TracedValue>& value :
         valueAcrossGroup(*recording.trace, cursor, expression, recording.macros)) {
        auto& entry = survey.entries.emplace_back();
        if (value)
            entry = {toQt(value->text)};
        if (value && value->number) {
            entry->number = value->number->toDouble();
            survey.range.add(*value->number, value->text);
        }
    }
    if (!survey.range.describe().empty())
        survey.caption << toQt(survey.range.describe());
    return survey;
}

CellGrid::Contents contentsOf(const TracePointer& trace, const std::shared_ptr<const Survey>& survey,
                              const std::string& path)
{
    const TracedLaunch& launch = trace->launch;
    const std::uint64_t count = survey->entries.size();
    const bool isRow = launch.local[0] == count;
    const QString absent = path.empty() ? QObject::tr("not on this line") : QObject::tr("without it here");
    QStringList caption = survey->caption;
    if (const auto missing = std::ranges::count_if(survey->entries, [](const auto& entry) { return !entry; });
        missing > 0)
        caption << QString("%1: %2").arg(absent).arg(missing);
    return {.grid = {count, isRow ? CellGrid::columnsFor(count) : launch.local[0], 0,
                     launch.local[2] > 1 ? launch.local[1] : 0},
            .fill =
                [survey](std::uint64_t item) {
                    const auto& entry = survey->entries[item];
                    return !entry          ? QColor()
                           : entry->series ? seriesColour(*entry->series)
                           : entry->number ? colourOfValue(*entry->number, survey->range.low, survey->range.high)
                                           : colour(Colour::Selection);
                },
            .text =
                [survey, isCrowded = count > 128](std::uint64_t item) {
                    const QString& text = survey->entries[item]->text;
                    if (text == QObject::tr("here"))
                        return QString("•");
                    return isCrowded && (text == "true" || text == "false") ? text.left(1).toUpper() : text;
                },
            .describe =
                [=](std::uint64_t item) {
                    const auto& entry = survey->entries[item];
                    return describeItem(*trace, static_cast<std::uint32_t>(item)) + ": " +
                           (!entry         ? absent
                            : path.empty() ? entry->text
                                           : toQt(path + " = ") + entry->text);
                },
            .caption = caption.join("  ·  ")};
}

void addPaths(QStringList& paths, const std::string& parent, const std::vector<TracedValue>& values)
{
    for (const TracedValue& value : values) {
        const std::string path = pathOfPart(parent, value);
        paths << toQt(path);
        if (value.parts.size() <= mostPartsOffered && !value.type.ends_with(']'))
            addPaths(paths, path, value.parts);
    }
}

} // namespace

GroupView::GroupView(Debugger& debugger)
    : m_debugger(debugger), m_title(new QLabel), m_choice(new QComboBox),
      m_grid(new CellGrid(tr("Work-group"), CellGrid::Style::Values, CellGrid::Picking::OnMove))
{
    m_grid->setObjectName("groupGrid");
    m_choice->setModel(new QStringListModel(m_choice));
    m_choice->setObjectName("groupChoice");
    m_choice->setAccessibleName(tr("What to show across the group"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 0, 6, 4);
    row->setSpacing(8);
    row->addWidget(m_title);
    row->addWidget(m_choice, 1);
    stackParts(this, {{row}, {m_grid, 1}});

    connect(m_choice, &QComboBox::activated, this,
            [this](int index) { m_debugger.survey(index == 0 ? "" : m_choice->currentText().toStdString()); });
    connect(m_grid, &CellGrid::picked, this, [this](std::uint64_t item) {
        const GroupTrace& trace = *m_debugger.recording()->trace;
        m_debugger.pick(trace.launch.number, trace.globalIdOf(static_cast<std::uint32_t>(item)));
    });
    for (const auto signal : {&Debugger::frameStateChanged, &Debugger::surveyedChanged, &Debugger::stateChanged})
        connect(&debugger, signal, this, &GroupView::refresh);
}

void GroupView::showEvent(QShowEvent*)
{
    refresh();
}

void GroupView::listChoices()
{
    QStringList paths{tr("Branches on this line")};
    for (const TracedValue& watch : m_debugger.frameState()->watches)
        paths << toQt(watch.name);
    addPaths(paths, {}, m_debugger.frameState()->variables);
    if (!m_debugger.surveyed().empty())
        paths << toQt(m_debugger.surveyed());
    paths.removeDuplicates();
    if (auto* model = static_cast<QStringListModel*>(m_choice->model()); model->stringList() != paths)
        model->setStringList(paths);
    m_choice->setCurrentIndex(std::max(0, int(paths.indexOf(toQt(m_debugger.surveyed())))));
}

void GroupView::refresh()
{
    const FrameStatePointer state = m_debugger.canStep() ? m_debugger.frameState() : nullptr;
    m_choice->setEnabled(state != nullptr);
    if (!state || !isVisible()) {
        m_reading.cancel();
        m_title->setText(tr("Group"));
        m_grid->setContents({.caption = m_debugger.isBusy() ? tr("Tracing…") : tr("Pick a work-item on the map")});
        return;
    }
    listChoices();
    m_title->setText(tr("Group %1").arg(toQt(state->trace->launch.describe(state->trace->group))));
    m_reading.start([this, state, recording = m_debugger.recording(),
                     path = m_debugger.surveyed()](const std::stop_token&) {
        const GroupTrace& trace = *state->trace;
        const auto survey = std::make_shared<const Survey>(
            path.empty() ? surveyBranches(trace, state->cursor()) : surveyValues(*recording, state->cursor(), path));
        return [this, state, survey, path] {
            m_grid->setContents(contentsOf(state->trace, survey, path));
            m_grid->setCurrent(state->cursor().item);
        };
    });
}

} // namespace clyde
