#include "gui/views/diff_view.h"

#include "base/units.h"
#include "data/tally.h"
#include "gui/views/buffer_table.h"
#include "gui/views/image_canvas.h"
#include "gui/views/status_label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

#include <algorithm>

namespace clyde {
namespace {

/// The output in middling greys, on which marks stand out.
Shading backdropOf(const Array& array, const Reference& reference, const Effort& effort)
{
    const std::size_t column = reference.columns.value_or(ColumnRange()).first;
    const Tally tally = tallyArray(array, ColumnRange{column, 1}, effort);
    const double low = tally.hasFinite() ? static_cast<double>(tally.min) : 0;
    const double span = tally.min < tally.max ? static_cast<double>(tally.max - tally.min) : 1;
    return {{columnsOf(array.type)[column]}, low - span, low + 1.5 * span, ColourMap::Grey};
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
    m_next->setToolTip(tr("Go to the next mismatch (N)"));

    m_table = new BufferTable(body());
    m_table->setObjectName("diffTable");
    m_table->setAccessibleName(tr("Differences"));
    m_table->addCommand("down", tr("&Next Mismatch"), {Qt::Key_N}, [this] { m_next->click(); });
    connect(m_table, &BufferTable::said, this, [this](const QString& message) { emit said(message); });
    body().setStretchFactor(m_table, 3);
    body().addWidget(m_map, 1);
    connect(m_map, &ImageCanvas::activated, this, [this](std::uint64_t element) { m_table->goTo(element); });
    connect(m_map, &ImageCanvas::hovered, this, [this](std::optional<std::uint64_t> element) {
        emit said(element ? describeElement(buffer().name, *m_map->scene().array, *element) : QString());
    });
    offerOrigins(*m_table);
    offerOrigins(*m_map);
    setFocusProxy(m_table);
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
    m_map->setVisible(output->shape.size() > 1);
    reduce(0, [this, output, against](const Effort& effort) {
        const Comparison comparison = compareArrays(*output, *against.array, against.tolerance, against.columns);
        return [this, output, comparison, shading = backdropOf(*output, against, effort)] {
            m_shading = shading;
            showComparison(comparison, output->count());
        };
    });
}

void DiffView::showComparison(const Comparison& comparison, std::uint64_t count)
{
    const bool differs = comparison.mismatchedElements > 0;
    const QString all = QString::fromStdString(formatCount(count, "element"));
    QString summary = differs ? tr("%1 of %2 %3")
                                    .arg(QString::fromStdString(formatCount(comparison.mismatchedElements)), all,
                                         comparison.mismatchedElements == 1 ? tr("differs") : tr("differ"))
                              : tr("No mismatch in %1").arg(all);
    if (comparison.largestError > 0)
        summary += tr(", by up to %1").arg(comparison.largestError, 0, 'g', 4);
    const Colour tint = !differs ? Colour::Success : reference().failed ? Colour::Error : Colour::Text;
    m_summary->setMessage(summary, buffer().stale ? Colour::Muted : tint);
    m_first->setEnabled(differs);
    m_next->setEnabled(differs);
    if (std::exchange(m_jumpWhenCompared, false) && differs && comparison.first[0].index < buffer().output->count())
        m_table->goTo(comparison.first[0].index, comparison.first[0].column);
    showMap(m_table->currentElement().value_or(0));
}

/// Shows the slice that holds `element`.
void DiffView::showMap(std::uint64_t element)
{
    if (buffer().output->shape.size() < 2 || m_shading.channels.empty())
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
        };
    });
}

} // namespace clyde
