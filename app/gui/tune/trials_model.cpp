#include "gui/tune/trials_model.h"

#include "base/units.h"
#include "gui/theme/icons.h"
#include "plan/samples.h"

#include <QTextDocument>

#include <numeric>

namespace clyde {
namespace {

enum class Measure { Time, Relative, Runs, Status };
constexpr std::array measureTitles{"Time", "× best", "Runs", "Status"};

bool continues(const TuneRecordPointer& earlier, const TuneRecordPointer& later)
{
    return earlier && later && earlier->key == later->key && earlier->trials.size() <= later->trials.size() &&
           std::ranges::equal(earlier->trials, std::span(later->trials).first(earlier->trials.size()), {},
                              &TuneTrial::index, &TuneTrial::index);
}

double sortKeyOf(const Space& space, const TuneTrial& trial, std::size_t column)
{
    if (column < space.axes.size())
        return Number::parse(space.choice(trial.index, column).label)
            .value_or(space.grid.choice(trial.index, column))
            .toDouble();
    const auto measure = Measure(column - space.axes.size());
    return measure == Measure::Status ? double(trial.verdict)
           : measure == Measure::Runs ? double(trial.samplesNs.size())
           : trial.isOk()             ? trial.timeNs
                                      : HUGE_VAL;
}

/// Ties go by time.
std::vector<std::uint32_t> orderOfTrials(const TuneRecord& record, std::size_t column, Qt::SortOrder direction)
{
    const TuneTrial* best = record.best();
    std::vector<std::tuple<double, double, bool>> keys;
    keys.reserve(record.trials.size());
    for (const TuneTrial& trial : record.trials)
        keys.emplace_back(sortKeyOf(record.space, trial, column) * (direction == Qt::AscendingOrder ? 1 : -1),
                          sortKeyOf(record.space, trial, record.space.axes.size()), &trial != best);
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&keys](std::uint32_t trial) { return keys[trial]; });
    return order;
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
    constexpr std::array<const char*, verdictCount> titles{"Right result", "Build failed", "Wrong result",
                                                           "No output",    "Bad write",    "Cannot run",
                                                           "Crashed",      "Timed out",    "Driver error"};
    return TrialsModel::tr(titles.at(static_cast<std::size_t>(verdict)));
}

void TrialsModel::setRecord(const TuneRecordPointer& record)
{
    if (!std::exchange(m_newest, record)) {
        m_sortColumn.reset();
        m_sortOrder = Qt::AscendingOrder;
    }
    if (record)
        return arrange();
    m_sorting.cancel();
    show(nullptr, nullptr, {});
}

void TrialsModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = std::max(column, 0);
    m_sortOrder = order;
    if (m_newest)
        arrange();
}

void TrialsModel::arrange()
{
    const std::size_t column = m_sortColumn.value_or(int(m_newest->space.axes.size()));
    m_sorting.start([this, record = m_newest, column, direction = m_sortOrder](const std::stop_token&) {
        return [this, record, best = record->best(), order = orderOfTrials(*record, column, direction)] {
            show(record, best, order);
        };
    });
}

void TrialsModel::show(const TuneRecordPointer& record, const TuneTrial* best, std::vector<std::uint32_t> order)
{
    if (!continues(m_record, record)) {
        beginResetModel();
        std::tie(m_record, m_best, m_order) = std::tuple(record, best, std::move(order));
        return endResetModel();
    }
    std::tie(m_record, m_best) = std::tuple(record, best);
    if (const int before = rowCount(); std::ssize(order) > before) {
        beginInsertRows({}, before, int(order.size()) - 1);
        m_order.resize(order.size());
        std::iota(m_order.begin() + before, m_order.end(), before);
        endInsertRows();
    }
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    for (const QModelIndex& held : persistentIndexList())
        changePersistentIndex(held,
                              index(int(std::ranges::find(order, m_order[held.row()]) - order.begin()), held.column()));
    m_order = std::move(order);
    emit layoutChanged({}, VerticalSortHint);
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
           : trial.wasDropped ? tr("Right result, dropped early")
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
        return int((section == columnCount() - 1   ? Qt::AlignLeft
                    : section == columnCount() - 2 ? Qt::AlignHCenter
                                                   : Qt::AlignRight) |
                   Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return section < timeColumn() ? QString::fromStdString(m_record->space.axes[section].name.text)
                                  : tr(measureTitles.at(section - timeColumn()));
}

} // namespace clyde
