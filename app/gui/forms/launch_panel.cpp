#include "gui/forms/launch_panel.h"

#include "gui/forms/controls.h"
#include "gui/forms/pages.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace clyde {
namespace {

const std::string noVariant = "(no variant)";

QString titleWithCount(const QString& title, std::size_t count, std::size_t least)
{
    return count < least ? title : QStringLiteral("%1 (%2)").arg(title).arg(count);
}

QWidget* makeOfferBar(ExperimentForm& form)
{
    QLabel* remark = makeNote({}, Colour::Text);
    remark->setObjectName("formOffer");
    QToolButton* button = makeTextButton("fix", {}, [&form] {
        if (const ExperimentForm::Offer* offer = form.offer())
            form.edit(offer->change);
    });
    auto* bar = new QWidget;
    QVBoxLayout* column = makeColumn(bar);
    column->setContentsMargins(10, 6, 8, 6);
    column->addWidget(remark);
    column->addWidget(button, 0, Qt::AlignLeft);
    setBackgroundColour(bar, Colour::NoteBackground);
    follow(form, bar, [&form, bar, remark, button] {
        const ExperimentForm::Offer* offer = form.offer();
        bar->setHidden(offer == nullptr);
        if (offer) {
            remark->setText(offer->remark);
            button->setText(offer->button);
            button->setAccessibleName(offer->button);
        }
    });
    return bar;
}

} // namespace

LaunchPanel::LaunchPanel(ExperimentContext& context, QWidget* parent)
    : QWidget(parent), m_form(new ExperimentForm(context, this)), m_tabs(new QTabBar), m_pages(new QStackedWidget),
      m_problem(makeNote({}, Colour::Text)), m_roomForProblem(new QWidget), m_body(new QWidget),
      m_empty(new EmptyState("settings", tr("No kernel to launch yet"),
                             tr("Open or write a kernel. Once it builds, its sizes and arguments appear here.")))
{
    setAccessibleName(tr("Launch"));
    for (int page = 0; page < PageCount; ++page) {
        auto* area = new QScrollArea;
        area->setFrameShape(QFrame::NoFrame);
        area->setWidgetResizable(true);
        area->setFocusPolicy(Qt::NoFocus);
        m_pages->addWidget(area);
    }
    m_problem->setObjectName("formProblem");
    m_problem->setMargin(6);
    m_problem->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setBackgroundColour(m_problem, Colour::ErrorBackground);

    QVBoxLayout* body = makeColumn(m_body);
    body->setSpacing(0);
    body->addWidget(makeHeader());
    body->addWidget(m_pages, 1);
    body->addWidget(makeOfferBar(*m_form));
    body->addWidget(m_roomForProblem);
    m_problem->setParent(this);
    makeColumn(this)->addWidget(m_body);
    layout()->addWidget(m_empty);

    connect(m_tabs, &QTabBar::currentChanged, this, &LaunchPanel::showPage);
    m_problem->raise();
    connect(qApp, &QApplication::focusChanged, this, &LaunchPanel::placeProblem, Qt::QueuedConnection);
    follow(*m_form, this, [this] { refresh(); });
}

void LaunchPanel::openPage(Page page)
{
    m_tabs->setCurrentIndex(page);
}

QWidget* LaunchPanel::makeHeader()
{
    m_tabs->setAccessibleName(tr("Forms"));
    m_tabs->setExpanding(false);
    m_tabs->setDrawBase(false);
    for (const QString& title : {tr("Kernel"), tr("Steps"), tr("Checks"), tr("Build"), tr("Compare")})
        m_tabs->addTab(title);
    const auto variants = [](const ExperimentDocument& document) {
        std::vector<std::string> names = document.keysOf({"variants"});
        names.insert(names.begin(), noVariant);
        return names;
    };
    ExperimentContext& context = m_form->context();
    m_variant = makeChoice(
        *m_form, tr("Variant"), variants,
        {[&context](const ExperimentDocument&) { return context.variant().empty() ? noVariant : context.variant(); },
         [&context](ExperimentDocument&, const std::string& name) {
             context.setVariant(name == noVariant ? "" : name);
             return Result<>();
         }});
    m_variant->setToolTip(tr("The variant to run"));
    m_variant->setMinimumContentsLength(8);
    QWidget* header = makeRow({{m_tabs, 1}, m_variant});
    header->layout()->setContentsMargins(0, 0, 8, 0);
    return header;
}

void LaunchPanel::showPage(int page)
{
    auto* area = static_cast<QScrollArea*>(m_pages->widget(page));
    if (!area->widget()) {
        QWidget* contents = page == Launch   ? makeLaunchPage(*m_form)
                            : page == Steps  ? makeStepsPage(*m_form, [this] { m_tabs->setCurrentIndex(Launch); })
                            : page == Checks ? makeChecksPage(*m_form)
                            : page == Build  ? makeBuildPage(*m_form)
                                             : makeComparePage(*m_form, [this] { emit benchAsked(); });
        contents->layout()->setContentsMargins(10, 8, 8, 8);
        alignCaptions(contents);
        area->setWidget(contents);
        chainFocusAfter(m_variant, contents);
    }
    m_pages->setCurrentIndex(page);
    // The launch form has nothing to show for a group, so it takes the group's first kernel.
    if (const ExperimentDocument& document = m_form->document();
        page == Launch && document.find(m_form->step() / "steps")) {
        const std::vector<TomlPath> members = document.kernelStepsIn(m_form->step() / "steps");
        if (!members.empty() && members.front() != m_form->step() && !m_form->step().empty())
            m_form->showStep(members.front());
    }
}

void LaunchPanel::refresh()
{
    const ExperimentDocument& document = m_form->document();
    const bool hasExperiment =
        !m_form->context().experimentPath().empty() && (!document.text().empty() || m_form->problem());
    m_body->setHidden(!hasExperiment);
    m_empty->setHidden(hasExperiment);
    if (hasExperiment)
        showPage(m_tabs->currentIndex());
    m_pages->setEnabled(m_form->isReadable());
    m_tabs->setTabText(Steps, titleWithCount(tr("Steps"), document.kernelStepsIn(document.steps()).size(), 2));
    labelChecks();
    m_variant->setHidden(m_variant->count() < 2 && document.keysOf({"variants"}).empty());

    const Diagnostic* problem = m_form->problem();
    m_problem->setHidden(problem == nullptr);
    m_problem->setText(problem ? QString::fromStdString("⚠ " + problem->message) : QString());
    m_problem->setToolTip(problem ? plainTip(QString::fromStdString(problem->help)) : QString());
    placeProblem();
}

void LaunchPanel::labelChecks()
{
    const ReportPointer run = m_form->context().isStale() ? nullptr : m_form->context().lastRun();
    const bool areKnown = run && !run->run->checks.empty();
    const bool pass = areKnown && std::ranges::all_of(run->run->checks, &CheckResult::passed);
    m_tabs->setTabText(Checks, areKnown ? tr("Checks %1").arg(pass ? "✓" : "✗")
                                        : titleWithCount(tr("Checks"), m_form->document().lengthOf({"checks"}), 1));
    m_tabs->setTabTextColor(Checks, areKnown ? colour(pass ? Colour::Success : Colour::Error) : QColor());
}

/// While a field is in use nothing moves: the bar lies over the page, at the end that the field is not at.
void LaunchPanel::placeProblem()
{
    const auto* field = qobject_cast<TextField*>(QApplication::focusWidget());
    const bool isTyping = field && isAncestorOf(field);
    const int needed = m_problem->isHidden() ? 0 : m_problem->heightForWidth(width());
    if (!isTyping)
        m_roomForProblem->setFixedHeight(needed);
    const bool wouldCover = isTyping && field->mapTo(this, field->rect().bottomLeft()).y() >= height() - needed;
    m_problem->setGeometry(0, wouldCover ? m_pages->mapTo(this, QPoint()).y() : height() - needed, width(), needed);
}

bool LaunchPanel::event(QEvent* event)
{
    if (event->type() == QEvent::Resize)
        placeProblem();
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QWidget::event(event);
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!key->matches(QKeySequence::Undo) && !key->matches(QKeySequence::Redo))
        return QWidget::event(event);
    if (event->type() == QEvent::KeyPress)
        key->matches(QKeySequence::Undo) ? m_form->context().undo() : m_form->context().redo();
    event->accept();
    return true;
}

} // namespace clyde
