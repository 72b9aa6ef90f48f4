#include "gui/views/image_view.h"

#include "data/natural_look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include <algorithm>
#include <climits>
#include <cmath>

namespace clyde {
namespace {

/// Entries of the channel list that are not one channel.
constexpr int threeChannels = -1;
constexpr int packedBytes = -2;

struct TypedLimits {
    std::optional<double> low;
    std::optional<double> high;
};

std::optional<double> limitIn(const QLineEdit& field)
{
    const auto number = Number::parse(field.text().trimmed().toStdString());
    return number && std::isfinite(number->toDouble()) ? std::optional(number->toDouble()) : std::nullopt;
}

/// Gives all scenes one range, so that their colours can be compared.
std::vector<ImageCanvas::Scene> withRange(std::vector<ImageCanvas::Scene> scenes, std::optional<ColumnRange> columns,
                                          const TypedLimits& typed, const Effort& effort)
{
    Tally all;
    for (ImageCanvas::Scene& scene : scenes) {
        const Tally tally = tallyArray(*scene.array, columns, effort);
        scene.hasNan = tally.nans > 0;
        scene.hasInfinity = tally.notFinite() > tally.nans;
        all.add(tally);
    }
    const auto [low, high] = naturalRange(scenes[0].shading, all);
    for (ImageCanvas::Scene& scene : scenes) {
        scene.shading.low = typed.low.value_or(low);
        scene.shading.high = typed.high.value_or(high);
    }
    return scenes;
}

int clampedToInt(std::uint64_t value)
{
    return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX));
}

} // namespace

ImageView::ImageView()
{
    addSideChoice(Sides::Output);
    m_channel = addChoice(tr("Channels"));
    m_map = addChoice(tr("Colour map"), {tr("Viridis"), tr("Grey"), tr("Heat"), tr("Blue–red")});
    connect(m_map, &QComboBox::activated, this, [this] { m_mapChosen = true; });
    m_low = addLimit(tr("Value at the low end; empty for automatic"));
    controls().addWidget(new QLabel(tr("to")));
    m_high = addLimit(tr("Value at the high end; empty for automatic"));
    m_slice = addNumber(tr("Slice"));
    m_width = addNumber(tr("Width"));
    controls().addStretch();
    addButton("zoom-out", tr("Zoom out (-)"), [this] { m_canvases[0]->zoom(0.5); });
    addButton("zoom-in", tr("Zoom in (+)"), [this] { m_canvases[0]->zoom(2); });
    addButton("fit", tr("Show everything (0)"), [this] { m_canvases[0]->fit(); });
    addCanvas(0);
    addCanvas(1);
    setFocusProxy(m_canvases[0]);
}

QSpinBox* ImageView::addNumber(const QString& name)
{
    auto* number = new QSpinBox;
    number->setAccessibleName(name);
    number->setPrefix(name + ' ');
    number->setKeyboardTracking(false);
    number->setMinimumWidth(84);
    number->setMaximumWidth(124);
    controls().addWidget(number);
    number->hide(); // or it would widen the dock before the buffer is known
    connect(number, &QSpinBox::valueChanged, this, [this, number] {
        m_widthChosen = m_widthChosen || number == m_width;
        present(false);
    });
    return number;
}

QLineEdit* ImageView::addLimit(const QString& name)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setToolTip(name);
    field->setMinimumWidth(40);
    field->setMaximumWidth(72);
    controls().addWidget(field);
    connect(field, &QLineEdit::textEdited, this, [this] { present(false); });
    connect(field, &QLineEdit::editingFinished, this, [this, field] {
        if (!field->text().isEmpty() && !limitIn(*field))
            emit said(tr("'%1' is not a number, so the range is automatic").arg(field->text()), true);
    });
    return field;
}

void ImageView::addCanvas(std::size_t index)
{
    ImageCanvas* canvas = m_canvases[index] = new ImageCanvas;
    body().addWidget(canvas, 1);
    if (index > 0)
        canvas->hide();
    connect(canvas, &ImageCanvas::moved, this,
            [this, canvas, index] { m_canvases[1 - index]->setCamera(canvas->camera()); });
    offerOrigins(*canvas);
    connect(canvas, &ImageCanvas::activated, this, &BufferView::elementActivated);
    connect(canvas, &ImageCanvas::hovered, this,
            [this, canvas](std::optional<std::uint64_t> element) { describePixel(*canvas, element); });
}

void ImageView::describePixel(const ImageCanvas& canvas, std::optional<std::uint64_t> element)
{
    const ImageCanvas::Scene& scene = canvas.scene();
    if (!element) {
        emit said({});
        return;
    }
    QString text =
        describeElement(buffer().name, *scene.array, *element, scene.array->type.isStruct() ? columns() : std::nullopt);
    const Column column = columnsOf(scene.array->type)[0];
    for (std::uint64_t i = 1; i < scene.raster.elementsPerPixel; ++i)
        text += ", " + QString::fromStdString(formatScalar(column.scalar, scene.array->valueAt(*element + i, column)));
    emit said(text);
}

void ImageView::listChannels(const Raster& raster)
{
    const ElementType& type = buffer().input->type;
    const QSignalBlocker blocker(m_channel);
    m_channel->clear();
    if (hasColourChannels(type, raster))
        m_channel->addItem(tr("RGB"), threeChannels);
    for (std::size_t i = 0; i < std::min<std::size_t>(raster.channels.size(), 512); ++i)
        m_channel->addItem(
            raster.channels[i].name.empty() ? tr("Value") : QString::fromStdString(raster.channels[i].name), int(i));
    if (raster.channels.size() == 1 && raster.channels[0].scalar == Scalar::UInt)
        m_channel->addItem(tr("Packed RGB"), packedBytes);
    m_channel->setVisible(m_channel->count() > 1);
    m_channelsAlongAxis = raster.elementsPerPixel;
    if (!m_mapChosen) {
        const QSignalBlocker mapBlocker(m_map);
        m_map->setCurrentIndex(int(naturalColourMap(raster)));
    }
}

void ImageView::updateControls(const Raster& raster)
{
    const QSignalBlocker sliceBlocker(m_slice);
    const QSignalBlocker widthBlocker(m_width);
    m_slice->setMaximum(clampedToInt(raster.slices - 1));
    m_slice->setVisible(raster.slices > 1);
    m_width->setRange(1, clampedToInt(buffer().input->count()));
    if (m_width->value() != clampedToInt(raster.width))
        m_width->setValue(clampedToInt(raster.width));
    m_width->setVisible(buffer().input->shape.size() == 1);
    m_map->setVisible(m_channel->currentData().toInt() >= 0);
}

std::vector<Column> ImageView::chosenChannels(const Raster& raster) const
{
    const int chosen = m_channel->currentData().toInt();
    if (chosen == packedBytes)
        return {{"", 0, Scalar::UChar}, {"", 1, Scalar::UChar}, {"", 2, Scalar::UChar}};
    if (chosen == threeChannels)
        return colourChannelsOf(raster, buffer().pixels.value_or(PixelLayout()));
    return {raster.channels[chosen]};
}

std::optional<ColumnRange> ImageView::columns() const
{
    const int chosen = m_channel->currentData().toInt();
    if (m_channelsAlongAxis > 1 || chosen == packedBytes || (chosen == 0 && m_channel->count() == 1))
        return std::nullopt;
    return chosen == threeChannels ? colourColumnsOf(buffer().pixels.value_or(PixelLayout()))
                                   : ColumnRange{static_cast<std::size_t>(chosen), 1};
}

std::uint64_t ImageView::elementShownOf(std::uint64_t first) const
{
    return first + (m_channelsAlongAxis > 1 ? std::max(0, m_channel->currentData().toInt()) : 0);
}

bool ImageView::isBusy() const
{
    return BufferView::isBusy() || std::ranges::any_of(m_canvases, &ImageCanvas::isBusy);
}

void ImageView::present(bool isNew)
{
    if (isNew) {
        m_widthChosen = false;
        m_low->clear();
        m_high->clear();
    }
    for (ImageCanvas* canvas : m_canvases) {
        if (isNew || !isVisible())
            canvas->setScene({});
        if (isNew)
            canvas->setCamera({});
    }
    const Raster raster = rasterOf(*buffer().input, m_widthChosen ? m_width->value() : 0);
    if (isNew || raster.elementsPerPixel != m_channelsAlongAxis)
        listChannels(raster);
    updateControls(raster);

    const Shading shading{.channels = chosenChannels(raster), .map = ColourMap(m_map->currentIndex())};
    const std::vector<Side> shown = sides();
    std::vector<ImageCanvas::Scene> scenes;
    scenes.reserve(shown.size());
    for (const Side& side : shown)
        scenes.push_back(
            {side.array, raster, std::uint64_t(m_slice->value()), shading, shown.size() > 1 ? side.name : QString()});
    const TypedLimits typed{limitIn(*m_low), limitIn(*m_high)};
    reduce(buffer().input->count(), [this, scenes, typed, columns = columns()](const Effort& effort) {
        return [this, ranged = withRange(scenes, columns, typed, effort)] { showScenes(ranged); };
    });
}

void ImageView::showScenes(const std::vector<ImageCanvas::Scene>& scenes)
{
    m_low->setPlaceholderText(QString::number(scenes[0].shading.low, 'g', 4));
    m_high->setPlaceholderText(QString::number(scenes[0].shading.high, 'g', 4));
    m_canvases[1]->setVisible(scenes.size() > 1);
    for (std::size_t i = 0; i < m_canvases.size(); ++i)
        m_canvases[i]->setScene(i < scenes.size() ? scenes[i] : ImageCanvas::Scene());
}

} // namespace clyde
