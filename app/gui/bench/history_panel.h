#pragma once

#include "gui/bench/history_keeper.h"
#include "gui/models/background_job.h"
#include "system/files.h"

#include <QWidget>

class QComboBox;
class QPushButton;
class QStackedLayout;

namespace clyde {

class DiffText;
class EditorArea;
class RowsTable;
class StatusLabel;

/// The active experiment's runs: their times, what changed between them, and a way back to each.
class HistoryPanel : public QWidget {
    Q_OBJECT

public:
    HistoryPanel(HistoryKeeper& keeper, WorkbenchContext& context, EditorArea& editors);

protected:
    void focusInEvent(QFocusEvent* event) override;

private:
    enum class Since { RunBefore, Pinned, Now };

    struct RestoredFile {
        std::string path;
        std::string before;
        std::string after;
    };
    using Restoration = std::vector<RestoredFile>;

    QWidget* makeDetails();
    void refresh();
    void showDetails();
    void showDiff(const HistoryRow& row);
    void restore();
    /// These leave alone a file that has been edited since.
    void undoRestore();
    void redoRestore();
    const HistoryRow* currentRow() const;
    const HistoryEntry* pinned() const;
    /// The text of the editor's documents, and of the experiment, where that may differ from the disk's.
    TextOverlay presentTexts() const;

    HistoryKeeper& m_keeper;
    WorkbenchContext& m_context;
    EditorArea& m_editors;
    QStackedLayout* m_pages;
    RowsTable* m_table;
    QComboBox* m_since;
    QPushButton* m_pin;
    QPushButton* m_restore;
    DiffText* m_diff;
    StatusLabel* m_message;
    std::uint64_t m_chosen = 0; ///< the number of the current row
    std::uint64_t m_newest = 0;
    std::vector<Restoration> m_restored;
    std::vector<Restoration> m_undone;
    BackgroundJob m_comparing;
};

} // namespace clyde
