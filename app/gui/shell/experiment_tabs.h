#pragma once

#include <QObject>

#include <string>

namespace clyde {

class Document;
class EditorArea;
class Workspace;

/// Tells a workspace what the editor's tabs hold, and keeps experiments' tabs with their kernels'.
class ExperimentTabs : public QObject {
    Q_OBJECT

public:
    ExperimentTabs(EditorArea& editors, Workspace& workspace);

    /// The experiment that the current tab stands for. Empty while there is none.
    const std::string& active() const { return m_active; }
    /// Catches up with the tabs now. Otherwise that happens on the next turn of the event loop.
    void followTabs();

    /// An undoable edit. It opens the experiment's tab in the background if need be.
    void edit(const std::string& path, const std::string& text, const QString& gesture = {});
    /// Document::undo or Document::redo, on the active experiment.
    void travel(void (Document::*step)());
    void takeDraft(const std::string& path, const std::string& text);

signals:
    void activeChanged();
    void closed(const std::string& path);
    /// The user typed in a document, or it followed its file.
    void typed();
    /// The text of the active experiment has changed, by whatever means.
    void textChanged();

private:
    void mirror(const Document* document);
    void activate(const std::string& file);
    Document* documentOf(const std::string& path);
    void noteTextChange(const Document* document);
    void saveWithSource(const Document* source);
    void moveWithKernel(const Document* kernel, const std::string& oldPath);
    void offerOwnExperiment(const Document* kernel, const std::string& oldPath);
    void followScript(const Document* script, const std::string& oldPath);
    void keepPathsTrue(Document* experiment, const std::string& oldPath);

    EditorArea& m_editors;
    Workspace& m_workspace;
    std::string m_active;
    bool m_isEditing = false;
};

} // namespace clyde
