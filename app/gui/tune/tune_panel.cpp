#include "gui/tune/tune_panel.h"

#include "base/units.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/workbench_context.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/tune/tune_options_form.h"
#include "gui/tune/tune_results.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/undo_keys.h"
#include "tune/record_json.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QStackedLayout>
#include <QToolButton>

namespace clyde {
namespace {

QPushButton* buttonFor(QAction* action, const QString& text)
{
    auto* button = new QPushButton(action->icon(), text);
    button->setObjectName(action->objectName() + "Button");
    button->setToolTip(action->toolTip());
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

TunePanel::TunePanel(TuneController& controller, const TuneActions& actions, EditorArea& editors)
    : m_controller(controller), m_actions(actions), m_editors(editors)
{
    WorkbenchContext& context = controller.context();
    addUndoKeys(
        *this, [&context] { context.undo(); }, [&context] { context.redo(); });
}

void TunePanel::showEvent(QShowEvent*)
{
    if (m_pages)
        return;
    QWidget* options = makeTuneOptionsForm(m_controller.settings(), [this] { emit m_controller.changed(); });
    m_summary = makeLabel("tuneSummary", {8, 0, 8, 2});
    m_detail = makeLabel("tuneDetail", {8, 0, 8, 2});
    m_remarks = makeLabel("tuneRemarks", {8, 0, 8, 2});
    setTextColour(m_remarks, Colour::Note);
    stackParts(
        this,
        {{makeButtons(options)}, {options}, {m_summary}, {m_detail}, {m_remarks}, {m_pages = new QStackedLayout, 1}});
    options->hide();
    m_pages->addWidget(m_empty = new EmptyState({}, {}, {}));
    m_pages->addWidget(m_results = new TuneResults);
    m_showLine = m_empty->addButton(tr("Show the Line"));

    connect(m_empty->addButton(tr("Choose Values")), &QPushButton::clicked, this, &TunePanel::valuesAsked);
    connect(m_showLine, &QPushButton::clicked, this,
            [this] { m_editors.showLocation(m_controller.refusal()->location); });
    connect(m_results, &TuneResults::selectionChanged, this, &TunePanel::showState);
    connect(&m_controller, &TuneController::recordChanged, this,
            [this] { m_results->setRecord(m_controller.record()); });
    connect(&m_controller.context(), &WorkbenchContext::activeChanged, this, [this] {
        // The order and the selection belong to the search that was on show.
        m_results->setRecord(nullptr);
        m_results->setRecord(m_controller.record());
        showState();
    });
    connect(&m_controller, &TuneController::changed, this, &TunePanel::showState);
    connect(&m_controller, &TuneController::progressed, this, &TunePanel::showProgress);
    m_results->setRecord(m_controller.record());
    showState();
}

QLayout* TunePanel::makeButtons(QWidget* options)
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 6, 4);
    row->setSpacing(4);
    row->addWidget(m_start = buttonFor(m_actions.start, tr("Tune")));
    row->addWidget(m_stop = new QPushButton(icon("stop"), tr("Stop")));
    row->addWidget(m_resume = buttonFor(m_actions.resume, tr("Resume")));
    row->addWidget(buttonFor(m_actions.applyBest, tr("Apply Best")));
    row->addWidget(m_applySelected = new QPushButton(tr("Apply Selected")));
    row->addWidget(m_progress = new ProgressBar(tr("Progress of tuning")), 1);
    row->addStretch();
    m_progress->setFixedHeight(8);
    m_stop->setObjectName("tuneStopButton");
    m_applySelected->setObjectName("applySelectedButton");
    connect(m_stop, &QPushButton::clicked, &m_controller, &TuneController::stop);
    connect(m_applySelected, &QPushButton::clicked, this, [this] { m_controller.apply(m_results->selected()->index); });

    auto* showOptions = new QAction(icon("settings"), tr("Options"), this);
    showOptions->setCheckable(true);
    connect(showOptions, &QAction::toggled, options, &QWidget::setVisible);
    for (QAction* action : {showOptions, m_actions.exportT4})
        row->addWidget(makeCommandButton(action));
    return row;
}

void TunePanel::showState()
{
    const bool isBusy = m_controller.isBusy();
    const bool hadKeyboard = (isBusy ? m_start : m_stop)->hasFocus();
    m_stop->setVisible(isBusy);
    m_start->setVisible(!isBusy);
    if (hadKeyboard)
        (isBusy ? m_stop : m_start)->setFocus();
    m_resume->setVisible(m_controller.canResume());
    m_progress->setVisible(isBusy);
    m_applySelected->setVisible(m_actions.applyBest->isEnabled() && m_results->selected());

    const std::optional<Diagnostic>& refusal = m_controller.refusal();
    m_pages->setCurrentWidget(m_controller.record() ? static_cast<QWidget*>(m_results) : m_empty);
    m_showLine->setVisible(refusal && refusal->location.line > 0);
    if (refusal) {
        const SourceLocation& at = refusal->location;
        const std::string place = at.line > 0 ? fmt::format("{}:{}: ", fileNameOf(at.file), at.line) : "";
        m_empty->setContent("error", tr("Cannot tune"),
                            QString::fromStdString(place + refusal->message + '\n' + refusal->help).trimmed());
    } else if (isBusy) {
        m_empty->setContent("tune", tr("Tuning…"), tr("Shift+F5 stops it."));
    } else {
        m_empty->setContent("tune", tr("Nothing tuned yet"),
                            tr("Press Tune (Ctrl+U) to find the fastest local size. To search defines and params "
                               "instead, choose their values under Launch > Compare."));
    }
    showSummary();
}

void TunePanel::showSummary()
{
    const TuneRecordPointer& record = m_controller.record();
    m_summary->setVisible(record != nullptr);
    m_detail->setVisible(record != nullptr);
    QStringList remarks;
    for (const Diagnostic& remark : m_controller.remarks())
        remarks << QString::fromStdString(remark.message + ". " + remark.help);
    m_remarks->setText(remarks.mid(0, 2).join('\n'));
    m_remarks->setVisible(record && !remarks.isEmpty());
    if (!record)
        return;
    const bool isBusy = m_controller.isBusy(), isStale = m_controller.isStale();
    const std::optional<Diagnostic>& refusal = m_controller.refusal();
    m_summary->setText(QString::fromStdString(refusal          ? refusal->message + ". " + refusal->help
                                              : record->best() ? record->describeBest()
                                                               : "No configuration has passed yet"));
    setFaded(*m_results, isStale);
    setTextColour(m_summary, refusal ? Colour::Error : isStale ? Colour::Muted : Colour::Text);
    setTextColour(m_detail, isStale ? Colour::Warning : Colour::Muted);
    if (isStale)
        m_detail->setText(tr("Stale: press Ctrl+U to tune again."));
    else if (const std::optional<ConfigIndex> applied = m_controller.applied())
        m_detail->setText(tr("Applied %1. Undo takes it back.").arg(record->space.describe(*applied).c_str()));
    else if (!isBusy)
        m_detail->setText((record->isComplete ? "" : tr("Stopped: ")) + record->describeCounts().c_str());
}

void TunePanel::showProgress(const QString& activity, double fraction)
{
    m_detail->setText(activity);
    m_progress->setFraction(fraction);
}

void TunePanel::exportT4()
{
    const std::string folder = folderOf(m_controller.context().experimentPath());
    const auto save = [this, record = m_controller.record()](const QString& path) {
        m_saving.start([this, record, path, inputs = m_controller.context().inputFiles()](const std::stop_token&) {
            const std::string file = path.toStdString();
            const Result<> written = inputs.checkOutputs({file}).and_then([&] { return writeT4(file, *record); });
            return [this, path, written] {
                if (written)
                    m_editors.notice()->tell(Severity::Note, tr("Saved the tuning results as %1").arg(path));
                else
                    m_editors.notice()->tell(Severity::Error, QString::fromStdString(written.error().message));
            };
        });
    };
    askForSavePath(*window(), tr("Export Tuning Results"), resolvePath(folder, "results.t4.json").c_str(),
                   {tr("T4 auto-tuning results (*.json)")}, save);
}

} // namespace clyde
