#include "gui/course/lesson_diagram.h"

#include "base/units.h"
#include "gui/course/playback_view.h"
#include "gui/course/tutor.h"
#include "gui/debugger/cell_grid.h"
#include "gui/debugger/wording.h"
#include "gui/forms/controls.h"
#include "gui/models/experiment_context.h"
#include "gui/theme/flat_shapes.h"
#include "gui/theme/theme.h"

#include <QEvent>
#include <QPainter>

namespace clyde {
namespace {

constexpr std::uint64_t longestDrawnRow = 32;
constexpr std::chrono::milliseconds sceneTime{900};

/// A row for each group of a one-dimensional launch, or several if it is long.
CellGrid::Grid drawnGridOf(const TracedLaunch& launch)
{
    const std::uint64_t count = launch.global[0] * launch.global[1];
    const std::uint64_t group = launch.local[0];
    if (launch.global[1] > 1)
        return {count, launch.global[0], group, launch.local[1]};
    if (group > longestDrawnRow && group % longestDrawnRow == 0)
        return {count, longestDrawnRow, longestDrawnRow, group / longestDrawnRow};
    return {count, group >= 8 ? group : std::min(count, 16 / group * group), group, 1};
}

Id3 itemOfCell(const TracedLaunch& launch, std::uint64_t index)
{
    Id3 id = idAt(launch.global, index);
    std::ranges::transform(id, launch.offset, id.begin(), std::plus());
    return id;
}

/// The largest of the launch's buffers that has an axis for each of its dimensions; or null.
const BufferPlan* coveredBuffer(const Plan& plan, const TracedLaunch& launch)
{
    const BufferPlan* largest = nullptr;
    for (const Argument& argument : plan.steps[launch.step].arguments)
        if (const auto* bound = std::get_if<BufferArgument>(&argument))
            if (const BufferPlan& buffer = plan.buffers[bound->buffer];
                buffer.contents.shape.size() == launch.dimensions &&
                (!largest || buffer.contents.count() > largest->contents.count()))
                largest = &buffer;
    return largest;
}

bool liesBeyond(const Shape& shape, const Id3& item)
{
    return !std::equal(shape.rbegin(), shape.rend(), item.begin(), std::greater());
}

QColor inkOfGroup(const Id3& group)
{
    return seriesColour(std::array{0, 2, 6, 5}[(group[0] + 2 * group[1]) % 4]);
}

} // namespace

LessonDiagram::LessonDiagram(ExperimentContext& context, Tutor& tutor)
    : m_context(context), m_tutor(tutor), m_title(makeNote({}, Colour::Text)),
      m_earlier(makeIconButton("chevron-left", tr("Before the barrier"), [this] { goTo(m_scene - 1); })),
      m_play(makeIconButton("play", tr("Play or pause"), [this] { setPlaying(!m_player.isActive()); })),
      m_later(makeIconButton("chevron-right", tr("After the next barrier"), [this] { goTo(m_scene + 1); })),
      m_grid(new CellGrid(tr("Diagram of the launch"), CellGrid::Style::Map, CellGrid::Picking::OnEnter)),
      m_view(new PlaybackView), m_caption(makeNote())
{
    m_title->setObjectName("diagramTitle");
    m_caption->setObjectName("diagramCaption");
    m_caption->setMinimumHeight(2 * m_caption->fontMetrics().lineSpacing());
    m_caption->setAlignment(Qt::AlignTop);
    m_grid->installEventFilter(this);
    m_view->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(2);
    layout->addWidget(makeRow({{m_title, 1}, m_earlier, m_play, m_later}));
    layout->addWidget(m_grid);
    layout->addWidget(m_view);
    layout->addWidget(m_caption);

    connect(&context, &ExperimentContext::preparedChanged, this, &LessonDiagram::refresh);
    connect(&tutor, &Tutor::playbackChanged, this, &LessonDiagram::refresh);
    connect(&m_player, &QTimer::timeout, this, [this] { goTo(m_scene + 1); });
    connect(m_view, &PlaybackView::described, m_caption, &QLabel::setText);
    connect(m_view, &PlaybackView::picked, &tutor, &Tutor::traceItem);
    connect(m_grid, &CellGrid::picked, this, [this](std::uint64_t index) {
        if (const auto launch = launchToDraw(*m_context.prepared()->plan))
            m_tutor.traceItem(launch->number, itemOfCell(*launch, index));
    });
    refresh();
}

void LessonDiagram::refresh()
{
    const std::size_t scenes = m_tutor.playback() ? m_tutor.playback()->scenes.size() : 0;
    m_scene = m_scene < scenes ? m_scene : 0;
    for (QToolButton* button : {m_earlier, m_play, m_later})
        button->setVisible(scenes > 1);
    m_earlier->setEnabled(m_scene > 0);
    m_later->setEnabled(m_scene + 1 < scenes);
    if (!m_later->isEnabled())
        setPlaying(false);
    scenes > 0 ? showScene() : showLaunch();
}

void LessonDiagram::goTo(std::size_t scene)
{
    m_scene = scene;
    refresh();
}

void LessonDiagram::setPlaying(bool isPlaying)
{
    if (isPlaying && !m_later->isEnabled())
        goTo(0);
    isPlaying ? m_player.start(sceneTime) : m_player.stop();
    m_play->setIcon(icon(isPlaying ? "pause" : "play"));
}

void LessonDiagram::showScene()
{
    const Playback& playback = *m_tutor.playback();
    const Playback::Scene& scene = playback.scenes[m_scene];
    QString title = tr("Group %1").arg(toQt(playback.launch.describe(scene.group)));
    if (std::ranges::any_of(playback.scenes, [](const Playback::Scene& any) { return any.barriersPassed > 0; }))
        title +=
            scene.barriersPassed == 0 ? tr(", before barrier 1") : tr(", after barrier %1").arg(scene.barriersPassed);
    m_title->setText(title);
    m_view->present(m_tutor.playback(), m_scene);
    m_grid->hide();
    m_view->show();
    m_caption->show();
}

void LessonDiagram::showLaunch()
{
    const ReportPointer prepared = m_context.prepared();
    const Result<TracedLaunch> found = prepared && prepared->plan ? launchToDraw(*prepared->plan) : fail("no plan");
    m_view->hide();
    m_caption->hide();
    m_grid->setVisible(found.has_value());
    if (!found)
        return m_title->setText(tr("A diagram of the launch appears here once the kernel builds."));

    const TracedLaunch& launch = *found;
    const auto sizesOf = [&launch](const Id3& sizes) {
        return toQt(formatSizes(std::span(sizes).first(launch.dimensions)));
    };
    m_title->setText(tr("%1 work-items, in %2 of %3")
                         .arg(sizesOf(launch.global), toQt(formatCount(volumeOf(launch.groupCounts()), "group")),
                              sizesOf(launch.local)));
    const BufferPlan* covered = coveredBuffer(*prepared->plan, launch);
    const Shape shape = covered ? covered->contents.shape : Shape();
    const CellGrid::Grid grid = drawnGridOf(launch);
    const auto itemAt = [launch](std::uint64_t index) { return itemOfCell(launch, index); };
    const auto isSpare = [=](std::uint64_t index) { return liesBeyond(shape, itemAt(index)); };
    m_grid->setContents(
        {.grid = grid,
         .fill =
             [=](std::uint64_t index) {
                 const QColor ink = isSpare(index) ? colour(Colour::Error) : inkOfGroup(launch.groupOf(itemAt(index)));
                 return blend(ink, colour(Colour::Base), 0.4F);
             },
         .text =
             [=](std::uint64_t index) { return launch.dimensions > 1 ? QString() : QString::number(itemAt(index)[0]); },
         .describe =
             [=](std::uint64_t index) {
                 Id3 local = idAt(launch.global, index);
                 std::ranges::transform(local, launch.local, local.begin(), std::modulus());
                 return toQt(fmt::format("global id {}, group {}, local id {}", launch.describe(itemAt(index)),
                                         launch.describe(launch.groupOf(itemAt(index))), launch.describe(local)));
             },
         .caption = isSpare(grid.count - 1) ? tr("Red, marked ones lie past the end of '%1'").arg(toQt(covered->name))
                                            : tr("Point at a work-item; click to trace it"),
         .isMarked = isSpare});
    fitGrid();
}

void LessonDiagram::fitGrid()
{
    const CellGrid::Grid& grid = m_grid->contents().grid;
    const double unit = fontMetrics().height();
    const double side = std::min((m_grid->width() - 12) / double(grid.columns), 2.2 * unit);
    m_grid->setFixedHeight(qRound(std::min(side * double(grid.rows()), 10 * unit) + unit + 14));
}

void LessonDiagram::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    flat::drawBox(&painter, rect(), colour(Colour::Base), colour(Colour::Border), 8);
}

/// The wheel scrolls the lesson, instead of zooming the picture.
bool LessonDiagram::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        fitGrid();
    if (event->type() != QEvent::Wheel)
        return false;
    event->ignore();
    return true;
}

} // namespace clyde
