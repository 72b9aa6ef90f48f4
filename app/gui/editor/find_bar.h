#pragma once

#include "gui/editor/text_edit.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

#include <functional>
#include <optional>
#include <string>
#include <vector>

class QLabel;
class QLineEdit;
class QToolButton;

namespace clyde {

class CodeEditor;

/// Finds and replaces in one editor at a time.
class FindBar : public QWidget {
    Q_OBJECT

public:
    /// Escape closes the bar from anywhere in `parent`.
    explicit FindBar(QWidget* parent);

    void setEditor(CodeEditor* editor);
    /// Shows the bar, seeded with the selection, and takes the keyboard.
    void start(bool withReplace);
    /// Selects the next match, or the previous if `direction` is negative, wrapping round.
    void step(int direction);
    void replaceCurrent();
    void replaceEvery();

signals:
    void shownChanged(bool shown);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void build();
    /// Calls `visit` with each match while that is Scintilla's target.
    void search(const std::function<void(ByteRange)>& visit) const;
    /// Searches, and highlights what it finds, unless neither the text nor the question has changed.
    const std::vector<ByteRange>& matches();
    std::string replacementFor(ByteRange match) const;
    void selectFrom(std::size_t offset, int direction);
    /// Searches anew as the question changes. With no match, the selection goes back to where the typing began.
    void restart();
    void refresh();
    void clearHighlights();
    void finish();

    QPointer<CodeEditor> m_editor;
    std::optional<std::vector<ByteRange>> m_matches;
    ByteRange m_beforeTyping;
    ByteRange m_afterTyping;
    QLineEdit* m_find = nullptr;
    QLineEdit* m_replace = nullptr;
    QWidget* m_replaceButtons = nullptr;
    QToolButton* m_matchCase = nullptr;
    QToolButton* m_wholeWords = nullptr;
    QToolButton* m_pattern = nullptr;
    QLabel* m_status = nullptr;
    QTimer m_refreshTimer;
};

} // namespace clyde
