#include "gui/views/diff_view.h"

#include "base/units.h"
#include "data/tally.h"
#include "gui/views/buffer_table.h"
#include "gui/views/image_canvas.h"
#include "gui/views/status_label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

#include "data/natural_look.h"
#include <QAction>
#include <algorithm>

namespace clyde {
namespace {

/// A flat array has a picture from this many elements on.
constexpr std::uint64_t leastWithPattern = 256;
constexpr std::size_t mostChannelsNamed = 16;

/// The output in middling tones, on which marks stand out.
Shading backdropOf(const BufferData& buffer, const Reference& reference, const Effort& effort)
{
    const Array& array = *buffer.output;
    const Raster raster = rasterOf(array);
    const ColumnRange compared = reference.columns.value_or(ColumnRange{0, raster.channels.size()});
    const bool hasColour = hasColourChannels(array.type, raster) && (compared.count > 1 || raster.elementsPerPixel > 1);
    const Tally tally =
        tallyArray(array, hasColour ? std::nullopt : std::optional(ColumnRange{compared.first, 1}), effort);
    const double low = tally.hasFinite() ? static_cast<double>(tally.min) : 0;
    const double span = tally.min < tally.max ? static_cast<double>(tally.max - tally.min) : 1;
    return {hasColour ? colourChannelsOf(raster, buffer.pixels.value_or(PixelLayout()))
                      : std::vector{columnsOf(array.type)[compared.first]},
            low - span, low + 1.5 * span, ColourMap::Grey};
}

/// Those that have a mismatch, where elements have several.
QStringList channelsThatDiffer(const Array& output, const Reference& reference)
{
    const std::vector<Column> all = columnsOf(output.type);
    const ColumnRange compared = reference.columns.value_or(ColumnRange{0, all.size()});
    QStringList names;
    for (std::size_t i = 0; i < compared.count && compared.count > 1 && compared.count <= mostChannelsNamed; ++i)
        if (nextMismatch(output, {reference.array, reference.tolerance, ColumnRange{compared.first + i, 1}}, 0))
            names << QString::fromStdString(all[compared.first + i].name);
    return names;
}

} // namespace

DiffView::DiffView() : m_summary(new StatusLabel), m_map(new ImageCanvas)
{
    m_choice = addChoice(tr("Compare the output with"));
    connect(m_choice, &QComboBox::textActivated, this, [this](const QString& name) { m_chosen = name; });
    controls().addWidget(m_summary, 1);
    m_summary->setObjectName("diffSummary");
    m_first = addButton({}, tr("First"), [this] { jumpFrom(0); });
    m_next = addButton({}, tr("Next"), [this] { jumpFrom(m_table->currentElement().value_or(UINT64_MAX) + 1); });
    m_first->setToolTip(tr("Go to the first mismatch"));
    m_next->setEnabled(false);
    m_next->setToolTip(tr("Go to the next mismatch (N)"));

    m_showsTable = addSwitch(tr("Table"), tr("Show the values beside the picture"), [this] {
        m_wantsTable = m_showsTable->isChecked();
        arrange();
    });

    auto* row = new QHBoxLayout(m_tableHolder = new QWidget);
    row->setContentsMargins({});
    row->setSpacing(0);
    m_table = new BufferTable(*row);
    m_tableHolder->setFocusProxy(m_table);
    m_table->setObjectName("diffTable");
    m_table->setAccessibleName(tr("Differences"));
    m_table->addCommand("down", tr("&Next Mismatch"), {Qt::Key_N}, [this] { m_next->click(); });
    connect(m_table, &BufferTable::said, this, [this](const QString& message) { emit said(message); });
    body().addWidget(m_map, 2);
    body().addWidget(m_tableHolder, 3);
    m_map->addAction(tr("&Next Mismatch"), Qt::Key_N, m_next, &QToolButton::click)
        ->setShortcutContext(Qt::WidgetShortcut);
    connect(m_map, &ImageCanvas::activated, this, [this](std::uint64_t element) {
        m_wantsTable = true;
        arrange();
        m_table->goTo(element);
    });
    connect(m_map, &ImageCanvas::hovered, this, &DiffView::describe);
    offerOrigins(*m_table);
    offerOrigins(*m_map);
}

void DiffView::arrange()
{
    const Array& output = *buffer().output;
    const bool differs = m_next->isEnabled();
    const bool hasMap = output.shape.size() > 1 || (differs && output.count() >= leastWithPattern);
    const bool hasTable = !hasMap || m_wantsTable.value_or(!differs || !looksLikePicture(output));
    m_map->setVisible(hasMap);
    m_tableHolder->setVisible(hasTable);
    m_showsTable->setVisible(hasMap);
    m_showsTable->setChecked(hasTable);
    setFocusProxy(hasTable ? static_cast<QWidget*>(m_table) : m_map);
}

void DiffView::describe(std::optional<std::uint64_t> element)
{
    const Array& output = *buffer().output;
    if (!element || *element >= output.count())
        return emit said({});
    const auto valuesIn = [&](const Array& array) {
        QStringList values;
        for (std::uint64_t i = 0; i < m_map->scene().raster.elementsPerPixel && *element + i < output.count(); ++i)
            values << describeElement({}, array, *element + i, reference().columns).section(" = ", 1);
        return values.join(", ");
    };
    emit said(tr("%1 = %2, %3 %4")
                  .arg(describeElement(buffer().name, output, *element, reference().columns).section(" = ", 0, 0),
                       valuesIn(output), reference().heading.toLower(), valuesIn(*reference().array)));
}

const NamedReference& DiffView::reference() const
{
    return buffer().references[m_choice->currentIndex()];
}

std::optional<ColumnRange> DiffView::columns() const
{
    return buffer().output ? reference().columns : std::nullopt;
}

bool DiffView::isBusy() const
{
    return BufferView::isBusy() || m_search.isBusy() || m_map->isBusy();
}

void DiffView::listReferences(bool isNew)
{
    const auto& references = buffer().references;
    const auto listed = [this](const NamedReference& one) { return m_choice->findText(one.name) >= 0; };
    if (!isNew && m_choice->count() == int(references.size()) && std::ranges::all_of(references, listed))
        return;
    const QSignalBlocker blocker(m_choice);
    m_choice->clear();
    for (const NamedReference& one : references)
        m_choice->addItem(one.name);
    const auto failed = std::ranges::find_if(references, &NamedReference::failed);
    const int chosen = m_choice->findText(m_chosen);
    m_choice->setCurrentIndex(chosen >= 0 ? chosen : failed != references.end() ? int(failed - references.begin()) : 0);
}

void DiffView::present(bool isNew)
{
    m_search.cancel();
    if (isNew || !isVisible())
        m_map->setScene({});
    if (isNew) {
        m_map->fit();
        m_shading = {};
        m_summary->setMessage(tr("Comparing…"));
        m_jumpWhenCompared = true;
    }
    const ArrayPointer output = buffer().output;
    listReferences(isNew);
    const Reference against = reference();
    m_table->setContents(
        {{{reference().heading, against.array}, {tr("Output"), output, false, against}}, against.columns, true},
        !isNew);
    arrange();
    reduce(0, [this, data = buffer(), against](const Effort& effort) {
        const Array& array = *data.output;
        const Comparison comparison = compareArrays(array, *against.array, against.tolerance, against.columns);
        const QStringList channels = comparison.first.empty() ? QStringList() : channelsThatDiffer(array, against);
        return [this, comparison, channels, count = array.count(), shading = backdropOf(data, against, effort)] {
            m_shading = shading;
            showComparison(comparison, channels, count);
        };
    });
}

void DiffView::showComparison(const Comparison& comparison, const QStringList& channels, std::uint64_t count)
{
    const bool differs = comparison.mismatchedElements > 0;
    const QString all = QString::fromStdString(formatCount(count, "element"));
    QString summary = differs ? tr("%1 of %2 %3")
                                    .arg(QString::fromStdString(formatCount(comparison.mismatchedElements)), all,
                                         comparison.mismatchedElements == 1 ? tr("differs") : tr("differ"))
                              : tr("No mismatch in %1").arg(all);
    if (!channels.isEmpty())
        summary += tr(" in %1").arg(channels.join(", "));
    if (comparison.largestError > 0)
        summary += tr(", by up to %1").arg(comparison.largestError, 0, 'g', 4);
    const Colour tint = !differs ? Colour::Success : reference().failed ? Colour::Error : Colour::Text;
    m_summary->setMessage(summary, buffer().stale ? Colour::Muted : tint);
    m_first->setEnabled(differs);
    m_next->setEnabled(differs);
    arrange();
    if (std::exchange(m_jumpWhenCompared, false) && differs && comparison.first[0].index < buffer().output->count())
        m_table->goTo(comparison.first[0].index, comparison.first[0].column);
    showMap(m_table->currentElement().value_or(0));
}

/// Shows the slice that holds `element`.
void DiffView::showMap(std::uint64_t element)
{
    if (m_map->isHidden() || m_shading.channels.empty())
        return;
    const Raster raster = rasterOf(*buffer().output);
    m_map->setScene({.array = buffer().output,
                     .raster = raster,
                     .slice = element / raster.elementAt(1, 0, 0),
                     .shading = m_shading,
                     .title = m_next->isEnabled() ? tr("Mismatches") : tr("No mismatch"),
                     .mismatchesOf = reference()});
}

void DiffView::jumpFrom(std::uint64_t element)
{
    m_search.start([this, element, output = buffer().output, against = Reference(reference())](const std::stop_token&) {
        return [this, found = nextMismatch(*output, against, element)] {
            emit said(found ? QString() : tr("There is no further mismatch."));
            if (!found)
                return;
            m_table->goTo(found->index, found->column);
            showMap(found->index);
            if (m_tableHolder->isHidden())
                describe(found->index - found->index % m_map->scene().raster.elementsPerPixel);
        };
    });
}

} // namespace clyde
