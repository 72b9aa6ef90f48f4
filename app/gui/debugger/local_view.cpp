#include "gui/debugger/local_view.h"

#include "gui/debugger/cell_grid.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/value_range.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"

#include <QBoxLayout>
#include <QComboBox>

#include <fmt/ranges.h>

namespace clyde {
namespace {

enum LocalTime { AtLine, AtNextBarrier };

/// A local array at one time. Elements of several values are coloured by their first.
struct LocalPicture {
    LocalPicture(const GroupTrace& trace, std::uint32_t index, std::uint32_t time)
        : region(trace.regions[index]), memory(localMemoryAt(trace, index, time))
    {
        const Column first = columnsOf(region.type).front();
        for (std::uint64_t element = 0; element < memory.lastWrites.size(); ++element) {
            const Number number = memory.contents.valueAt(element, first);
            numbers.push_back(number.toDouble());
            if (isWritten(element))
                range.add(number, formatScalar(first.scalar, number));
        }
    }

    bool isWritten(std::uint64_t element) const { return memory.lastWrites[element] != noIndex; }
    std::int64_t offsetOf(std::uint64_t element) const { return static_cast<std::int64_t>(element * region.type.size); }
    QString textOf(std::uint64_t element) const
    {
        std::vector<std::byte> scratch;
        return toQt(describeValue(region, offsetOf(element), memory.contents.read(element, 1, scratch)));
    }

    Region region;
    LocalContents memory;
    std::vector<double> numbers;
    ValueRange range;
};

QString describeLocalElement(const GroupTrace& trace, const LocalPicture& picture, std::uint64_t element)
{
    const QString name = toQt(describeTarget(picture.region, picture.offsetOf(element), picture.region.type.size));
    if (!picture.isWritten(element))
        return QObject::tr("%1 is not written yet").arg(name);
    const MemoryAccess& write = trace.accesses[picture.memory.lastWrites[element]];
    return QObject::tr("%1 = %2, from %3 on line %4")
        .arg(name, picture.textOf(element), describeItem(trace, write.item))
        .arg(trace.locationOf(write).line);
}

CellGrid::Contents contentsOfLocal(const TracePointer& trace, const std::shared_ptr<const LocalPicture>& picture,
                                   std::uint32_t since)
{
    const Shape& shape = picture->region.shape;
    const std::uint64_t count = picture->numbers.size();
    const std::string range = picture->range.describe();
    return {.grid = {count, shape.size() > 1 ? shape.back() : CellGrid::columnsFor(count), 0,
                     shape.size() > 2 ? shape[shape.size() - 2] : 0},
            .fill =
                [picture](std::uint64_t element) {
                    return picture->isWritten(element)
                               ? colourOfValue(picture->numbers[element], picture->range.low, picture->range.high)
                               : QColor();
                },
            .text = [picture](std::uint64_t element) { return picture->textOf(element); },
            .describe = [=](std::uint64_t element) { return describeLocalElement(*trace, *picture, element); },
            .caption = range.empty() ? QObject::tr("Hatched: not written yet")
                                     : QObject::tr("%1  ·  ◤ written since the last barrier").arg(toQt(range)),
            .isMarked =
                [picture, since](std::uint64_t element) {
                    return picture->isWritten(element) && picture->memory.lastWrites[element] >= since;
                }};
}

} // namespace

LocalView::LocalView(Debugger& debugger)
    : m_debugger(debugger), m_array(new QComboBox), m_time(new QComboBox),
      m_grid(new CellGrid(tr("Local memory"), CellGrid::Style::Values, CellGrid::Picking::OnEnter))
{
    m_grid->setObjectName("localGrid");
    m_array->setAccessibleName(tr("Local array"));
    m_array->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_time->setAccessibleName(tr("When"));
    m_time->addItems({tr("At this line"), tr("At the next barrier, or the end")});
    m_time->setToolTip(tr("Between barriers, the simulator runs the work-items one after another."));
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 6, 4);
    row->setSpacing(4);
    row->addWidget(m_array, 1);
    row->addWidget(m_time);
    stackParts(this, {{row}, {m_grid, 1}});

    connect(m_array, &QComboBox::activated, this, &LocalView::refresh);
    connect(m_time, &QComboBox::currentIndexChanged, this, &LocalView::refresh);
    connect(m_grid, &CellGrid::picked, this, [this](std::uint64_t element) {
        if (m_lastWrites[element] == noIndex)
            return;
        const MemoryAccess& write = m_debugger.recording()->trace->accesses[m_lastWrites[element]];
        m_debugger.moveTo({write.item, write.stop});
    });
    connect(&debugger, &Debugger::recordingChanged, this, &LocalView::listArrays);
    connect(&debugger, &Debugger::moved, this, &LocalView::refresh);
    listArrays();
}

void LocalView::showAtBarriers()
{
    m_time->setCurrentIndex(AtNextBarrier);
}

void LocalView::showEvent(QShowEvent*)
{
    refresh();
}

void LocalView::listArrays()
{
    const QString chosen = m_array->currentText();
    m_reading.cancel();
    m_array->clear();
    if (const RecordingPointer& recording = m_debugger.recording())
        for (std::uint32_t index = 0; index < recording->trace->regions.size(); ++index)
            if (const Region& region = recording->trace->regions[index]; region.space == AddressSpace::Local)
                m_array->addItem(
                    toQt(fmt::format("{}   {}[{}]", region.name, region.type.name, fmt::join(region.shape, ", ")))
                        .remove("[]"),
                    index);
    m_array->setCurrentIndex(std::max(0, m_array->findText(chosen)));
    m_array->setEnabled(m_array->count() > 0);
    m_time->setEnabled(m_array->count() > 0);
    m_grid->setContents({.caption = m_array->count() > 0 ? QString() : tr("This kernel uses no local memory.")});
}

void LocalView::refresh()
{
    if (m_array->count() == 0 || !isVisible())
        return;
    const TracePointer trace = m_debugger.recording()->trace;
    const Stop& stop = trace->stopAt(m_debugger.cursor());
    const auto startOf = [&trace](std::size_t interval) {
        return interval < trace->intervalStarts.size() ? trace->intervalStarts[interval]
                                                       : static_cast<std::uint32_t>(trace->accesses.size());
    };
    const std::uint32_t time = m_time->currentIndex() == AtLine ? stop.time : startOf(stop.interval + 1);
    m_reading.start([this, trace, time, since = startOf(stop.interval),
                     region = m_array->currentData().toUInt()](const std::stop_token&) {
        return [=, this, picture = std::make_shared<const LocalPicture>(*trace, region, time)] {
            m_lastWrites = picture->memory.lastWrites;
            m_grid->setContents(contentsOfLocal(trace, picture, since));
        };
    });
}

} // namespace clyde
