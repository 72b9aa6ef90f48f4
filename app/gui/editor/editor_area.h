#pragma once

#include "diagnostics/diagnostic.h"
#include "gui/editor/document.h"
#include "gui/editor/editor_actions.h"
#include "system/files.h"

#include <QWidget>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace clyde {

class DiagnosticTracker;
class DiskWatcher;
class EmptyState;
class FindBar;
class NoticeBar;
class Recovery;

/// The open documents, in one or two groups of tabs. A kernel and its experiment share a tab.
class EditorArea : public QWidget {
    Q_OBJECT

public:
    enum class Tab { Front, Background };

    explicit EditorArea(QWidget* parent = nullptr);
    ~EditorArea() override;

    const EditorActions& commands() const { return *m_actions; }
    /// Shown while no document is open; takes further buttons.
    EmptyState* emptyState() const { return m_empty; }
    FindBar* findBar() const { return m_findBar; }
    /// The bar above the tabs, where failures to open or fix are told.
    NoticeBar* notice() const { return m_notice; }

    std::vector<Document*> documents() const;
    /// Null if there is none.
    Document* current() const;
    Document* find(const std::string& path) const;
    /// The open experiment of a kernel, or the open kernel of an experiment; or null.
    Document* partnerOf(const Document* document) const;
    /// Also gives it the keyboard.
    void setCurrent(Document* document);

    /// Opens a file, or finds its tab. An error is left for the caller to show.
    Result<Document*> open(const std::string& path, Tab tab = Tab::Front);
    /// As open(), but a file that does not exist starts as a draft of `text`, and is not written until saved.
    Result<Document*> openOrDraft(const std::string& path, std::string_view text, Tab tab = Tab::Front);
    /// An untitled kernel that runs as it is.
    Document* newKernel();
    /// What Open, Recent Files and a drop do: opens in front, remembers it, and shows any error. Null on an error.
    Document* openForUser(const std::string& path);
    void promptOpen();

    /// These ask where they must, show any error, and return false if the user declined or it failed.
    bool save(Document* document);
    bool saveAs(Document* document);
    bool saveAll();
    bool closeDocument(Document* document);
    /// With the document that shares its tab.
    bool closeTab(Document* document);
    /// For the window's close event: offers to save what is modified. After true, nothing is kept for recovery.
    bool confirmQuit();
    /// Closes without asking.
    void discard(Document* document);

    /// Reopens the unsaved text of instances that died. Call once at start.
    std::vector<Document*> restoreUnsaved();

    /// The text of each document that differs from its file, or has none.
    TextOverlay overlay() const;
    /// Grows with every change to any document's text.
    std::uint64_t revision() const;

    /// Replaces all markers. `revision` is revision() when the diagnosed text was taken; edits since then are followed.
    /// `texts` holds that text itself, where it is known, in case a file has since changed on disk or been closed.
    void setDiagnostics(Diagnostics diagnostics, std::optional<std::uint64_t> revision = {},
                        const TextOverlay& texts = {});
    const Diagnostics& diagnostics() const;
    /// Opens the file and puts the caret at a place in its present text.
    bool showLocation(const SourceLocation& location);
    /// As showLocation(), for a place in diagnostics(), wherever edits have moved it.
    bool showDiagnosed(const SourceLocation& location);
    /// Applies a fix of diagnostics() as one undo step in each file, or, if the text under it has changed, not at all.
    bool applyFix(const Fix& fix);
    bool canApply(const Fix& fix) const;
    /// Applies the fix on the caret's line, or offers a menu if there are several.
    void fixAtCaret();

    int zoom() const { return m_zoom; }
    void setZoom(int points);
    void promptGoToLine();
    void showNeighbourTab(int step);
    /// Puts the current kernel's experiment, or else the current document, beside the others. A second call joins them.
    void toggleSplit();
    /// They head the context menu while they are enabled.
    void addContextActions(const QList<QAction*>& actions) { m_contextActions << actions; }

signals:
    void documentOpened(clyde::Document* document);
    /// It has left documents(), and is about to be deleted.
    void documentClosed(clyde::Document* document);
    void documentSaved(clyde::Document* document);
    void documentRenamed(clyde::Document* document, const std::string& oldPath);
    /// With null after the last tab closes.
    void currentChanged(clyde::Document* document);
    void textChanged(clyde::Document* document);
    void modifiedChanged(clyde::Document* document);
    /// In the current document, from 1.
    void caretMoved(int line, int column);
    void diagnosticsChanged();
    void fixApplied(const clyde::Fix& fix);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Document* add(const std::string& path, const std::optional<std::string>& diskBytes, std::string_view draft,
                  Tab tab);
    void connectDocument(Document* document);
    std::string unusedUntitledPath(const std::string& name) const;
    QTabWidget* addGroup();
    QTabWidget* groupOf(const Document* document) const;
    Document* sharerOfTab(const Document* document) const;
    void moveToGroup(Document* document, QTabWidget* group);
    void arrangeGroups();
    void followFocus(const QWidget* focus);
    void labelTab(Document* document, const QStringList& names);
    void noteCurrent();
    void reportCaret();
    void labelTabs();
    bool offerToSave(const std::vector<Document*>& candidates);
    bool succeeded(const Result<>& result);
    void tellNotSaved(Document* document, const Error& error);
    void tellOfRecovery(const QString& failure);

    QStackedWidget* m_pages;
    QSplitter* m_splitter;
    std::array<QTabWidget*, 2> m_groups; ///< the second is hidden while it is empty
    QTabWidget* m_tabs;                  ///< the one that has the current document
    QList<QAction*> m_contextActions;
    EmptyState* m_empty;
    NoticeBar* m_notice;
    FindBar* m_findBar;
    DiagnosticTracker* m_tracker;
    DiskWatcher* m_watcher;
    Recovery* m_recovery;
    std::unique_ptr<EditorActions> m_actions;
    Document* m_announced = nullptr; ///< by currentChanged
    QString m_recoveryWarning;
    int m_zoom = 0;
};

} // namespace clyde
