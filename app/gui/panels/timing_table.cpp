#include "gui/panels/timing_table.h"

#include "base/units.h"

#include "plan/launch_facts.h"
#include <QTextDocument>
#include <algorithm>
#include <array>

namespace clyde {
namespace {

/// In one unit and in full, so that a short command late in a run still has a start and an end that differ.
QString momentText(std::uint64_t nanoseconds)
{
    return QString::fromStdString(fmt::format("{}.{} µs", formatCount(nanoseconds / 1000), nanoseconds % 1000 / 100));
}

/// Of Rows::Commands.
constexpr int launchColumn = 2;

QStringList commandCells(const Plan& plan, const CommandTiming& command)
{
    const std::uint64_t duration = command.end - command.start;
    const bool isInPlace = command.kind != CommandTiming::Kind::Kernel && command.bytes == 0;
    const double gigabytesPerSecond = static_cast<double>(command.bytes) / static_cast<double>(duration);
    const auto buffer =
        isInPlace ? std::ranges::find(plan.buffers, command.name, &BufferPlan::name) : plan.buffers.end();
    const std::uint64_t size = buffer != plan.buffers.end() ? buffer->contents.byteSize() : command.bytes;
    return {describeCommand(command),
            durationText(duration),
            {},
            momentText(command.queued),
            momentText(command.submitted),
            momentText(command.start),
            momentText(command.end),
            size > 0 ? QString::fromStdString(formatBytes(size)) : QString(),
            isInPlace                           ? "in place"
            : command.bytes > 0 && duration > 0 ? QString("%1 GB/s").arg(gigabytesPerSecond, 0, 'f', 2)
                                                : QString()};
}

QStringList stepCells(const Report& report, std::size_t index)
{
    const KernelStep& step = report.plan->steps[index];
    const StepTiming& timing = report.run->steps[index];
    QStringList cells{
        QString::fromStdString(fmt::format("{}. {}{}", index + 1, step.kernel, step.timed ? "" : " (not timed)")),
        QString::fromStdString(formatCount(timing.launches))};
    if (timing.launches > 0 && step.timed)
        for (const std::uint64_t time :
             {timing.totalNs, timing.totalNs / timing.launches, timing.minNs, timing.maxNs, timing.firstLaunchCostNs})
            cells.append(durationText(time));
    return cells;
}

QString describeLaunch(const Report& report, const CommandTiming& command)
{
    const bool isKnown = command.kind == CommandTiming::Kind::Kernel && report.program;
    return isKnown ? QString::fromStdString(factsOfLaunch(report, command.launch).describe()) : QString();
}

QVariant alignmentOfColumn(TimingTable::Rows rows, int column)
{
    const bool isText = column == 0 || (rows == TimingTable::Rows::Commands && column == launchColumn);
    return static_cast<int>(Qt::AlignVCenter | (isText ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

QString durationText(std::uint64_t nanoseconds)
{
    return QString::fromStdString(formatDuration(static_cast<double>(nanoseconds)));
}

QString describeCommand(const CommandTiming& command)
{
    constexpr std::array kinds{"Upload ", "Kernel ", "Download "};
    return kinds.at(static_cast<std::size_t>(command.kind)) + QString::fromStdString(command.name);
}

void TimingTable::show(ReportPointer report, Rows rows)
{
    beginResetModel();
    m_report = std::move(report);
    m_rows = rows;
    endResetModel();
}

int TimingTable::rowCount(const QModelIndex& parent) const
{
    if (parent.isValid() || !m_report)
        return 0;
    return static_cast<int>(m_rows == Rows::Commands ? m_report->run->commands.size() : m_report->run->steps.size());
}

int TimingTable::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(titles().size());
}

QVariant TimingTable::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(m_rows, index.column());
    const auto row = static_cast<std::size_t>(index.row());
    if (m_rows == Rows::Commands && index.column() == launchColumn &&
        (role == Qt::DisplayRole || role == Qt::ToolTipRole)) {
        constexpr int longestShown = 48;
        const QString text = describeLaunch(*m_report, m_report->run->commands[row]);
        return role == Qt::ToolTipRole
                   ? Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal)
                   : (text.isEmpty() ? "" : "  ") + text.left(longestShown) + (text.size() > longestShown ? "…" : "");
    }
    if (role != Qt::DisplayRole)
        return {};
    return (m_rows == Rows::Commands ? commandCells(*m_report->plan, m_report->run->commands[row])
                                     : stepCells(*m_report, row))
        .value(index.column());
}

QVariant TimingTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(m_rows, section);
    return role == Qt::DisplayRole ? titles().value(section) : QVariant();
}

QStringList TimingTable::titles() const
{
    // Views ask for the number of columns with every cell.
    static const QStringList ofSteps{tr("Step"),    tr("Launches"),         tr("Total"), tr("Mean"), tr("Fastest"),
                                     tr("Slowest"), tr("First-launch cost")};
    static const QStringList ofCommands{tr("Command"), tr("Duration"),  "  " + tr("Counters and arguments"),
                                        tr("Queued"),  tr("Submitted"), tr("Start"),
                                        tr("End"),     tr("Size"),      tr("Rate")};
    return m_rows == Rows::Steps ? ofSteps : ofCommands;
}

} // namespace clyde
