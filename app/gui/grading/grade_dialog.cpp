#include "gui/grading/grade_dialog.h"

#include "gui/editor/presentation.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/path_field.h"
#include "gui/widgets/released_later.h"
#include "plan/input_files.h"
#include "teaching/grade_sheets.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QStackedWidget>
#include <QTreeWidget>

namespace clyde {
namespace {

enum GradeColumn { NameColumn, ResultColumn, GoalsColumn, WhyColumn };

constexpr int longestTimeoutSeconds = 3600;
constexpr int longestStatus = 400;

QString resultOf(Status status)
{
    switch (status) {
    case Status::Ok:
        return GradeDialog::tr("Passes");
    case Status::BuildFailed:
        return GradeDialog::tr("Does not build");
    case Status::CheckFailed:
        return GradeDialog::tr("Misses goals");
    case Status::FaultsFound:
        return GradeDialog::tr("Has faults");
    case Status::TimedOut:
        return GradeDialog::tr("Timed out");
    case Status::Invalid:
    case Status::Stopped:
        return GradeDialog::tr("Not graded");
    default:
        return GradeDialog::tr("Crashed");
    }
}

class GradeRow : public QTreeWidgetItem {
public:
    GradeRow(const Verdict& verdict, const QString& name, std::size_t index)
        : m_index(index), m_held(verdict.goalsHeld())
    {
        const QString reason = QString::fromStdString(verdict.reason()).left(500).simplified();
        setText(NameColumn, name);
        setText(ResultColumn, resultOf(verdict.status));
        setIcon(ResultColumn, verdict.status == Status::Ok ? clyde::icon("success") : iconOf(Severity::Error));
        setText(GoalsColumn, GradeDialog::tr("%1 of %2").arg(m_held).arg(verdict.goals.size()));
        setText(WhyColumn, reason);
        if (!reason.isEmpty())
            setToolTip(WhyColumn, asRichText(reason));
    }

    std::size_t index() const { return m_index; }

    bool operator<(const QTreeWidgetItem& other) const override
    {
        return treeWidget()->sortColumn() == GoalsColumn ? m_held < static_cast<const GradeRow&>(other).m_held
                                                         : QTreeWidgetItem::operator<(other);
    }

private:
    std::size_t m_index;
    std::size_t m_held;
};

QString describeProblems(const Diagnostics& problems)
{
    const auto first = std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
    if (first == problems.end())
        return {};
    const SourceLocation& at = first->location;
    const std::string place = at.line == 0 ? "" : fmt::format("{}, line {}: ", fileNameOf(at.file), at.line);
    const QString text = QString::fromStdString(place + first->message + '\n' + problems.back().help).trimmed();
    return place.empty() ? text.left(1).toUpper() + text.mid(1) : text;
}

} // namespace

GradeDialog::GradeDialog(std::function<Request()> basis, QWidget* parent)
    : QDialog(parent), m_basis(std::move(basis)), m_exercise(new PathField(tr("Exercise"), tr("Experiments (*.toml)"))),
      m_submissions(new PathField(tr("Submissions"))), m_timeout(new QSpinBox),
      m_onDevice(new QCheckBox(tr("&Run on the chosen device, instead of the simulator"))), m_pages(new QStackedWidget),
      m_empty(new EmptyState("tick", tr("No marks yet"),
                             tr("Choose an experiment and a folder of .cl files, then press Grade. Each file takes the "
                                "place of the experiment's first source."))),
      m_table(new QTreeWidget), m_feedback(new QPlainTextEdit), m_status(makeLabel("gradeStatus")),
      m_progress(new ProgressBar(tr("Grading progress")))
{
    setWindowTitle(tr("Grade Submissions"));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeForm());
    m_pages->addWidget(m_empty);
    m_pages->addWidget(makeResults());

    auto* buttons = new QDialogButtonBox;
    m_open = buttons->addButton(tr("&Open in Editor"), QDialogButtonBox::ActionRole);
    m_save = buttons->addButton(tr("&Save Marks…"), QDialogButtonBox::ActionRole);
    m_grade = buttons->addButton(QString(), QDialogButtonBox::ActionRole);
    m_grade->setObjectName("grade");
    buttons->addButton(QDialogButtonBox::Close);
    for (QPushButton* button : buttons->findChildren<QPushButton*>())
        button->setAutoDefault(false);
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_status, 1);
    footer->addWidget(m_progress, 1);
    footer->addWidget(buttons);
    layout->addWidget(m_pages, 1);
    layout->addLayout(footer);
    m_grade->setDefault(true);
    resize(960, 620);
    updateButtons();

    connect(m_grade, &QPushButton::clicked, this, &GradeDialog::startOrStop);
    connect(m_save, &QPushButton::clicked, this, &GradeDialog::askWhereToSave);
    connect(m_open, &QPushButton::clicked, this, [this] { emit openAsked(currentVerdict()->path); });
    connect(m_table, &QTreeWidget::itemDoubleClicked, m_open, &QPushButton::click);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, &m_engine, &Engine::stop);
    connect(&m_engine, &Engine::progressed, this, &GradeDialog::showProgress);
}

QLayout* GradeDialog::makeForm()
{
    m_exercise->field().setObjectName("gradeExercise");
    m_exercise->field().setPlaceholderText(tr("An experiment (.toml)"));
    m_submissions->field().setObjectName("gradeFolder");
    m_submissions->field().setPlaceholderText(tr("A folder; every .cl file below it is graded"));
    for (const PathField* path : {m_exercise, m_submissions})
        connect(&path->field(), &QLineEdit::textChanged, this, &GradeDialog::updateButtons);
    m_timeout->setAccessibleName(tr("Time limit"));
    m_timeout->setRange(1, longestTimeoutSeconds);
    m_timeout->setValue(int(defaultGoalTimeout.count()));
    m_timeout->setSuffix(tr(" s for each build and run"));
    m_timeout->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* form = new QFormLayout;
    form->addRow(tr("&Exercise"), m_exercise);
    form->addRow(tr("S&ubmissions"), m_submissions);
    form->addRow(tr("&Time limit"), m_timeout);
    m_onDevice->setObjectName("gradeOnDevice");
    m_onDevice->setToolTip(
        tr("On the simulator, a submission reaches no memory but its own. On a device, it can reach more."));
    form->addRow(QString(), m_onDevice);
    return form;
}

/// Enter among the marks opens a submission, and does not grade them all again.
void GradeDialog::keyPressEvent(QKeyEvent* event)
{
    if (isEnterKey(event->key()) && m_pages->isAncestorOf(focusWidget()))
        m_open->click();
    else
        QDialog::keyPressEvent(event);
}

void GradeDialog::suggestExercise(const std::string& path)
{
    if (!m_exercise->path().empty() || !QFileInfo::exists(QString::fromStdString(path)))
        return;
    m_exercise->setPath(path);
    m_submissions->setFocus();
}

void GradeDialog::save(const QString& path)
{
    m_saving.start([this, grades = m_grades, file = path.toStdString()](const std::stop_token&) {
        InputFiles inputs{{grades->experimentPath}};
        std::ranges::transform(grades->verdicts, std::back_inserter(inputs.others), &Verdict::path);
        const Result<> written = inputs.checkOutputs({file}).and_then([&] {
            return writeFile(file, extensionOf(file) == ".xml" ? gradesAsJUnit(*grades) : gradesAsCsv(*grades));
        });
        return [this, grades, file, written] {
            m_status->setText(
                QString::fromStdString(written ? fmt::format("{}. Saved as {}", grades->summary(), fileNameOf(file))
                                               : written.error().message));
            setTextColour(m_status, written ? Colour::Text : Colour::Error);
        };
    });
}

QWidget* GradeDialog::makeResults()
{
    m_table->setAccessibleName(tr("Marks"));
    m_table->setHeaderLabels({tr("Submission"), tr("Result"), tr("Goals"), tr("Why")});
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setAllColumnsShowFocus(true);
    m_table->header()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->header()->setResizeContentsPrecision(64);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(NameColumn, Qt::AscendingOrder);
    m_feedback->setAccessibleName(tr("Feedback"));
    m_feedback->setReadOnly(true);
    m_feedback->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_feedback->setFont(monospaceFont());
    connect(m_table, &QTreeWidget::currentItemChanged, this, &GradeDialog::showFeedback);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_table);
    splitter->addWidget(m_feedback);
    return splitter;
}

void GradeDialog::startOrStop()
{
    if (m_grading.isPending())
        return m_engine.stop();
    Request request = m_basis();
    request.files = {m_exercise->path()};
    if (!m_onDevice->isChecked())
        request.device.clear();
    request.timeout = std::chrono::seconds(m_timeout->value());
    using Marks = std::pair<Grades, QStringList>;
    const auto grade = [request, folder = m_submissions->path()](Session& session) {
        const Result<HandedIn> files = QFileInfo::exists(QString::fromStdString(folder))
                                           ? findSubmissions({folder})
                                           : fail("there is no folder '{}'", folder);
        Marks marks{files ? gradeSubmissions(session, request, *files)
                          : Grades{Status::Invalid, {toDiagnostic(files.error())}},
                    {}};
        for (const Verdict& verdict : marks.first.verdicts)
            marks.second << QString::fromStdString(marks.first.nameOf(verdict));
        return marks;
    };
    m_grading = m_engine.submit({JobInfo::Role::Command}, grade, this, [this](std::optional<Marks> marks) {
        marks ? showGrades(std::move(marks->first), marks->second) : showGrades({Status::Stopped});
    });
    setTextColour(m_status, Colour::Text);
    m_empty->setContent("tick", tr("Grading…"), tr("You can go on working meanwhile."));
    m_pages->setCurrentWidget(m_empty);
    showProgress({}, -1);
    updateButtons();
}

void GradeDialog::showGrades(Grades grades, const QStringList& names)
{
    m_table->clear();
    m_grades = releasedLater(std::make_shared<const Grades>(std::move(grades)));
    QList<QTreeWidgetItem*> rows;
    for (const QString& name : names)
        rows << new GradeRow(m_grades->verdicts[rows.size()], name, rows.size());
    m_table->addTopLevelItems(rows);
    if (m_grades->verdicts.empty()) {
        m_status->clear();
        if (m_grades->status == Status::Stopped)
            m_empty->setContent("tick", tr("Stopped"), tr("Press Grade to start again."));
        else
            m_empty->setContent("error", tr("Nothing was graded"), describeProblems(m_grades->problems));
    } else {
        const std::string warning = m_grades->problems.empty() ? "" : ", but " + m_grades->problems.front().message;
        const std::optional<std::string> leftOut = m_grades->describeLeftOut();
        m_status->setText(QString::fromStdString(m_grades->summary() + warning + (leftOut ? "; " + *leftOut : ""))
                              .left(longestStatus));
        m_pages->setCurrentIndex(1);
        for (const int column : {NameColumn, ResultColumn, GoalsColumn}) {
            m_table->resizeColumnToContents(column);
            m_table->setColumnWidth(column, m_table->columnWidth(column) + fontMetrics().height());
        }
        m_table->setCurrentItem(m_table->topLevelItem(0));
        m_table->setFocus();
    }
    updateButtons();
}

void GradeDialog::showFeedback()
{
    const Verdict* verdict = currentVerdict();
    m_feedback->setPlainText(verdict ? QString::fromStdString(feedbackOf(*verdict)) : QString());
    updateButtons();
}

void GradeDialog::showProgress(const QString& activity, double fraction)
{
    if (!m_grading.isPending())
        return;
    m_status->setText(activity);
    m_progress->setFraction(fraction);
}

void GradeDialog::askWhereToSave()
{
    const char* name = m_grades->unjudged() > 0 ? "marks-unfinished" : "marks";
    askForSavePath(*this, tr("Save Marks"), QString::fromStdString(resolvePath(folderOf(m_submissions->path()), name)),
                   {tr("Spreadsheet (*.csv)"), tr("JUnit XML (*.xml)")}, [this](const QString& path) { save(path); });
}

void GradeDialog::updateButtons()
{
    m_grade->setText(m_grading.isPending() ? tr("Sto&p") : tr("&Grade"));
    m_grade->setEnabled(m_grading.isPending() || (!m_exercise->path().empty() && !m_submissions->path().empty()));
    m_save->setEnabled(!m_grading.isPending() && !m_grades->verdicts.empty());
    m_open->setEnabled(!m_grading.isPending() && currentVerdict());
    m_progress->setVisible(m_grading.isPending());
}

const Verdict* GradeDialog::currentVerdict() const
{
    const auto* row = static_cast<const GradeRow*>(m_table->currentItem());
    return row ? &m_grades->verdicts[row->index()] : nullptr;
}

} // namespace clyde
