#include "gui/bench/history_panel.h"

#include "base/text.h"
#include "gui/bench/spacing.h"
#include "gui/debugger/rows_table.h"
#include "gui/editor/editor_area.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/views/status_label.h"
#include "gui/window/undo_keys.h"
#include "gui/window/workbench_context.h"
#include "workflows/bench/wording.h"

#include <QComboBox>
#include <QDateTime>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>
#include <QSyntaxHighlighter>

namespace clyde {
namespace {

constexpr std::size_t longestShownDiff = 200'000;

class DiffColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override
    {
        const bool isHeading = line.startsWith("@@") || line.startsWith("--- ") || line.startsWith("+++ ");
        if (!line.startsWith(' '))
            setFormat(0, int(line.size()),
                      colour(isHeading              ? Colour::Muted
                             : line.startsWith('+') ? Colour::Success
                                                    : Colour::Error));
    }
};

RowsTable::Cell historyCell(const HistoryRow& row, const HistoryEntry* pinned, int column)
{
    const HistoryEntry& entry = row.entry;
    const std::string against = entry.isPinned ? "pinned" : pinned != nullptr ? compareWithPinned(entry, *pinned) : "";
    switch (column) {
    case 0:
        return {spacedCell(std::to_string(entry.number)), Colour::Muted};
    case 1:
        return {spacedCell(describeTime(entry.time))};
    case 2:
        return {spacedCell(against), entry.isPinned ? Colour::Accent : Colour::Text};
    case 3:
        return {spacedCell(summariseDiff(row.diff))};
    default:
        return {QString::fromStdString(describeKind(entry)), entry.status == Status::Ok ? Colour::Text : Colour::Error};
    }
}

} // namespace

HistoryPanel::HistoryPanel(HistoryKeeper& keeper, WorkbenchContext& context, EditorArea& editors)
    : m_keeper(keeper), m_context(context), m_editors(editors), m_pages(new QStackedLayout),
      m_table(new RowsTable(tr("Earlier runs"), {"#", tr("Time"), tr("Against pinned"), tr("Lines"), tr("What")}, 4)),
      m_since(new QComboBox), m_pin(new QPushButton), m_restore(new QPushButton(tr("Restore"))),
      m_diff(new QPlainTextEdit), m_message(new StatusLabel)
{
    setAccessibleName(tr("History"));
    m_table->setObjectName("historyTable");
    auto* split = new QSplitter;
    split->addWidget(m_table);
    split->addWidget(makeDetails());
    split->setSizes({550, 450});
    split->setChildrenCollapsible(false);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(m_pages, 1);
    layout->addLayout(footerWith(m_message));
    m_pages->addWidget(
        new EmptyState("history", tr("No runs yet"),
                       tr("Each Run (F5) and Bench (Ctrl+M) is kept here, with its time and its source.")));
    m_pages->addWidget(split);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &HistoryPanel::showDetails);
    connect(&keeper, &HistoryKeeper::changed, this, &HistoryPanel::refresh);
    connect(&keeper, &HistoryKeeper::failed, this,
            [this](const QString& reason) { m_message->setMessage(reason, Colour::Error); });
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
    m_diff->setAccessibleName(tr("Changes to the source"));
    m_diff->setReadOnly(true);
    m_diff->setTabChangesFocus(true);
    m_diff->setFrameShape(QFrame::NoFrame);
    m_diff->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_diff->setFont(monospaceFont());
    auto* colours = new DiffColours(m_diff->document());
    connect(&Theme::instance(), &Theme::changed, colours, &QSyntaxHighlighter::rehighlight);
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
    auto* layout = new QVBoxLayout(details);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_diff, 1);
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
    if (rows.empty())
        m_message->setMessage({});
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
    const auto since = Since(m_since->currentIndex());
    const bool lacksPin = since == Since::Pinned && pinned() == nullptr;
    const std::string diff = since == Since::RunBefore ? row->diff
                             : since == Since::Now     ? diffFiles(entry.files, presentFiles(entry))
                             : lacksPin                ? ""
                                                       : diffFiles(pinned()->files, entry.files);
    m_diff->setPlaceholderText(lacksPin ? tr("Pin a run to compare with it.") : tr("No line differs."));
    m_diff->setPlainText(QString::fromStdString(diff.substr(0, longestShownDiff)) +
                         (diff.size() > longestShownDiff ? "\n…" : ""));
    m_message->setMessage(
        QString("%1   %2").arg(QDateTime::fromSecsSinceEpoch(entry.when).toString("yyyy-MM-dd HH:mm:ss"),
                               QString::fromStdString(entry.device)));
}

std::vector<SourceFile> HistoryPanel::presentFiles(const HistoryEntry& entry) const
{
    std::vector<SourceFile> files;
    const TextOverlay unsaved = m_editors.overlay();
    for (const SourceFile& file : entry.files)
        files.push_back({file.path, file.path == m_context.experimentPath()
                                        ? std::string(withoutBom(m_context.experimentText()))
                                        : readText(file.path, unsaved).value_or("")});
    return files;
}

void HistoryPanel::restore()
{
    const HistoryRow* row = currentRow();
    if (row == nullptr)
        return;
    const HistoryEntry entry = row->entry;
    const std::vector<SourceFile> present = presentFiles(entry);
    QStringList names;
    Restoration restoration;
    for (std::size_t index = 0; index < present.size(); ++index) {
        const SourceFile& file = entry.files[index];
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
