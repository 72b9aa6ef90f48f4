#include "gui/tune/heat_map.h"

#include "base/units.h"
#include "data/colour_map.h"
#include "gui/theme/theme.h"
#include "gui/tune/trials_model.h"
#include "gui/views/status_label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>
#include <QTextDocument>

namespace clyde {

class HeatMap::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// With the same axis twice, there is one column.
    void show(const TuneRecordPointer& record, int across, int down)
    {
        const bool keepsShape = m_record && record && m_record->key == record->key && m_axes == std::pair(across, down);
        if (!keepsShape)
            beginResetModel();
        m_record = record;
        m_axes = {across, down};
        m_cells.clear();
        m_slowestNs = 0;
        for (const TuneTrial* trial : record ? record->ranked() : std::vector<const TuneTrial*>()) {
            const Grid& grid = record->space.grid;
            const std::pair<int, int> cell(grid.choice(trial->index, down),
                                           across == down ? 0 : grid.choice(trial->index, across));
            if (m_cells.emplace(cell, trial).second)
                m_slowestNs = std::max(m_slowestNs, trial->timeNs);
        }
        m_best = record ? record->best() : nullptr;
        if (keepsShape)
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
        else
            endResetModel();
    }

    const TuneTrial* trialAt(const QModelIndex& index) const
    {
        const auto found = m_cells.find({index.row(), index.column()});
        return found == m_cells.end() ? nullptr : found->second;
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() || !m_record ? 0 : int(m_record->space.grid.extent(m_axes.second));
    }

    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() || !m_record ? 0 : isColumn() ? 1 : int(m_record->space.grid.extent(m_axes.first));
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
            return trial == m_best ? "★ " + outcome : outcome;
        case Qt::ToolTipRole:
            return Qt::convertFromPlainText(QString::fromStdString(m_record->space.describe(trial->index)) + '\n' +
                                            outcome);
        case Qt::TextAlignmentRole:
            return Qt::AlignCenter;
        case Qt::BackgroundRole:
            return trial->isOk() ? fillOf(*trial) : colour(Colour::ErrorBackground);
        case Qt::ForegroundRole:
            return trial->isOk() ? QColor(qGray(fillOf(*trial).rgb()) > 135 ? Qt::black : Qt::white)
                                 : colour(Colour::Error);
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || !m_record)
            return {};
        if (orientation == Qt::Horizontal && isColumn())
            return HeatMap::tr("Time");
        const Axis& axis = m_record->space.axes[orientation == Qt::Horizontal ? m_axes.first : m_axes.second];
        return section < std::ssize(axis.choices) ? QString::fromStdString(axis.choices[section].label) : QVariant();
    }

private:
    bool isColumn() const { return m_axes.first == m_axes.second; }

    /// By speed as a share of the range, which spreads out the cells that matter most.
    QColor fillOf(const TuneTrial& trial) const
    {
        static const auto colours = coloursOf(ColourMap::Viridis);
        const auto speed = [](double timeNs) { return 1 / std::max(timeNs, 1.0); };
        const double range = speed(m_best->timeNs) - speed(m_slowestNs);
        return QColor::fromRgba(
            colours[range > 0 ? qRound(255 * (speed(trial.timeNs) - speed(m_slowestNs)) / range) : 255]);
    }

    TuneRecordPointer m_record;
    std::pair<int, int> m_axes; ///< across, down
    std::map<std::pair<int, int>, const TuneTrial*> m_cells;
    const TuneTrial* m_best = nullptr;
    double m_slowestNs = 0;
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
    for (QHeaderView* header : {m_cells->horizontalHeader(), m_cells->verticalHeader()})
        header->setSectionResizeMode(QHeaderView::Stretch);
    connect(m_cells->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& cell) {
        if (const TuneTrial* trial = m_model->trialAt(cell))
            emit picked(trial->index);
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_choosers);
    layout->addWidget(m_cells);
}

void HeatMap::setRecord(const TuneRecordPointer& record)
{
    const bool hasOtherAxes = record && (!m_record || m_record->key != record->key);
    m_record = record;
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
    m_model->show(m_record, m_across->currentIndex(), m_down->currentIndex());
}

} // namespace clyde
