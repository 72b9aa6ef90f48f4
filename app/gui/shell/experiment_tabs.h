#pragma once

#include "base/result.h"

#include <QObject>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clyde {

class Document;
class EditorArea;
struct SourceFile;

/// Which experiments the editor's tabs stand for, which of them is active, and their text.
class ExperimentTabs : public QObject {
    Q_OBJECT

public:
    explicit ExperimentTabs(EditorArea& editors, QObject* parent = nullptr);

    /// Empty while there is none.
    const std::string& active() const { return m_active; }
    /// Catches up with the tabs now. Otherwise that happens on the next turn of the event loop.
    void followTabs();

    std::string textOf(const std::string& path) const;
    /// The kernel to draft from, while the experiment is neither on disk nor touched by the user; else empty.
    std::string draftedFrom(const std::string& path) const;
    /// Whether the user's latest work on it was in its own text, which may therefore be half typed.
    bool isBeingTyped(const std::string& path) const;

    /// An undoable edit. It opens the experiment's tab in the background if need be.
    void edit(const std::string& path, const std::string& text, const QString& gesture = {});
    void undo(const std::string& path);
    void redo(const std::string& path);
    void takeDraft(const std::string& path, const std::string& text);
    /// Learns which headers belong to an experiment.
    void noteFiles(const std::string& path, const std::vector<const SourceFile*>& files);

signals:
    void activeChanged();
    void closed(const std::string& path);
    /// Save As has taken the active experiment, whose text was `oldText`, to another path.
    void moved(const std::string& from, const std::string& to, const std::string& oldText);
    /// The user typed in a document, or it followed its file.
    void typed(const std::string& documentPath);
    /// The text of an experiment has changed, by whatever means.
    void textChanged(const std::string& path);

private:
    struct Entry {
        std::string kernel; ///< the one that it lies beside, if it was reached from there
        std::string draft;
        std::set<std::string> files; ///< sources and headers, as last built
        bool wasTypedLast = false;
    };

    /// The sources that an experiment's text names.
    struct Sources {
        std::string text;
        std::vector<std::string> paths;
    };

    const std::vector<std::string>& sourcesOf(const std::string& path) const;
    std::string experimentFor(const std::string& file) const;
    bool uses(const std::string& path, const std::string& file) const;
    bool isInUse(const std::string& path) const;
    void activate(const std::string& path, const std::string& file);
    void dropUnused();
    Document* documentOf(const std::string& path);
    void noteTextChange(const Document* document);
    void saveWithSource(const Document* source);
    void moveWithKernel(const Document* kernel, const std::string& oldPath);
    void keepPathsTrue(Document* experiment, const std::string& oldPath);

    EditorArea& m_editors;
    std::map<std::string, Entry> m_entries;
    mutable std::map<std::string, Sources> m_sources; ///< as last read
    std::string m_active;
    bool m_isEditing = false;
};

} // namespace clyde
