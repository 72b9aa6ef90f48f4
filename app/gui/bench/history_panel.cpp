#include "gui/bench/history_panel.h"

#include "base/text.h"
#include "bench/wording.h"
#include "gui/bench/diff_text.h"
#include "gui/editor/editor_area.h"
#include "gui/shell/workbench_context.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/views/status_label.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"
#include "gui/widgets/undo_keys.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>

namespace clyde {
namespace {

/// The same files as they are now.
std::vector<SourceFile> asTheyAre(std::vector<SourceFile> files, const TextOverlay& present)
{
    for (SourceFile& file : files)
        file.text = readText(file.path, present).value_or("");
    return files;
}

RowsTable::Cell historyCell(const HistoryRow& row, const HistoryEntry* pinned, int column)
{
    const HistoryEntry& entry = row.entry;
    const std::string against = entry.isPinned ? "pinned" : pinned != nullptr ? compareWithPinned(entry, *pinned) : "";
    const bool hasFailed = entry.status != Status::Ok;
    const Colour ink = hasFailed ? Colour::Error : Colour::Text;
    switch (column) {
    case 0:
        return {QString::number(entry.number), Colour::Muted};
    case 1:
        return {QString::fromStdString(describeTime(entry.time)), ink, hasFailed ? "error" : nullptr};
    case 2:
        return {QString::fromStdString(against), entry.isPinned ? Colour::Accent : Colour::Text};
    case 3:
        return {QString::fromStdString(row.changes)};
    default:
        return {QString::fromStdString(describeKind(entry)), ink};
    }
}

} // namespace

HistoryPanel::HistoryPanel(HistoryKeeper& keeper, WorkbenchContext& context, EditorArea& editors)
    : m_keeper(keeper), m_context(context), m_editors(editors), m_pages(new QStackedLayout),
      m_table(new RowsTable(tr("Earlier runs"),
                            {{"#"}, {tr("Time")}, {tr("Against pinned")}, {tr("Lines")}, {tr("What")}}, 4)),
      m_since(new QComboBox), m_pin(new QPushButton), m_restore(new QPushButton(tr("Restore"))), m_diff(new DiffText),
      m_message(new StatusLabel)
{
    setAccessibleName(tr("History"));
    m_table->setObjectName("historyTable");
    auto* split = new QSplitter;
    split->addWidget(m_table);
    split->addWidget(makeDetails());
    m_table->stackUnder(split->widget(1)); // the first child is the one that gets the keyboard
    split->setSizes({550, 450});
    split->setChildrenCollapsible(false);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(8, 0, 8, 0);
    footer->addWidget(m_message);
    stackParts(this, {{m_pages, 1}, {footer}});
    m_message->setMargin(2);
    m_message->hide();
    m_pages->addWidget(
        new EmptyState("history", tr("No runs yet"),
                       tr("Each Run (F5) and Bench (Ctrl+M) is kept here, with its time and its source.")));
    m_pages->addWidget(split);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &HistoryPanel::showDetails);
    connect(&keeper, &HistoryKeeper::changed, this, &HistoryPanel::refresh);
    connect(&keeper, &HistoryKeeper::failed, this, [this](const QString& reason) {
        m_message->setMessage(reason, Colour::Error);
        m_message->show();
    });
    connect(&context, &WorkbenchContext::requestChanged, this, [this] {
        if (Since(m_since->currentIndex()) == Since::Now && isVisible())
            showDetails();
    });
    connect(&context, &WorkbenchContext::activeChanged, this, [this] {
        m_restored.clear();
        m_undone.clear();
    });
    addUndoKeys(
        *this, [this] { undoRestore(); }, [this] { redoRestore(); });
    keeper.follow();
}

QWidget* HistoryPanel::makeDetails()
{
    m_since->setObjectName("historySince");
    m_since->setAccessibleName(tr("What the diff compares"));
    m_since->addItems({tr("From the run before"), tr("From the pinned run"), tr("To the text now")});
    m_pin->setObjectName("historyPin");
    m_pin->setToolTip(tr("Compare the other runs with this one"));
    m_restore->setObjectName("historyRestore");
    m_restore->setToolTip(tr("Put this run's text back in the editor. Undo takes it away again."));
    m_diff->setObjectName("historyDiff");
    connect(m_since, &QComboBox::currentIndexChanged, this, &HistoryPanel::showDetails);
    connect(m_restore, &QPushButton::clicked, this, &HistoryPanel::restore);
    connect(m_pin, &QPushButton::clicked, this, [this] {
        if (const HistoryRow* row = currentRow())
            m_keeper.pin(row->entry.isPinned ? 0 : row->entry.number);
    });

    auto* details = new QWidget;
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 2, 4, 2);
    bar->setSpacing(4);
    bar->addWidget(m_since, 1);
    bar->addWidget(m_pin);
    bar->addWidget(m_restore);
    stackParts(details, {{bar}, {m_diff, 1}});
    return details;
}

const HistoryRow* HistoryPanel::currentRow() const
{
    const int row = m_table->currentIndex().row();
    return row >= 0 && row < std::ssize(m_keeper.rows()) ? &m_keeper.rows()[row] : nullptr;
}

const HistoryEntry* HistoryPanel::pinned() const
{
    const auto found = std::ranges::find_if(m_keeper.rows(), [](const HistoryRow& row) { return row.entry.isPinned; });
    return found == m_keeper.rows().end() ? nullptr : &found->entry;
}

void HistoryPanel::refresh()
{
    const std::vector<HistoryRow>& rows = m_keeper.rows();
    const std::uint64_t newest = rows.empty() ? 0 : rows.front().entry.number;
    const std::uint64_t chosen = std::exchange(m_newest, newest) == newest ? m_chosen : newest;
    m_table->setRows(rows.size(),
                     [this](int row, int column) { return historyCell(m_keeper.rows()[row], pinned(), column); });
    m_table->setColumnHidden(2, pinned() == nullptr);
    m_pages->setCurrentIndex(rows.empty() ? 0 : 1);
    const auto found = std::ranges::find(rows, chosen, [](const HistoryRow& row) { return row.entry.number; });
    m_table->selectRow(found == rows.end() ? 0 : int(found - rows.begin()));
    m_message->setHidden(rows.empty());
    if (hasFocus() && !rows.empty())
        m_table->setFocus();
}

void HistoryPanel::focusInEvent(QFocusEvent*)
{
    if (!m_keeper.rows().empty())
        m_table->setFocus();
}

void HistoryPanel::showDetails()
{
    const HistoryRow* row = currentRow();
    if (row == nullptr)
        return;
    const HistoryEntry& entry = row->entry;
    m_chosen = entry.number;
    m_pin->setText(entry.isPinned ? tr("Unpin") : tr("Pin"));
    m_pin->setEnabled(entry.time.count > 0);
    showDiff(*row);
    m_message->setMessage(
        QString("%1   %2").arg(QDateTime::fromSecsSinceEpoch(entry.when).toString("yyyy-MM-dd HH:mm:ss"),
                               QString::fromStdString(entry.device)));
}

void HistoryPanel::showDiff(const HistoryRow& row)
{
    const auto since = Since(m_since->currentIndex());
    const HistoryEntry* other = since == Since::Pinned            ? pinned()
                                : &row == &m_keeper.rows().back() ? nullptr
                                                                  : &(&row + 1)->entry;
    m_comparing.cancel();
    if (since != Since::Now && other == nullptr)
        return m_diff->setDiff({}, since == Since::Pinned ? tr("Pin a run to compare with it.")
                                                          : tr("This is the first run."));
    m_comparing.start([this, since, history = History(m_context.experimentPath()), number = row.entry.number,
                       earlier = other ? other->number : 0,
                       present = since == Since::Now ? presentTexts() : TextOverlay()](const std::stop_token&) {
        const auto filesOf = [&history](std::uint64_t run) { return history.find(run).value_or(HistoryEntry()).files; };
        const std::vector<SourceFile> files = filesOf(number);
        return [this, diff = since == Since::Now ? diffFiles(files, asTheyAre(files, present))
                                                 : diffFiles(filesOf(earlier), files)] {
            m_diff->setDiff(diff, tr("No line differs."));
        };
    });
}

TextOverlay HistoryPanel::presentTexts() const
{
    TextOverlay texts = m_editors.overlay();
    texts[m_context.experimentPath()] = withoutBom(m_context.experimentText());
    return texts;
}

void HistoryPanel::restore()
{
    const HistoryRow* row = currentRow();
    if (row == nullptr)
        return;
    const Result<HistoryEntry> entry = History(m_context.experimentPath()).find(row->entry.number);
    if (!entry)
        return m_message->setMessage(QString::fromStdString(entry.error().message), Colour::Error);
    const std::vector<SourceFile> present = asTheyAre(entry->files, presentTexts());
    QStringList names;
    Restoration restoration;
    for (std::size_t index = 0; index < present.size(); ++index) {
        const SourceFile& file = entry->files[index];
        if (present[index].text == file.text)
            continue;
        const Result<Document*> document =
            m_editors.openOrDraft(file.path, present[index].text, EditorArea::Tab::Background);
        if (!document)
            return m_message->setMessage(QString::fromStdString(document.error().message), Colour::Error);
        const std::string before = (*document)->text();
        (*document)->replaceText(file.text);
        restoration.push_back({file.path, before, (*document)->text()});
        names << (*document)->name();
    }
    if (restoration.empty())
        return m_message->setMessage(tr("The editor already has this text."));
    m_restored.push_back(std::move(restoration));
    m_undone.clear();
    m_message->setMessage(tr("Restored %1, not yet saved. Undo takes it back.").arg(names.join(", ")));
}

void HistoryPanel::undoRestore()
{
    if (m_restored.empty())
        return;
    m_undone.push_back(std::move(m_restored.back()));
    m_restored.pop_back();
    QStringList edited;
    for (const RestoredFile& file : m_undone.back()) {
        Document* document = m_editors.find(file.path);
        if (document && document->text() == file.after)
            document->undo();
        else if (document && document->text() != file.before)
            edited << document->name();
    }
    m_message->setMessage(edited.empty() ? tr("The restore is undone.")
                                         : tr("Edited since, so undo in the tab: %1").arg(edited.join(", ")));
}

void HistoryPanel::redoRestore()
{
    if (m_undone.empty())
        return;
    m_restored.push_back(std::move(m_undone.back()));
    m_undone.pop_back();
    for (const RestoredFile& file : m_restored.back())
        if (Document* document = m_editors.find(file.path); document && document->text() == file.before)
            document->replaceText(file.after);
    m_message->setMessage({});
}

} // namespace clyde
