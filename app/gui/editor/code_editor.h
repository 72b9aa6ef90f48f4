#pragma once

#include "base/source_location.h"
#include "gui/editor/text_edit.h"

#include <QPainter>
#include <Qsci/qsciscintillabase.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

class MarkerLayer;

/// Edits bytes, shown as UTF-8; those that the user leaves alone never change. Offsets are in bytes, and lines and
/// columns count from 1, as in base/text.h. send() reaches the rest of Scintilla.
class CodeEditor : public QsciScintillaBase {
    Q_OBJECT

public:
    enum class Language { Plain, OpenCl, Toml, Python };
    struct LineRange {
        int first = 0;
        int last = 0;
    };

    explicit CodeEditor(QWidget* parent = nullptr);

    long send(unsigned message, std::size_t first = 0, long second = 0) const
    {
        return SendScintilla(message, first, second);
    }

    Language language() const { return m_language; }
    void setLanguage(Language language);

    /// Valid until the next edit.
    std::string_view bytes() const;
    std::string bytes(ByteRange range) const;
    std::size_t length() const;
    /// Starts afresh, with no undo history.
    void load(std::string_view text);
    /// Makes the smallest edit that gives `text`, as one undo step. Calls in a row with the same non-empty `gesture`
    /// share that step.
    void replaceText(std::string_view text, const QString& gesture = {});
    struct Splice {
        ByteRange range;
        std::string text;
    };
    /// Replaces ranges that do not overlap, as one undo step.
    void splice(std::vector<Splice> splices);
    /// Replaces `range` as if typed: further lines take this line's indentation and the file's line end, each tab
    /// is one level of indentation, and the caret goes to "$0" or else the end.
    void insertSnippet(ByteRange range, std::string_view snippet);
    /// Makes new lines end and indent as those of the present text do.
    void adoptConventions();
    std::string_view lineEnd() const;
    const std::string& indentUnit() const { return m_indentUnit; }
    /// The blanks that a line starts with.
    ByteRange indentationOf(int line) const;
    bool canUndo() const { return send(SCI_CANUNDO) != 0; }
    bool canRedo() const { return send(SCI_CANREDO) != 0; }
    void undo();
    void redo();
    /// Whether the text has been edited since load() or markUnedited().
    bool isEdited() const;
    void markUnedited();

    std::size_t caret() const;
    ByteRange selection() const;
    /// Unfolds and scrolls to `range`, and selects it with the caret at its end.
    void select(ByteRange range);
    int lineCount() const;
    int lineAt(std::size_t offset) const;
    /// Without its line end.
    ByteRange lineRange(int line) const;
    std::size_t offsetOf(int line, int column) const;
    /// With no file.
    SourceLocation locationOf(std::size_t offset) const;
    ByteRange wordAt(std::size_t offset) const;
    bool isCommentOrString(std::size_t offset) const;
    /// The line-high place where the character at `offset` starts, in the viewport's coordinates.
    QRect rectAt(std::size_t offset) const;

    /// Fades lines, such as inactive preprocessor branches. They follow edits.
    void setDimmedLines(const std::vector<LineRange>& ranges);
    bool isDimmed(int line) const;
    /// The viewport's x where the gutter ends.
    int gutterWidth() const;
    int lineHeight() const;
    /// The line at a y of the viewport.
    int lineAtHeight(int y) const;
    /// The lines in view, each with its row in the viewport.
    std::vector<std::pair<int, QRect>> visibleRows() const;
    /// For notes beside the code. `scale` is its size as a share of a line's height.
    QFont noteFont(double scale) const;
    void setZoom(int points);
    MarkerLayer* markers() const { return m_markers; }

signals:
    /// Each change of the bytes, as it happens; the bulk of a very long series comes as one. Do not edit in response.
    void spliced(const clyde::TextEdit& edit, std::string_view removed);
    /// After a change; once for all of a key press, replaceText(), splice(), undo() or redo().
    void textChanged();
    void caretMoved();
    /// After the user has typed a character.
    void characterTyped(int character);
    /// The pointer rests on a character that has no marker.
    void hovered(std::size_t offset, const QPoint& globalPosition);
    /// Ctrl+click.
    void definitionRequested(std::size_t offset);
    void editedChanged();
    void contextMenuRequested(const QPoint& globalPosition);
    void zoomRequested(int steps);
    /// The text has been drawn, and `painter` may add to it.
    void painted(QPainter& painter);

protected:
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    QByteArray fromMimeData(const QMimeData* source, bool& rectangular) const override;
    QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;

private:
    template <typename Edits>
    void asOneChange(Edits edits);
    void replaceRange(ByteRange range, std::string_view text);
    void noteModification(int offset, int type, const char* text, int size);
    void noteUpdate(int updated);
    void setUpView();
    void setUpKeys();
    void restyle();
    void fitMargins();

    Language m_language = Language::Plain;
    MarkerLayer* m_markers = nullptr;
    std::string m_indentUnit;
    QString m_gesture; ///< of the newest undo step
    bool m_inChange = false;
    int m_editsInChange = 0;
    std::optional<std::string> m_textLastReported; ///< while edits go unreported
    int m_wheelAngle = 0;
};

} // namespace clyde
