#include "gui/tune/trials_model.h"

#include "base/units.h"
#include "gui/theme/icons.h"
#include "plan/samples.h"

#include <QTextDocument>

#include <numeric>

namespace clyde {
namespace {

constexpr std::array measureTitles{"Time", "× best", "Runs", "Status"};

bool continues(const TuneRecordPointer& earlier, const TuneRecordPointer& later)
{
    return earlier && later && earlier->key == later->key && earlier->trials.size() <= later->trials.size() &&
           std::ranges::equal(earlier->trials, std::span(later->trials).first(earlier->trials.size()), {},
                              &TuneTrial::index, &TuneTrial::index);
}

QIcon iconOfTrial(const TuneTrial& trial, bool isBest)
{
    return isBest ? icon("success") : trial.isOk() ? icon("tick", Colour::Muted) : icon("error");
}

QString tipOf(const TuneTrial& trial)
{
    const Estimate estimate = estimateMedian(trial.samplesNs);
    const std::string tip = trial.isOk()
                                ? fmt::format("Median of {}: between {} and {}", formatCount(estimate.count, "run"),
                                              formatDuration(estimate.low), formatDuration(estimate.high))
                                : trial.problem.message + '\n' + trial.problem.help;
    return Qt::convertFromPlainText(QString::fromStdString(tip).trimmed(), Qt::WhiteSpaceNormal);
}

} // namespace

QString describeVerdict(TuneVerdict verdict)
{
    constexpr std::array<const char*, verdictCount> titles{"Verified",  "Build failed", "Wrong result",
                                                           "No output", "Bad write",    "Cannot run",
                                                           "Crashed",   "Timed out",    "Driver error"};
    return TrialsModel::tr(titles.at(static_cast<std::size_t>(verdict)));
}

void TrialsModel::setRecord(const TuneRecordPointer& record)
{
    const bool isSameSearch = continues(m_record, record);
    const std::size_t before = isSameSearch ? m_order.size() : 0, after = record ? record->trials.size() : 0;
    if (!isSameSearch)
        beginResetModel();
    else if (after > before)
        beginInsertRows({}, int(before), int(after) - 1);
    m_record = record;
    m_best = record ? record->best() : nullptr;
    m_order.resize(after);
    std::iota(m_order.begin() + std::ptrdiff_t(before), m_order.end(), before);
    if (!isSameSearch)
        endResetModel();
    else if (after > before)
        endInsertRows();
    sort(m_sortColumn, m_sortOrder);
}

int TrialsModel::rowOf(ConfigIndex index) const
{
    for (int row = 0; row < rowCount(); ++row)
        if (trialAt(row).index == index)
            return row;
    return -1;
}

int TrialsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int TrialsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_record ? 0 : timeColumn() + static_cast<int>(measureTitles.size());
}

QString TrialsModel::textOf(const TuneTrial& trial, int column) const
{
    if (column < timeColumn())
        return QString::fromStdString(m_record->space.choice(trial.index, column).label);
    const auto measure = Measure(column - timeColumn());
    if (!trial.isOk())
        return measure != Measure::Status
                   ? "–"
                   : describeVerdict(trial.verdict) + ": " + QString::fromStdString(trial.problem.message);
    switch (measure) {
    case Measure::Time:
        return QString::fromStdString(formatDuration(trial.timeNs));
    case Measure::Relative:
        return m_best->timeNs > 0 ? QString::number(trial.timeNs / m_best->timeNs, 'f', 2) : "–";
    case Measure::Runs:
        return QString::number(trial.samplesNs.size());
    case Measure::Status:
        break;
    }
    return &trial == m_best   ? tr("Best")
           : trial.wasDropped ? tr("Verified, dropped early")
                              : describeVerdict(TuneVerdict::Ok);
}

QVariant TrialsModel::data(const QModelIndex& index, int role) const
{
    const TuneTrial& trial = trialAt(index.row());
    const bool isStatus = index.column() == columnCount() - 1;
    switch (role) {
    case Qt::DisplayRole:
        return textOf(trial, index.column());
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    case Qt::DecorationRole:
        return isStatus ? iconOfTrial(trial, &trial == m_best) : QVariant();
    case Qt::ToolTipRole:
        return tipOf(trial);
    default:
        return {};
    }
}

QVariant TrialsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return int((section == columnCount() - 1 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return section < timeColumn() ? QString::fromStdString(m_record->space.axes[section].name.text)
                                  : tr(measureTitles.at(section - timeColumn()));
}

double TrialsModel::sortKey(const TuneTrial& trial, int column) const
{
    const Space& space = m_record->space;
    if (column < timeColumn())
        return Number::parse(space.choice(trial.index, column).label)
            .value_or(space.grid.choice(trial.index, column))
            .toDouble();
    const auto measure = Measure(column - timeColumn());
    return measure == Measure::Status ? double(trial.verdict)
           : measure == Measure::Runs ? double(trial.samplesNs.size())
           : trial.isOk()             ? trial.timeNs
                                      : HUGE_VAL;
}

void TrialsModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = std::max(column, 0);
    m_sortOrder = order;
    if (m_order.empty())
        return;
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    std::vector<std::tuple<double, double, bool>> keys;
    for (const TuneTrial& trial : m_record->trials)
        keys.emplace_back(sortKey(trial, m_sortColumn) * (order == Qt::AscendingOrder ? 1 : -1),
                          sortKey(trial, timeColumn()), &trial != m_best);
    const std::vector<std::size_t> before = m_order;
    std::ranges::stable_sort(m_order, {}, [&keys](std::size_t trial) { return keys[trial]; });
    for (const QModelIndex& held : persistentIndexList())
        changePersistentIndex(
            held, index(int(std::ranges::find(m_order, before[held.row()]) - m_order.begin()), held.column()));
    emit layoutChanged({}, VerticalSortHint);
}

} // namespace clyde
