#pragma once

#include "gui/editor/text_edit.h"

#include <QLabel>
#include <QTreeWidget>

#include <string>
#include <vector>

namespace clyde {

class CodeEditor;

struct Completion {
    QString label;
    QString detail;      ///< shown muted, beside the label
    std::string snippet; ///< as for CodeEditor::insertSnippet(); the label if empty
};

/// A list under the caret that narrows as the user types on. Enter or Tab inserts, and Escape closes.
class CompletionPopup : public QTreeWidget {
    Q_OBJECT

public:
    explicit CompletionPopup(CodeEditor* editor);

    /// Offers those of `completions` that match the text from `start` to the caret, keeping their order.
    void offer(std::size_t start, std::vector<Completion> completions);

signals:
    void inserted(const clyde::Completion& completion);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void narrow();
    void insertCurrent();

    CodeEditor* m_editor;
    std::size_t m_start = 0;
    std::size_t m_narrowedAt = 0; ///< the caret, when the list was last filled
    std::vector<Completion> m_completions;
};

/// A signature above the caret's line. It stays until hide(), Escape, scrolling or loss of focus.
class CallTip : public QLabel {
    Q_OBJECT

public:
    explicit CallTip(CodeEditor* editor);

    /// All plain text. `active` is the part of `signature` to stress.
    void present(std::size_t offset, std::string_view signature, ByteRange active, const QString& note = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    CodeEditor* m_editor;
};

} // namespace clyde
