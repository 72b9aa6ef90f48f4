#pragma once

#include "base/result.h"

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

/// Gives every OpenCL C document completion, signature help, hover, go to definition, an outline and snippets.
/// Experiments get completion and hover.
class CodeAssistant : public QObject {
    Q_OBJECT

public:
    CodeAssistant(EditorArea& editors, WorkbenchContext& context, QObject* parent = nullptr);
    ~CodeAssistant() override;

    /// For a menu. Their object names are complete, signature, describe, definition, back, outline and snippet.
    QList<QAction*> actions() const { return m_actions; }

private:
    QAction* addCommand(const char* name, const QString& text, const QKeySequence& keys,
                        const std::function<void(Document*)>& command);
    void attach(Document* document);
    void enableCommands();
    void describe(Document* document, std::size_t offset, std::optional<QPoint> pointer);
    void goToDefinition(Document* document, std::size_t offset);
    void showOutline(Document* document);
    void jump(const SourceLocation& location);
    void goBack();

    EditorArea& m_editors;
    std::unique_ptr<Lookup> m_lookup;
    QHash<const Document*, TypingAid*> m_aids;
    QList<QAction*> m_actions;
    QAction* m_back = nullptr;
    std::vector<SourceLocation> m_jumpedFrom;
};

} // namespace clyde
