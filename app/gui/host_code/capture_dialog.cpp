#include "gui/host_code/capture_dialog.h"

#include "base/shell_words.h"
#include "base/text.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"
#include "gui/widgets/path_field.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSpinBox>
#include <QTabWidget>
#include <QTimer>
#include <QTreeWidget>

#include <fmt/ranges.h>

#include <mutex>

namespace clyde {
namespace {

constexpr std::size_t mostOutputShown = 32 << 10;
constexpr int bytesPerMebibyte = 1 << 20;

QLineEdit* makeCaptureField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

QSpinBox* makeCaptureLimit(const QString& name, const QString& unit, std::uint64_t value)
{
    auto* limit = new QSpinBox;
    limit->setAccessibleName(name);
    limit->setRange(1, 100'000'000);
    limit->setSuffix(unit);
    limit->setValue(int(value));
    return limit;
}

QTreeWidgetItem* makeLaunchItem(const CapturedLaunch& launch)
{
    // In the order of CapturedLaunch::Outcome.
    const std::array words{CaptureDialog::tr("Verified"), CaptureDialog::tr("Not run"), CaptureDialog::tr("Fails"),
                           CaptureDialog::tr("Not captured")};
    constexpr std::array icons{"success", "note", "warning", "error"};
    const auto outcome = static_cast<std::size_t>(launch.outcome);
    const QString notes = QString::fromStdString(fmt::format("{}", fmt::join(launch.notes, "; ")));
    auto* item = new QTreeWidgetItem(
        {QString::fromStdString(launch.kernel), QString::number(launch.number), words.at(outcome), notes});
    item->setIcon(2, icon(icons.at(outcome)));
    item->setData(0, Qt::UserRole, QString::fromStdString(launch.experiment));
    if (!notes.isEmpty())
        item->setToolTip(3, asRichText(notes));
    return item;
}

} // namespace

/// The end of the program's output, on its way from the engine's thread.
struct CaptureDialog::Printed {
    std::mutex mutex;
    std::string tail;
    bool isNew = false;

    void add(std::string_view text)
    {
        const std::scoped_lock lock(mutex);
        tail += text;
        tail.erase(0, tail.size() - std::min(tail.size(), mostOutputShown));
        isNew = true;
    }
};

CaptureDialog::CaptureDialog(QWidget* parent) : QDialog(parent), m_outcome(new NoticeBar)
{
    setWindowTitle(tr("Capture from a Program"));
    auto* introduction =
        new QLabel(tr("Runs any OpenCL program as it is. Each of its launches becomes an experiment, with the real "
                      "inputs as data and the real outputs as checks."));
    introduction->setWordWrap(true);
    auto* rows = new QVBoxLayout(this);
    rows->addWidget(introduction);
    rows->addLayout(makeForm());
    rows->addWidget(m_outcome);
    rows->addWidget(makeResults(), 1);
    auto* buttons = new QDialogButtonBox;
    m_start = buttons->addButton(tr("&Start"), QDialogButtonBox::AcceptRole);
    m_open = buttons->addButton(tr("&Open Experiment"), QDialogButtonBox::ActionRole);
    buttons->addButton(QDialogButtonBox::Close);
    m_open->setEnabled(false);
    rows->addWidget(buttons);
    resize(760, 600);

    auto* refresh = new QTimer(this);
    refresh->setInterval(200);
    connect(refresh, &QTimer::timeout, this, &CaptureDialog::showPrinted);
    connect(&m_engine, &Engine::changed, this, [this, refresh] {
        m_engine.isBusy() ? refresh->start() : refresh->stop();
        m_start->setText(m_engine.isBusy() ? tr("&Stop") : tr("&Start"));
    });
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { m_engine.isBusy() ? stop() : start(); });
    connect(buttons, &QDialogButtonBox::rejected, this, &CaptureDialog::reject);
    connect(m_open, &QPushButton::clicked, this, &CaptureDialog::openCurrent);
}

QLayout* CaptureDialog::makeForm()
{
    const QSettings settings;
    const CaptureFilter usual;
    m_command = makeCaptureField(tr("Command"), tr("python3 script.py --size 1024"));
    m_command->setText(settings.value("capture/command").toString());
    m_workingFolder = new PathField(tr("Folder to run in"));
    m_workingFolder->setPath(settings.value("capture/workingFolder", QDir::currentPath()).toString().toStdString());
    m_folder = new PathField(tr("Folder for the experiments"));
    m_folder->setPath(settings.value("capture/folder", QDir::home().filePath("captured")).toString().toStdString());
    m_kernels = makeCaptureField(tr("Kernels to capture"), tr("all, or names such as: blur, gemm_*"));
    m_launches = makeCaptureField(tr("Launches to capture"), tr("all, or each kernel's: 1, 4-6, 10-"));
    m_mostLaunches = makeCaptureLimit(tr("Most launches"), tr(" launches"), usual.mostLaunches);
    m_mostMebibytes = makeCaptureLimit(tr("Most disk use"), tr(" MiB"), usual.mostBytes / bytesPerMebibyte);
    m_verifies = new QCheckBox(tr("&Verify each experiment by running it"));
    m_verifies->setChecked(true);

    auto* limits = new QHBoxLayout;
    limits->addWidget(m_mostLaunches);
    limits->addWidget(m_mostMebibytes);
    limits->addStretch();
    limits->addWidget(m_verifies);
    auto* form = new QFormLayout;
    form->addRow(tr("Co&mmand"), m_command);
    form->addRow(tr("&Run in"), m_workingFolder);
    form->addRow(tr("Save &to"), m_folder);
    form->addRow(tr("&Kernels"), m_kernels);
    form->addRow(tr("&Launches"), m_launches);
    form->addRow(tr("At most"), limits);
    return form;
}

QWidget* CaptureDialog::makeResults()
{
    m_list = new QTreeWidget;
    m_list->setAccessibleName(tr("Captured launches"));
    m_list->setHeaderLabels({tr("Kernel"), tr("Launch"), tr("Experiment"), tr("Notes")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setAllColumnsShowFocus(true);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_output = new QPlainTextEdit;
    m_output->setAccessibleName(tr("The program's output"));
    m_output->setPlaceholderText(tr("Give a command and press Start. What the program prints appears here."));
    m_output->setReadOnly(true);
    m_output->setFont(monospaceFont());
    m_output->setTabChangesFocus(true);
    m_tabs = new QTabWidget;
    m_tabs->addTab(m_output, tr("Output"));
    m_tabs->addTab(m_list, tr("Launches"));
    m_tabs->setTabEnabled(1, false);

    connect(m_list, &QTreeWidget::itemDoubleClicked, this, &CaptureDialog::openCurrent);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_open->setEnabled(item && !item->data(0, Qt::UserRole).toString().isEmpty());
    });
    return m_tabs;
}

Result<CaptureRequest> CaptureDialog::readForm() const
{
    CaptureRequest request{
        .workingFolder = m_workingFolder->path(), .folder = m_folder->path(), .verifies = m_verifies->isChecked()};
    if (!request.workingFolder.empty() && !QFileInfo(QString::fromStdString(request.workingFolder)).isDir())
        return fail("there is no folder '{}' to run in", request.workingFolder);
    request.command = CLYDE_TRY(splitLikeShell(m_command->text().toStdString(), "the command's words"));
    request.filter.kernels =
        CLYDE_TRY(splitLikeShell(m_kernels->text().replace(',', ' ').toStdString(), "the kernels"));
    request.filter.launches = CLYDE_TRY(parseLaunchRanges(m_launches->text().toStdString()));
    request.filter.mostLaunches = m_mostLaunches->value();
    request.filter.mostBytes = std::uint64_t(m_mostMebibytes->value()) * bytesPerMebibyte;
    return request;
}

void CaptureDialog::start()
{
    const auto refuse = [this](const Error& error) {
        m_outcome->tell(Severity::Error, tr("Not started: %1.").arg(QString::fromStdString(error.message)));
    };
    const Result<CaptureRequest> request = readForm();
    if (!request)
        return refuse(request.error());
    QSettings settings;
    settings.setValue("capture/command", m_command->text());
    settings.setValue("capture/workingFolder", QString::fromStdString(request->workingFolder));
    settings.setValue("capture/folder", QString::fromStdString(request->folder));

    m_wasStopped = false;
    m_list->clear();
    m_output->clear();
    m_output->setPlaceholderText(tr("The program has printed nothing."));
    m_tabs->setTabEnabled(1, false);
    m_outcome->tell(Severity::Note, tr("The program is running. Stop ends it, and keeps what was captured."));
    m_printed = std::make_shared<Printed>();
    const ProgramStreams streams{[printed = m_printed](std::string_view text) { printed->add(text); }, true};
    m_engine.submit(
        {JobInfo::Role::Command},
        [request, streams](Session& session) { return recordProgram(session.control(), *request, streams); }, this,
        [this, request, refuse](const auto& answer) {
            const Result<ProgramRecording> recording = answer.value_or(fail("it was stopped"));
            showPrinted();
            recording ? convert(*request, *recording) : refuse(recording.error());
        });
}

void CaptureDialog::convert(const CaptureRequest& request, const ProgramRecording& recording)
{
    m_outcome->tell(Severity::Note, tr("The program has ended. Writing experiments…"));
    m_engine.submit(
        {JobInfo::Role::Command},
        [request, recording](Session& session) { return writeExperiments(session, request, recording); }, this,
        [this, exitCode = recording.exitCode](const auto& capture) { present(capture.value_or(Capture()), exitCode); });
}

void CaptureDialog::present(const Capture& capture, int exitCode)
{
    QString text =
        QString::fromStdString(capture.summary()) +
        (m_wasStopped ? tr(" The program was stopped.") : tr(" The program's exit code was %1.").arg(exitCode));
    for (const Diagnostic& gap : capture.diagnostics)
        text += tr("\nNote that %1. %2").arg(QString::fromStdString(gap.message), QString::fromStdString(gap.help));
    m_outcome->tell(capture.diagnostics.empty() && (exitCode == 0 || m_wasStopped) ? Severity::Note : Severity::Warning,
                    text);
    if (capture.launches.empty())
        return;
    for (const CapturedLaunch& launch : capture.launches)
        m_list->addTopLevelItem(makeLaunchItem(launch));
    m_tabs->setTabEnabled(1, true);
    m_tabs->setCurrentWidget(m_list);
    m_list->setCurrentItem(m_list->topLevelItem(0));
    m_list->setFocus();
}

void CaptureDialog::showPrinted()
{
    const std::scoped_lock lock(m_printed->mutex);
    if (!std::exchange(m_printed->isNew, false))
        return;
    m_output->setPlainText(QString::fromStdString(m_printed->tail));
    m_output->verticalScrollBar()->setValue(m_output->verticalScrollBar()->maximum());
}

void CaptureDialog::openCurrent()
{
    if (m_open->isEnabled())
        emit openAsked(m_list->currentItem()->data(0, Qt::UserRole).toString().toStdString());
}

/// Enter in the list opens its experiment, and does not start the program again.
void CaptureDialog::keyPressEvent(QKeyEvent* event)
{
    if (m_list->hasFocus() && isEnterKey(event->key()))
        openCurrent();
    else
        QDialog::keyPressEvent(event);
}

void CaptureDialog::stop()
{
    m_wasStopped = true;
    m_engine.stop();
}

void CaptureDialog::reject()
{
    stop();
    QDialog::reject();
}

} // namespace clyde
