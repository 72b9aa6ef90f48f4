#include "gui/course/goal_list.h"

#include "gui/course/tutor.h"
#include "gui/forms/controls.h"
#include "gui/theme/theme.h"

#include <QPushButton>

namespace clyde {
namespace {

QString causeOf(const Goal& goal)
{
    if (goal.evidence->item)
        return GoalList::tr("Trace the Work-item");
    if (goal.evidence->mismatch)
        return GoalList::tr("Show the Mismatch");
    return goal.kind == Goal::Kind::Builds ? GoalList::tr("Show the Error") : GoalList::tr("Show the Fault");
}

} // namespace

GoalList::GoalList(Tutor& tutor) : m_tutor(tutor)
{
    setAccessibleName(tr("Goals"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&tutor, &Tutor::verdictChanged, this, &GoalList::explainFirstFailure);
    connect(&Theme::instance(), &Theme::changed, this, &GoalList::refresh);
    explainFirstFailure();
}

QSize GoalList::sizeHint() const
{
    // Were it measured without the scroll bar, one that appeared for a moment could stay.
    const int room = width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    return {0, std::min(widget()->heightForWidth(room), window()->height() * 2 / 5)};
}

void GoalList::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    updateGeometry();
}

void GoalList::explainFirstFailure()
{
    const std::vector<Goal>& goals = m_tutor.verdict().goals;
    m_explained = std::ranges::find(goals, Goal::State::Fails, &Goal::state) - goals.begin();
    refresh();
}

void GoalList::refresh()
{
    auto* rows = new QWidget;
    auto* layout = new QVBoxLayout(rows);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    for (std::size_t index = 0; index < m_tutor.verdict().goals.size(); ++index)
        layout->addWidget(makeGoalRow(index));
    for (const Diagnostic& problem : m_tutor.verdict().problems)
        if (problem.severity == Severity::Error)
            layout->addWidget(makeNote(
                tr("The goals cannot be judged: %1").arg(QString::fromStdString(problem.message)), Colour::Error));
    layout->addStretch();
    const bool hadKeyboard = isAncestorOf(window()->focusWidget());
    if (hadKeyboard)
        setFocus();
    if (QWidget* before = takeWidget())
        before->deleteLater();
    setWidget(rows);
    updateGeometry();
    emit refreshed();
    if (auto* lead = rows->findChild<QPushButton*>(); lead && hadKeyboard)
        lead->setFocus();
}

QWidget* GoalList::makeGoalRow(std::size_t index)
{
    const Goal& goal = m_tutor.verdict().goals[index];
    const bool isExplained = index == m_explained;
    const bool isFresh = m_tutor.phase() == Tutor::Phase::Judged;
    const auto state = static_cast<std::size_t>(goal.state);
    const QString iconName = std::array{"pending", "success", "error"}[state];
    const bool isLit = isFresh && goal.state != Goal::State::Untried;
    auto* mark = new QLabel;
    mark->setPixmap((isLit ? icon(iconName) : icon(iconName, Colour::Disabled))
                        .pixmap(QSize(1, 1) * (fontMetrics().height() + 1), devicePixelRatio()));

    const QString title = QString::fromStdString(goal.title);
    const QString note = QString::fromStdString(goal.note);
    auto* words = new QVBoxLayout;
    words->setSpacing(3);
    words->addWidget(makeNote(title, Colour::Text));
    if (!note.isEmpty() && isExplained)
        words->addWidget(makeNote(note, isFresh ? Colour::Error : Colour::Muted));
    if (isExplained && isFresh && goal.evidence)
        words->addLayout(makeLeads(goal));

    auto* row = new QWidget;
    row->setObjectName("goal");
    row->setAccessibleName(std::array{tr("Not tried: "), tr("Holds: "), tr("Fails: ")}[state] + title);
    row->setAccessibleDescription(note);
    row->setToolTip(note.isEmpty() ? QString() : plainTip(note));
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(mark, 0, Qt::AlignTop);
    layout->addLayout(words, 1);
    if (goal.state == Goal::State::Fails && !isExplained) {
        QToolButton* why = makeIconButton("chevron-down", tr("Why %1 fails").arg(title), [this, index] {
            m_explained = index;
            refresh();
        });
        why->setFixedHeight(fontMetrics().height() + 1);
        why->setToolTip(tr("Why it fails"));
        layout->addWidget(why, 0, Qt::AlignTop);
    }
    return row;
}

QLayout* GoalList::makeLeads(const Goal& goal)
{
    auto* leads = new QHBoxLayout;
    const auto add = [&](const QString& text, void (Tutor::*follow)(const Goal&)) {
        auto* button = new QPushButton(text);
        connect(button, &QPushButton::clicked, &m_tutor, [tutor = &m_tutor, follow, goal] { (tutor->*follow)(goal); });
        leads->addWidget(button);
    };
    add(causeOf(goal), &Tutor::showCause);
    if (goal.evidence->mismatch)
        add(tr("Trace It"), &Tutor::traceMismatch);
    leads->addStretch();
    return leads;
}

} // namespace clyde
