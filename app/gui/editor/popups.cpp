#include "gui/editor/popups.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"

#include <QKeyEvent>
#include <QScreen>
#include <QScrollBar>

namespace clyde {
namespace {

constexpr int maxCompletionRows = 200;
constexpr int visibleCompletionRows = 9;

/// Shows `popup` beside the line of `offset`, on the other side if the screen has no room.
void showBeside(QWidget* popup, const CodeEditor* editor, std::size_t offset, bool above)
{
    const QRect screen = editor->screen()->availableGeometry();
    const QPoint top = editor->viewport()->mapToGlobal(editor->rectAt(offset).topLeft());
    const int upper = top.y() - popup->height() - 1;
    const int lower = top.y() + editor->lineHeight() + 1;
    const bool goesAbove = above ? upper >= screen.top() : lower + popup->height() > screen.bottom();
    popup->move(qMax(screen.left(), qMin(top.x() - 4, screen.right() - popup->width())), goesAbove ? upper : lower);
    popup->show();
}

void attach(QWidget* popup, CodeEditor* editor)
{
    popup->setWindowFlags(Qt::ToolTip);
    popup->setAttribute(Qt::WA_ShowWithoutActivating);
    popup->setFocusPolicy(Qt::NoFocus);
    editor->installEventFilter(popup);
    QObject::connect(editor->verticalScrollBar(), &QScrollBar::actionTriggered, popup, &QWidget::hide);
}

/// Hides `popup` on what ends its use. Returns whether the event was spent on that.
bool dismissOn(QWidget* popup, QEvent* event)
{
    if (event->type() == QEvent::FocusOut || event->type() == QEvent::Hide)
        popup->hide();
    if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) ||
        static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return false;
    if (event->type() == QEvent::KeyPress)
        popup->hide();
    event->accept();
    return true;
}

} // namespace

CompletionPopup::CompletionPopup(CodeEditor* editor) : QTreeWidget(editor), m_editor(editor)
{
    attach(this, editor);
    setAccessibleName(tr("Completions"));
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFont(monospaceFont());
    connect(this, &QTreeWidget::itemClicked, this, &CompletionPopup::insertCurrent);
    connect(editor, &CodeEditor::caretMoved, this, [this] {
        if (isVisible() && m_editor->caret() != m_narrowedAt)
            narrow();
    });
}

void CompletionPopup::offer(std::size_t start, std::vector<Completion> completions)
{
    m_start = start;
    m_completions = std::move(completions);
    narrow();
}

void CompletionPopup::narrow()
{
    clear();
    m_narrowedAt = m_editor->caret();
    const QString typed = QString::fromStdString(m_editor->bytes({m_start, m_narrowedAt}));
    // Labels that start with the typed text come before those that only hold it.
    for (const bool atStart : {true, false}) {
        for (std::size_t i = 0; i < m_completions.size() && topLevelItemCount() < maxCompletionRows; ++i) {
            const qsizetype at = m_completions[i].label.indexOf(typed, 0, Qt::CaseInsensitive);
            if (atStart ? at != 0 : at <= 0)
                continue;
            auto* item = new QTreeWidgetItem(this, {m_completions[i].label, m_completions[i].detail});
            item->setData(0, Qt::UserRole, static_cast<int>(i));
            item->setForeground(1, colour(Colour::Muted));
        }
    }
    if (topLevelItemCount() == 0 || m_narrowedAt < m_start)
        return hide();
    setCurrentItem(topLevelItem(0));
    setColumnWidth(0, sizeHintForColumn(0) + 16);
    resize(qBound(200, columnWidth(0) + sizeHintForColumn(1) + 24, 620),
           qMin(topLevelItemCount(), visibleCompletionRows) * sizeHintForRow(0) + 2 * frameWidth());
    showBeside(this, m_editor, m_start, false);
}

void CompletionPopup::insertCurrent()
{
    const Completion chosen = m_completions[currentItem()->data(0, Qt::UserRole).toUInt()];
    hide();
    m_editor->insertSnippet({m_start, m_editor->caret()},
                            chosen.snippet.empty() ? chosen.label.toStdString() : chosen.snippet);
    emit inserted(chosen);
}

bool CompletionPopup::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_editor || !isVisible())
        return QTreeWidget::eventFilter(watched, event);
    if (event->type() != QEvent::KeyPress)
        return dismissOn(this, event);
    // The caret's move is reported only at the next paint, which a fast typist outruns.
    if (m_editor->caret() != m_narrowedAt)
        narrow();
    if (!isVisible())
        return false;
    switch (auto* key = static_cast<QKeyEvent*>(event); key->key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Tab:
        insertCurrent();
        return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        keyPressEvent(key);
        return true;
    default:
        return dismissOn(this, event);
    }
}

CallTip::CallTip(CodeEditor* editor) : QLabel(editor), m_editor(editor)
{
    attach(this, editor);
    setTextFormat(Qt::RichText);
    setFrameShape(QFrame::StyledPanel);
    setMargin(5);
    setBackgroundColour(this, Colour::Raised);
}

void CallTip::present(std::size_t offset, std::string_view signature, ByteRange active, const QString& note)
{
    const auto part = [signature](std::size_t from, std::size_t to) {
        return asRichText(QString::fromUtf8(signature.substr(qMin(from, signature.size()), to - from)));
    };
    QString html = QString("<code>%1<b style='color:%2'>%3</b>%4</code>")
                       .arg(part(0, active.start), colour(Colour::Accent).name(), part(active.start, active.end),
                            part(active.end, signature.size()));
    if (!note.isEmpty())
        html += QString("<br><span style='color:%1'>%2</span>").arg(colour(Colour::Muted).name(), asRichText(note));
    constexpr int maxWidth = 680;
    setText(html);
    setWordWrap(false);
    const QSize unwrapped = sizeHint();
    setWordWrap(unwrapped.width() > maxWidth);
    resize(wordWrap() ? QSize(maxWidth, heightForWidth(maxWidth)) : unwrapped);
    showBeside(this, m_editor, offset, true);
}

bool CallTip::eventFilter(QObject*, QEvent* event)
{
    return isVisible() && dismissOn(this, event);
}

} // namespace clyde
