#include "gui/course/lesson_pane.h"

#include "gui/course/course.h"
#include "gui/course/goal_list.h"
#include "gui/course/lesson_diagram.h"
#include "gui/course/markdown_view.h"
#include "gui/course/tutor.h"
#include "gui/forms/controls.h"
#include "gui/models/experiment_context.h"
#include "gui/theme/accent_button.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/flat_shapes.h"
#include "gui/theme/theme.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/pages.h"

#include <QPainter>
#include <QProgressBar>
#include <QScrollBar>
#include <QStackedLayout>

namespace clyde {
namespace {

/// Markdown on a tinted ground.
class LessonCard : public QWidget {
public:
    LessonCard(const std::string& markdown, const std::string& folder, Colour ground) : m_ground(ground)
    {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 7);
        layout->addWidget(new MarkdownView(markdown, folder));
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        flat::drawBox(&painter, rect(), colour(m_ground), Qt::transparent, 8);
    }

private:
    Colour m_ground;
};

/// Where the last section starts, which by custom sets the task; or the end.
std::size_t startOfTask(const std::string& markdown)
{
    const std::size_t heading = markdown.rfind("\n## ");
    const bool isInCode =
        heading != std::string::npos && QByteArrayView(markdown).first(qsizetype(heading)).count("```") % 2 == 1;
    return isInCode ? markdown.size() : std::min(heading, markdown.size());
}

bool failsOnValuesThatRanRight(const Verdict& verdict, const ReportPointer& run)
{
    const auto hasWrongValues = [](const Goal& goal) {
        return goal.kind == Goal::Kind::Values && goal.state == Goal::State::Fails;
    };
    return run && run->status == Status::Ok && !run->run->checks.empty() &&
           std::ranges::any_of(verdict.goals, hasWrongValues);
}

} // namespace

LessonPane::LessonPane(ExperimentContext& context, Course& course, Tutor& tutor, const LessonCommands& commands)
    : m_context(context), m_course(course), m_tutor(tutor), m_commands(commands)
{
    setAccessibleName(tr("Lesson"));
}

void LessonPane::showEvent(QShowEvent*)
{
    if (m_pages)
        return;
    auto* empty =
        new EmptyState("lesson", tr("No lesson is open"), tr("The course needs no GPU, and starts from nothing."));
    empty->addButton(m_commands.resume);

    m_reading = new QScrollArea;
    m_reading->setAccessibleName(tr("Lesson text"));
    m_reading->setFrameShape(QFrame::NoFrame);
    m_reading->setWidgetResizable(true);
    m_reading->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setBackgroundColour(m_reading, Colour::Base);
    QScrollBar* bar = m_reading->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_followsEnd = bar->sliderPosition() == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int end) {
        if (m_followsEnd)
            bar->setValue(end);
    });
    auto* page = new QWidget;
    stackParts(page, {{makeHeader()}, {m_reading, 1}, {m_footer = makeFooter()}});
    m_pages = new QStackedLayout(this);
    m_pages->addWidget(empty);
    m_pages->addWidget(page);

    connect(&m_course, &Course::lessonChanged, this, &LessonPane::showLesson);
    connect(&m_course, &Course::progressChanged, this, &LessonPane::showProgress);
    connect(&m_tutor, &Tutor::verdictChanged, this, &LessonPane::showVerdict);
    showLesson();
}

QWidget* LessonPane::makeHeader()
{
    m_choice = new QComboBox;
    m_choice->setObjectName("lessonChoice");
    m_choice->setAccessibleName(tr("Lesson"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choice->setMaxVisibleItems(20);
    scrollPast(m_choice);
    connect(m_choice, &QComboBox::activated, this,
            [this](int index) { m_course.openNeighbour(index - static_cast<int>(m_course.position())); });
    m_progress = new QProgressBar;
    m_progress->setObjectName("courseProgress");
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(3);

    QWidget* row = makeRow({makeCommandButton(m_commands.previous),
                            {m_choice, 1},
                            makeCommandButton(m_commands.next),
                            makeCommandButton(m_commands.reset)});
    row->layout()->setContentsMargins(6, 2, 6, 6);
    auto* header = new QWidget;
    stackParts(header, {{row}, {m_progress}});
    return header;
}

QWidget* LessonPane::makeFooter()
{
    m_summary = makeNote({}, Colour::Text);
    m_summary->setObjectName("goalSummary");
    QFont bold;
    bold.setBold(true);
    m_summary->setFont(bold);
    m_disagreement = makeNote({}, Colour::Muted);
    m_disagreement->setObjectName("goalDisagreement");
    m_hint = new QPushButton(icon("hint"), {});
    m_hint->setToolTip(m_commands.hint->toolTip());
    m_run = new AccentButton("run", tr("Run (F5)"));
    m_next = new AccentButton("right", tr("Next Lesson"));
    m_next->setObjectName("goOn");
    m_next->setToolTip(m_commands.next->toolTip());
    connect(m_hint, &QPushButton::clicked, m_commands.hint, &QAction::trigger);
    connect(m_run, &QPushButton::clicked, this, [this] { m_context.run(); });
    connect(m_next, &QPushButton::clicked, m_commands.next, &QAction::trigger);
    // A click leaves the keyboard in the editor.
    for (QPushButton* button : {m_hint, m_run, m_next})
        button->setFocusPolicy(Qt::TabFocus);

    auto* footer = new QWidget;
    auto* layout = new QVBoxLayout(footer);
    layout->setContentsMargins(14, 10, 14, 10);
    layout->setSpacing(7);
    layout->addWidget(m_summary);
    layout->addWidget(m_disagreement);
    auto* goals = new GoalList(m_tutor);
    connect(goals, &GoalList::refreshed, this, [this] { orderTabs(*this); });
    layout->addWidget(goals);
    layout->addWidget(makeRow({m_hint, {nullptr, 1}, m_run, m_next}));
    return footer;
}

void LessonPane::showLesson()
{
    m_pages->setCurrentIndex(m_course.work() ? 1 : 0);
    if (!m_course.work())
        return;
    const Lesson& lesson = m_course.work()->lesson();
    const std::size_t task = startOfTask(lesson.text);
    auto* sheet = new QWidget;
    auto* layout = new QVBoxLayout(sheet);
    layout->setContentsMargins(14, 12, 14, 12);
    layout->setSpacing(10);
    // The task comes first, since a small screen shows only the start of the text.
    if (task < lesson.text.size())
        layout->addWidget(new LessonCard(lesson.text.substr(task), lesson.folder, Colour::NoteBackground));
    layout->addWidget(new MarkdownView(lesson.text.substr(0, task), lesson.folder));
    layout->addWidget(new LessonDiagram(m_context, m_tutor));
    layout->addLayout(m_hints = new QVBoxLayout);
    layout->addStretch();
    m_followsEnd = false;
    m_reading->setWidget(sheet);
    showHints();
    showProgress();
    showVerdict();
    orderTabs(*this);
}

void LessonPane::showProgress()
{
    const std::vector<LessonStanding>& lessons = m_course.lessons();
    m_choice->clear();
    for (const LessonStanding& lesson : lessons) {
        const QString label = QString("%1. ").arg(m_choice->count() + 1) + lesson.title;
        m_choice->addItem(icon(lesson.isDone ? "success" : "pending"), label);
        m_choice->setItemData(m_choice->count() - 1, lesson.isDone ? tr("%1, done").arg(label) : label,
                              Qt::AccessibleTextRole);
    }
    m_choice->setCurrentIndex(static_cast<int>(m_course.position()));
    m_progress->setMaximum(m_choice->count());
    m_progress->setValue(static_cast<int>(std::ranges::count(lessons, true, &LessonStanding::isDone)));
    m_progress->setAccessibleName(tr("%1 of %2 done").arg(m_progress->value()).arg(m_progress->maximum()));
    parentWidget()->setWindowTitle(tr("Lesson (%1)").arg(m_progress->accessibleName()));

    const int before = m_hints->count();
    showHints();
    m_followsEnd = m_followsEnd || m_hints->count() > before;
}

void LessonPane::showHints()
{
    const Lesson& lesson = m_course.work()->lesson();
    const std::size_t shown = std::min(m_course.work()->progress().hintsShown, lesson.hints.size());
    for (std::size_t index = m_hints->count(); index < shown; ++index) {
        auto* card = new LessonCard(fmt::format("**Hint {}**\n\n{}", index + 1, lesson.hints[index]), lesson.folder,
                                    Colour::WarningBackground);
        card->setObjectName("hint");
        m_hints->addWidget(card);
    }
    m_hint->setVisible(!lesson.hints.empty());
    if (m_hint->hasFocus() && shown == lesson.hints.size())
        m_reading->setFocus();
    m_hint->setEnabled(shown < lesson.hints.size());
    m_hint->setText(m_hint->isEnabled() ? tr("Hint %1 of %2").arg(shown + 1).arg(lesson.hints.size())
                                        : tr("No More Hints"));
}

QString LessonPane::describeVerdict() const
{
    if (m_tutor.hasPassed())
        return m_progress->value() == m_progress->maximum() ? tr("Every goal holds, and every lesson is done.")
                                                            : tr("Every goal holds. Lesson done!");
    switch (m_tutor.phase()) {
    case Tutor::Phase::Untried:
        return m_course.lessons()[m_course.position()].isDone ? tr("Goals: you have passed these") : tr("Goals");
    case Tutor::Phase::Judging:
        return tr("Trying the goals…");
    case Tutor::Phase::Stale:
        return tr("Goals: run again to try your changes");
    case Tutor::Phase::Judged:
        break;
    }
    return QString::fromStdString(m_tutor.verdict().summary());
}

void LessonPane::showVerdict()
{
    if (!m_course.work())
        return;
    const bool hasPassed = m_tutor.hasPassed();
    m_summary->setText(describeVerdict());
    setTextColour(m_summary, hasPassed ? Colour::Success : Colour::Text);
    const bool isSimulated = std::ranges::count(m_tutor.verdict().goals, Goal::Kind::Clean, &Goal::kind) > 0;
    m_disagreement->setText(isSimulated ? tr("Your run passed its checks, but these goals were judged on the "
                                             "simulator, which tries other inputs and exposes races.")
                                        : tr("Your run passed its checks, but the goals try other inputs too."));
    m_disagreement->setVisible(m_tutor.phase() == Tutor::Phase::Judged &&
                               failsOnValuesThatRanRight(m_tutor.verdict(), m_context.lastRun()));
    setBackgroundColour(m_footer, hasPassed ? Colour::SuccessBackground : Colour::Window);
    const bool hadKeyboard = m_run->hasFocus() || m_next->hasFocus();
    m_next->setVisible(hasPassed && m_course.hasNeighbour(1));
    m_run->setVisible(m_next->isHidden());
    if (hadKeyboard)
        (m_next->isHidden() ? m_run : m_next)->setFocus();
}

} // namespace clyde
