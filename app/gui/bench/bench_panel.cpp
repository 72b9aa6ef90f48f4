#include "gui/bench/bench_panel.h"

#include "base/units.h"
#include "bench/exports.h"
#include "bench/wording.h"
#include "gui/bench/bench_controls.h"
#include "gui/bench/bench_plots.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/views/chart.h"
#include "gui/views/status_label.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QHeaderView>
#include <QMenu>
#include <QPushButton>
#include <QStackedLayout>
#include <QTextEdit>
#include <QToolButton>

namespace clyde {
namespace {

enum BenchColumn { NameColumn, MedianColumn, GflopsColumn, GbpsColumn, VerdictColumn };
constexpr int mostVisibleRows = 4;
constexpr std::size_t mostNotesListed = 50;

RowsTable::Cell benchCell(const BenchReport& bench, const BenchEntry& entry, int column)
{
    const std::array texts{fullNameOf(bench, entry), describeTime(entry.time), formatRate(entry.gflops()),
                           describeBandwidth(entry), verdictOf(bench, entry)};
    const Colour ofVerdict = entry.status != Status::Ok                       ? Colour::Error
                             : entry.changedNothing || entry.isNearResolution ? Colour::Warning
                             : entry.difference == Difference::Faster         ? Colour::Success
                                                                              : Colour::Text;
    return {QString::fromStdString(texts.at(column)), column == VerdictColumn ? ofVerdict : Colour::Text};
}

std::vector<const Diagnostic*> notesOf(const BenchReport& bench)
{
    std::vector<const Diagnostic*> notes;
    for (const Diagnostic& note : bench.report.diagnostics)
        if (!note.isNoise)
            notes.push_back(&note);
    std::ranges::stable_sort(notes, {}, &Diagnostic::severity);
    return notes;
}

QString notesAsHtml(std::span<const Diagnostic* const> notes)
{
    const auto escaped = [](std::string_view text) {
        return QString::fromUtf8(text.data(), qsizetype(text.size())).toHtmlEscaped();
    };
    QString html;
    for (const Diagnostic* note : notes.first(std::min(notes.size(), mostNotesListed))) {
        const SourceLocation& place = note->location;
        html += QString("<p><b>%1%2:</b> %3%4</p>")
                    .arg(place.line > 0 ? escaped(fmt::format("{}:{}: ", fileNameOf(place.file), place.line)) : "",
                         escaped(nameOf(note->severity)), escaped(note->message),
                         note->help.empty() ? "" : "<br>" + escaped(note->help));
    }
    if (notes.size() > mostNotesListed)
        html += BenchPanel::tr("<p>… and %1 more</p>").arg(formatCount(notes.size() - mostNotesListed).c_str());
    return html;
}

} // namespace

BenchPanel::BenchPanel(BenchController& controller, DeviceSelection& devices)
    : m_controller(controller), m_controls(new BenchControls(controller.context(), devices)), m_start(new QPushButton),
      m_message(makeLabel("benchMessage", {8, 2, 8, 2})), m_pages(new QStackedLayout),
      m_empty(new EmptyState({}, {}, {})),
      m_table(new RowsTable(tr("Timed entries"),
                            {{tr("Entry")}, {tr("Median")}, {"GFLOP/s"}, {"GB/s"}, {tr("Verdict")}}, VerdictColumn)),
      m_views(makeTabBar("benchViews", tr("Plot"),
                         {tr("Distribution"), tr("Scaling"), tr("Roofline"), tr("Steps"), tr("Notes")})),
      m_stale(new StatusLabel(Qt::AlignRight)), m_viewPages(new QStackedLayout),
      m_chart(new Chart(Qt::Horizontal | Qt::Vertical)), m_absence(new EmptyState({}, {}, {})),
      m_steps(new RowsTable(tr("Time of each step"),
                            {{tr("Step")}, {tr("Kernel")}, {tr("Median"), true}, {tr("Share"), true}}, 1)),
      m_notes(new QTextEdit)
{
    setAccessibleName(tr("Bench"));
    m_start->setObjectName("benchStart");
    m_message->setMinimumWidth(1);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 4, 6, 4);
    bar->setSpacing(4);
    bar->addWidget(m_start);
    bar->addWidget(m_controls, 1);
    bar->addWidget(makeMoreButton());
    stackParts(this, {{bar}, {m_pages, 1}, {m_message}});
    m_message->hide();
    m_pages->addWidget(m_empty);
    m_pages->addWidget(makeResults());

    connect(m_start, &QPushButton::clicked, this,
            [this] { m_controller.isBusy() ? m_controller.context().stop() : start(); });
    connect(m_controls, &BenchControls::submitted, this, [this] { start(); });
    connect(&controller, &BenchController::changed, this, &BenchPanel::refresh);
    connect(&controller, &BenchController::refused, this, [this](const QString& reason) {
        showMessage(tr("Not timed, so these are the earlier results: %1").arg(reason), Colour::Error);
    });
    connect(&controller.context(), &WorkbenchContext::requestChanged, this, &BenchPanel::showStale);
    refresh();
}

QWidget* BenchPanel::makeResults()
{
    m_table->setObjectName("benchTable");
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->horizontalHeader()->setMaximumSectionSize(260);
    m_stale->setObjectName("benchStale");
    m_notes->setAccessibleName(tr("Notes"));
    m_notes->setReadOnly(true);
    m_notes->setTabChangesFocus(true);
    m_notes->setFrameShape(QFrame::NoFrame);
    m_notes->setPlaceholderText(tr("Nothing casts doubt on these times."));
    connect(m_views, &QTabBar::currentChanged, this, &BenchPanel::showView);
    connect(m_chart, &Chart::fitRequested, this, &BenchPanel::showView);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &BenchPanel::showView);
    m_steps->setObjectName("benchSteps");
    connect(m_measure = m_absence->addButton(tr("Measure Ceilings")), &QPushButton::clicked, this,
            [this] { start(BenchRequest::Roofline::Always); });

    auto* results = new QWidget;
    auto* tabs = new QHBoxLayout;
    tabs->addWidget(m_views);
    tabs->addWidget(m_stale, 1);
    tabs->addSpacing(8);
    stackParts(results, {{m_table}, {tabs}, {m_viewPages, 1}});
    for (QWidget* page : std::initializer_list<QWidget*>{m_chart, m_absence, m_steps, m_notes})
        m_viewPages->addWidget(page);
    return results;
}

QToolButton* BenchPanel::makeMoreButton()
{
    QToolButton* button = makeExportButton(tr("Export the results"));
    QMenu* menu = button->menu();
    const auto addExport = [&](const QString& text, const QString& suffix, const QString& filter, Render render) {
        m_exports << menu->addAction(text, this, [=, this] { askWhereToSave(suffix, filter, render); });
    };
    addExport(tr("Export &CSV…"), "bench.csv", tr("Comma-separated values (*.csv)"), benchAsCsv);
    addExport(tr("Export &JSON…"), "bench.json", tr("JSON (*.json)"), benchAsJson);
    addExport(tr("Export Chrome &Trace…"), "trace.json", tr("Chrome trace (*.json)"), benchAsChromeTrace);
    m_exports << menu->addAction(tr("Copy &Plot as Picture"), this,
                                 [this] { QApplication::clipboard()->setPixmap(m_chart->grab()); });
    menu->addSeparator();
    menu->addAction(tr("&Measure Ceilings Again"), this, [this] {
        m_controller.forgetCeilings();
        start(BenchRequest::Roofline::Always);
    });
    return button;
}

void BenchPanel::askWhereToSave(const QString& suffix, const QString& filter, Render render)
{
    const QFileInfo experiment(QString::fromStdString(m_controller.context().experimentPath()));
    askForSavePath(*this, tr("Export"), experiment.dir().filePath(experiment.baseName() + '-' + suffix), {filter},
                   [this, render](const QString& path) { save(path, render); });
}

void BenchPanel::save(const QString& path, Render render)
{
    if (!m_shown)
        return;
    m_saving.start([this, path, render, result = m_shown,
                    inputs = m_controller.context().inputFiles()](const std::stop_token&) {
        const std::string file = path.toStdString();
        const Result<> written = inputs.checkOutputs({file}).and_then([&] { return writeFile(file, render(*result)); });
        return [this, path, written] {
            showMessage(written ? tr("Saved %1.").arg(QFileInfo(path).fileName())
                                : QString::fromStdString(written.error().message),
                        written ? Colour::Muted : Colour::Error);
        };
    });
}

void BenchPanel::start(BenchRequest::Roofline roofline)
{
    Result<BenchRequest> request = m_controls->request();
    if (!request)
        return showMessage(QString::fromStdString(request.error().message), Colour::Error);
    request->roofline = roofline;
    showMessage({});
    m_controller.start(std::move(*request));
}

void BenchPanel::refresh()
{
    const bool isBusy = m_controller.isBusy();
    m_start->setText(isBusy ? tr("Stop") : tr("Bench"));
    m_start->setIcon(icon(isBusy ? "stop" : "timing"));
    m_start->setEnabled(isBusy || !m_controller.context().experimentPath().empty());
    m_empty->setContent("timing", isBusy ? tr("Timing…") : tr("Nothing timed yet"),
                        isBusy ? tr("It repeats until the median is stable.")
                               : tr("Press Bench (Ctrl+M) to time the experiment and its variants many times over."));
    if (const BenchResultPointer result = m_controller.result(); std::exchange(m_shown, result) != result)
        showResult();
    for (QAction* action : m_exports)
        action->setEnabled(m_shown != nullptr);
    m_pages->setCurrentIndex(m_shown ? 1 : 0);
    showStale();
}

void BenchPanel::showResult()
{
    showMessage({});
    if (!m_shown)
        return m_table->setRows(0, {});
    const BenchReport& bench = *m_shown;
    const std::vector<const Diagnostic*> notes = notesOf(bench);
    m_notes->setHtml(notesAsHtml(notes));
    // First, since this makes Qt forget that the tabs need laying out.
    m_views->setTabVisible(int(View::Steps), std::ranges::any_of(bench.entries, [](const BenchEntry& entry) {
                               return entry.kernels.size() > 1;
                           }));
    m_views->setTabText(int(View::Notes), notes.empty() ? tr("Notes") : tr("Notes (%1)").arg(notes.size()));
    m_views->setTabIcon(int(View::Notes), notes.empty() ? QIcon() : icon(nameOf(notes.front()->severity).data()));
    const auto present = View(m_views->currentIndex());
    const View view = hasErrors(bench.report.diagnostics) ? View::Notes
                      : present == View::Roofline         ? present
                      : bench.sweepName.empty()           ? View::Distribution
                                                          : View::Scaling;
    fillTable();
    m_views->setCurrentIndex(int(view));
    showView();
}

void BenchPanel::fillTable()
{
    const std::vector<BenchEntry>& entries = m_shown->entries;
    m_table->setRows(entries.size(), [result = m_shown](int row, int column) {
        return benchCell(*result, result->entries[row], column);
    });
    m_table->setColumnHidden(
        GflopsColumn, std::ranges::none_of(entries, [](const BenchEntry& one) { return one.flops.has_value(); }));
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() +
                            std::min<int>(int(entries.size()), mostVisibleRows) *
                                m_table->verticalHeader()->defaultSectionSize());
    m_table->selectRow(entries.size() > 1 && entries[1].difference ? 1 : 0);
}

const BenchEntry& BenchPanel::currentEntry() const
{
    const std::vector<BenchEntry>& entries = m_shown->entries;
    return entries[std::clamp(m_table->currentIndex().row(), 0, int(entries.size()) - 1)];
}

void BenchPanel::showView()
{
    if (!m_shown)
        return;
    const BenchReport& bench = *m_shown;
    const auto view = View(m_views->currentIndex());
    const auto say = [this](const std::string& text) { showMessage(QString::fromStdString(text)); };
    say({});
    if (view == View::Notes || bench.entries.empty())
        return m_viewPages->setCurrentWidget(m_notes);
    const BenchEntry& entry = currentEntry();
    if (view == View::Scaling && bench.sweepName.empty())
        return showAbsence(tr("No sweep"), tr("Choose a param in place of “No sweep”, then press Bench."));
    if (view != View::Scaling && !entry.isTimed())
        return showAbsence(tr("This entry was not timed"), tr("Notes says why."));
    if (view == View::Steps)
        return showSteps(entry);
    if (view == View::Roofline && !bench.ceilings.contains(entry.device.id)) {
        showAbsence(tr("No ceilings yet"),
                    tr("Clyde times the device, and counts the operations and bytes of the kernel."));
        return m_measure->show();
    }
    m_viewPages->setCurrentWidget(m_chart);
    if (view == View::Roofline) {
        plotRoofline(*m_chart, bench, entry);
        const Ceilings& ceilings = bench.ceilings.at(entry.device.id);
        say(fmt::format("Roof {} GB/s, {} GFLOP/s. {}", formatRate(ceilings.gbps), formatRate(ceilings.peakGflops()),
                        entry.flops ? describePlaceOnRoofline(bench, entry)
                                    : tr("Bench again to count and place the kernel.").toStdString()));
        return;
    }
    view == View::Scaling ? plotScaling(*m_chart, bench) : plotDistribution(*m_chart, bench, entry);
    if (entry.isTimed())
        say(describeSamples(entry));
}

void BenchPanel::showSteps(const BenchEntry& entry)
{
    m_steps->setRows(entry.kernels.size(), [result = m_shown, &entry](int step, int column) -> RowsTable::Cell {
        if (column < 2)
            return {column == 0 ? QString::number(step + 1) : QString::fromStdString(entry.kernels[step])};
        const std::vector<std::uint64_t>& times = entry.samples.stepNs[step];
        if (times.empty())
            return {column == 2 ? tr("not timed") : QString(), Colour::Muted};
        const double median = estimateMedian(times).median;
        return {QString::fromStdString(column == 2
                                           ? formatDuration(median)
                                           : fmt::format("{:.1f}%", 100 * median / std::max(entry.time.median, 1.0)))};
    });
    m_viewPages->setCurrentWidget(m_steps);
}

void BenchPanel::showAbsence(const QString& title, const QString& hint)
{
    m_absence->setContent("plot", title, hint);
    m_measure->hide();
    m_viewPages->setCurrentWidget(m_absence);
}

void BenchPanel::showMessage(const QString& text, Colour tint)
{
    m_message->setText(text);
    m_message->setHidden(text.isEmpty());
    setTextColour(m_message, tint);
}

void BenchPanel::showStale()
{
    const bool isStale = m_shown && !m_controller.context().isCurrent(m_shown->fingerprint);
    for (QWidget* results : std::initializer_list<QWidget*>{m_table, m_chart, m_steps})
        setFaded(*results, isStale || m_controller.isBusy());
    m_stale->setMessage(m_controller.isBusy() ? tr("Timing…")
                        : isStale             ? tr("Stale: press Ctrl+M to bench again")
                                              : QString(),
                        m_controller.isBusy() ? Colour::Muted : Colour::Warning);
}

} // namespace clyde
