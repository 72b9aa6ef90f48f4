#pragma once

#include "diagnostics/diagnostic.h"

#include <QHash>
#include <QObject>

#include <functional>
#include <memory>
#include <optional>

class QAction;

namespace clyde {

class Document;
class EditorArea;
class Lookup;
class TypingAid;
class WorkbenchContext;

/// Gives every OpenCL C document completion, signature help, hover, navigation, renaming, formatting and snippets.
/// Experiments get completion and hover.
class CodeAssistant : public QObject {
    Q_OBJECT

public:
    CodeAssistant(EditorArea& editors, WorkbenchContext& context, QObject* parent = nullptr);
    ~CodeAssistant() override;

    /// For a menu.
    QList<QAction*> actions() const { return m_actions; }

signals:
    void referencesFound(const QString& name, const std::vector<clyde::SourceLocation>& places);

private:
    QAction* addCommand(const char* name, const QString& text, const QKeySequence& keys,
                        const std::function<void(Document*)>& command);
    void attach(Document* document);
    void enableCommands();
    void describe(Document* document, std::size_t offset, std::optional<QPoint> pointer);
    void goToDefinition(Document* document, std::size_t offset);
    void findReferences(Document* document);
    void rename(Document* document);
    void applyEdits(const std::vector<Replacement>& edits);
    void format(Document* document);
    void showOutline(Document* document);
    void jump(const SourceLocation& location);
    void goBack();

    EditorArea& m_editors;
    std::unique_ptr<Lookup> m_lookup;
    QString m_renameNotice;
    QHash<const Document*, TypingAid*> m_aids;
    QList<QAction*> m_actions;
    QAction* m_back = nullptr;
    std::vector<SourceLocation> m_jumpedFrom;
};

} // namespace clyde
