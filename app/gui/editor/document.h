#pragma once

#include "base/result.h"
#include "gui/editor/host_highlighting.h"

#include <QWidget>

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

class CodeEditor;
class NoticeBar;

/// A file's bytes, or nothing if there is no such file.
Result<std::optional<std::string>> readIfExists(const std::string& path);

/// A file being edited: one tab's page. Its path is absolute, and need not exist on disk.
class Document : public QWidget {
    Q_OBJECT

public:
    /// `diskBytes` is what the file holds, if it exists.
    Document(std::string path, const std::optional<std::string>& diskBytes, QWidget* parent = nullptr);

    const std::string& path() const { return m_path; }
    QString name() const;
    CodeEditor* editor() const { return m_editor; }
    NoticeBar* notice() const { return m_notice; }

    /// Without the byte-order mark, which the file keeps.
    std::string text() const;
    /// The smallest edit that gives `text`, as one undo step, shared by calls in a row with the same non-empty
    /// `gesture`.
    void replaceText(std::string_view text, const QString& gesture = {});
    /// For a file that is not on disk: text that a program made, which closing may drop without asking.
    void setDraft(std::string_view text);
    void undo();
    void redo();

    /// Whether closing would lose something.
    bool isModified() const;
    bool existsOnDisk() const { return !m_diskHash.empty(); }
    /// Whether the user has yet to choose its place.
    bool isUntitled() const;
    static std::string untitledFolder();

    /// Writes atomically. Refuses, and offers the choice in the bar, if the file on disk is not the one last seen.
    Result<> save();
    /// Replaces whatever is at `path`.
    Result<> saveAs(const std::string& path);
    /// Follows a change on disk if nothing would be lost, and otherwise offers the choice.
    void checkDisk();
    bool hasConflict() const { return m_hasConflict; }

    /// Stands for the version on disk that the text was edited from.
    const std::string& diskHash() const { return m_diskHash; }
    /// Brings back unsaved text that was edited from the version with that hash.
    void restore(std::string_view text, const std::string& diskHash);

signals:
    void textChanged();
    /// isModified(), existsOnDisk() or path() may have changed.
    void stateChanged();
    void saved();
    /// The user chose to save in the bar.
    void saveAsked();
    void renamed(const std::string& oldPath);

private:
    std::string fileBytes() const;
    void noteDeletion();
    void reload(std::string_view diskBytes);
    void offerChoice(const std::string& diskBytes);
    void settle(std::string_view diskBytes);

    std::string m_path;
    std::string m_diskHash;     ///< empty if there is no file
    std::string m_conflictHash; ///< of the version that the bar offers
    CodeEditor* m_editor;
    NoticeBar* m_notice;
    HostHighlighter m_hostHighlighter;
    bool m_hasBom = false;
    bool m_hasConflict = false;
    bool m_isOnlyCopy = false; ///< the file was deleted, or is to be overwritten
};

} // namespace clyde
