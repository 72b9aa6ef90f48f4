#include "gui/tune/heat_map.h"

#include "base/units.h"
#include "data/colour_map.h"
#include "gui/theme/theme.h"
#include "gui/tune/trials_model.h"
#include "gui/views/status_label.h"
#include "gui/widgets/canvas.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/released_later.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QTextDocument>

#include <map>
#include <set>

namespace clyde {

struct HeatMap::Cells {
    TuneRecordPointer record;
    int across = 0; ///< with the same axis twice, there is one column
    int down = 0;
    std::vector<std::size_t> rows; ///< choices on their axes
    std::vector<std::size_t> columns;
    std::map<std::pair<std::size_t, std::size_t>, const TuneTrial*> trials; ///< by choices
    const TuneTrial* best = nullptr;
    double slowestNs = 0;

    Cells() = default;
    Cells(const TuneRecordPointer& record, int across, int down)
        : record(record), across(across), down(down), best(record->best())
    {
        // Qt's views spend time on every row and column, so a longer axis shows its fastest values.
        constexpr std::size_t mostValues = 4096;
        const auto hasRoomFor = [](const std::set<std::size_t>& shown, std::size_t choice) {
            return shown.size() < mostValues || shown.contains(choice);
        };
        std::set<std::size_t> triedDown, triedAcross;
        for (const TuneTrial* trial : record->ranked()) {
            const auto cell = choicesOf(trial->index);
            if (!hasRoomFor(triedDown, cell.first) || !hasRoomFor(triedAcross, cell.second))
                continue;
            triedDown.insert(cell.first);
            triedAcross.insert(cell.second);
            if (trials.emplace(cell, trial).second)
                slowestNs = std::max(slowestNs, trial->timeNs);
        }
        rows.assign(triedDown.begin(), triedDown.end());
        columns.assign(triedAcross.begin(), triedAcross.end());
    }

    std::pair<std::size_t, std::size_t> choicesOf(ConfigIndex index) const
    {
        const Grid& grid = record->space.grid;
        return {grid.choice(index, down), across == down ? 0 : grid.choice(index, across)};
    }
};

class HeatMap::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void show(const std::shared_ptr<const Cells>& cells)
    {
        const bool keepsShape =
            !cells->rows.empty() && cells->rows == m_cells->rows && cells->columns == m_cells->columns;
        if (!keepsShape)
            beginResetModel();
        m_cells = cells;
        if (!keepsShape)
            return endResetModel();
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
        emit headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
        emit headerDataChanged(Qt::Vertical, 0, rowCount({}) - 1);
    }

    const TuneTrial* trialAt(const QModelIndex& index) const
    {
        if (!index.isValid())
            return nullptr;
        const auto found = m_cells->trials.find({m_cells->rows[index.row()], m_cells->columns[index.column()]});
        return found == m_cells->trials.end() ? nullptr : found->second;
    }

    QModelIndex cellOf(ConfigIndex tried) const
    {
        const auto [row, column] = m_cells->choicesOf(tried);
        return index(int(std::ranges::lower_bound(m_cells->rows, row) - m_cells->rows.begin()),
                     int(std::ranges::lower_bound(m_cells->columns, column) - m_cells->columns.begin()));
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : int(m_cells->rows.size()); }

    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : int(m_cells->columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const TuneTrial* trial = trialAt(index);
        if (!trial)
            return role == Qt::AccessibleTextRole ? HeatMap::tr("Not tried") : QVariant();
        const QString outcome =
            trial->isOk() ? QString::fromStdString(formatDuration(trial->timeNs)) : describeVerdict(trial->verdict);
        switch (role) {
        case Qt::DisplayRole:
            return trial == m_cells->best ? "★ " + outcome : outcome;
        case Qt::ToolTipRole:
            return Qt::convertFromPlainText(QString::fromStdString(m_cells->record->space.describe(trial->index)) +
                                            '\n' + outcome);
        case Qt::TextAlignmentRole:
            return Qt::AlignCenter;
        case Qt::BackgroundRole:
            return trial->isOk() ? fillOf(*trial) : colour(Colour::ErrorBackground);
        case Qt::ForegroundRole:
            return trial->isOk() ? inkOn(fillOf(*trial)) : colour(Colour::Error);
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool isAcross = orientation == Qt::Horizontal;
        const std::vector<std::size_t>& choices = isAcross ? m_cells->columns : m_cells->rows;
        if (role != Qt::DisplayRole || section >= std::ssize(choices))
            return {};
        if (isAcross && m_cells->across == m_cells->down)
            return HeatMap::tr("Time");
        const Axis& axis = m_cells->record->space.axes[isAcross ? m_cells->across : m_cells->down];
        return QString::fromStdString(axis.choices[choices[section]].label);
    }

private:
    /// By speed as a share of the range, which spreads out the cells that matter most.
    QColor fillOf(const TuneTrial& trial) const
    {
        static const auto colours = coloursOf(ColourMap::Viridis);
        const auto speed = [](double timeNs) { return 1 / std::max(timeNs, 1.0); };
        const double range = speed(m_cells->best->timeNs) - speed(m_cells->slowestNs);
        // A trial that was not timed again may be faster than the best.
        const double share = range > 0 ? (speed(trial.timeNs) - speed(m_cells->slowestNs)) / range : 1;
        return QColor::fromRgba(colours[qRound(255 * std::clamp(share, 0.0, 1.0))]);
    }

    std::shared_ptr<const Cells> m_cells = std::make_shared<const Cells>();
};

HeatMap::HeatMap()
    : m_model(new Model(this)), m_across(new QComboBox), m_down(new QComboBox), m_choosers(new QWidget),
      m_cells(new QTableView)
{
    auto* choosers = new QHBoxLayout(m_choosers);
    choosers->setContentsMargins(8, 4, 8, 4);
    for (const auto& [title, box] : {std::pair(tr("Rows"), m_down), {tr("Columns"), m_across}}) {
        box->setAccessibleName(title);
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        choosers->addWidget(new QLabel(title));
        choosers->addWidget(box);
        connect(box, &QComboBox::currentIndexChanged, this, &HeatMap::showAxes);
    }
    auto* legend = new StatusLabel(Qt::AlignRight);
    legend->setMessage(tr("Best time in each cell; brighter is faster"));
    choosers->addWidget(legend, 1);

    m_cells->setModel(m_model);
    m_cells->setObjectName("tuneHeatMap");
    m_cells->setAccessibleName(tr("Heat map of the best times"));
    m_cells->setFrameShape(QFrame::NoFrame);
    m_cells->setTabKeyNavigation(false);
    m_cells->setSelectionMode(QAbstractItemView::SingleSelection);
    m_cells->setCornerButtonEnabled(false);
    m_cells->setWordWrap(false);
    m_cells->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("★ 0.00 ms") + 8);
    m_cells->verticalHeader()->setMinimumSectionSize(fontMetrics().height() + 3);
    m_cells->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_cells->verticalHeader()->setMinimumWidth(2 * fontMetrics().height());
    connect(m_cells->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& cell) {
        if (const TuneTrial* trial = m_model->trialAt(cell))
            emit picked(trial->index);
    });

    stackParts(this, {{m_choosers}, {m_cells, 1}});
}

void HeatMap::setRecord(const TuneRecordPointer& record)
{
    const bool hasOtherAxes = record && (!m_record || m_record->key != record->key);
    m_record = record;
    if (hasOtherAxes || !record) {
        m_gathering.cancel();
        m_model->show(std::make_shared<const Cells>());
    }
    if (hasOtherAxes) {
        for (QComboBox* box : {m_down, m_across}) {
            const QSignalBlocker unheard(box);
            box->clear();
            for (const Axis& axis : record->space.axes)
                box->addItem(QString::fromStdString(axis.name.text));
            box->setCurrentIndex(box == m_down && box->count() > 1 ? 1 : 0);
        }
        m_choosers->setVisible(record->space.axes.size() > 1);
    }
    showAxes();
}

void HeatMap::showAxes()
{
    if (!m_record || !isVisible())
        return;
    m_gathering.start([this, record = m_record, across = m_across->currentIndex(),
                       down = m_down->currentIndex()](const std::stop_token&) {
        return [this, cells = releasedLater(std::make_shared<const Cells>(record, across, down))] { showCells(cells); };
    });
}

void HeatMap::showCells(const std::shared_ptr<const Cells>& cells)
{
    // Stretching takes time for each row or column, and more than these would not fit anyway.
    constexpr std::size_t mostStretched = 256;
    const auto fit = [](QHeaderView& header, std::size_t count) {
        const auto mode = count <= mostStretched ? QHeaderView::Stretch : QHeaderView::Fixed;
        if (header.count() > 0 && header.sectionResizeMode(0) == mode)
            return;
        header.setSectionResizeMode(mode);
        header.setDefaultSectionSize(header.minimumSectionSize());
    };
    fit(*m_cells->horizontalHeader(), cells->columns.size());
    fit(*m_cells->verticalHeader(), cells->rows.size());
    const TuneTrial* current = m_model->trialAt(m_cells->currentIndex());
    const std::optional<ConfigIndex> kept = current ? std::optional(current->index) : std::nullopt;
    m_model->show(cells);
    if (const QSignalBlocker unheard(this); kept && !m_cells->currentIndex().isValid())
        m_cells->setCurrentIndex(m_model->cellOf(*kept));
}

void HeatMap::showEvent(QShowEvent*)
{
    showAxes();
}

} // namespace clyde
