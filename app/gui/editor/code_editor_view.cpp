// The half of CodeEditor that deals with its look, the pointer and the keys.

#include "gui/editor/code_editor.h"
#include "gui/editor/highlighting.h"
#include "gui/editor/marker_layer.h"
#include "gui/editor/scintilla_slots.h"
#include "gui/theme/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

namespace clyde {
namespace {

using Scintilla = QsciScintillaBase;

void highlightBraces(const CodeEditor& editor)
{
    const auto caret = static_cast<long>(editor.caret());
    for (const long at : {caret - 1, caret}) {
        const auto character = static_cast<char>(editor.send(Scintilla::SCI_GETCHARAT, at));
        if (std::string_view("()[]{}").find(character) == std::string_view::npos || editor.isCommentOrString(at))
            continue;
        const long partner = editor.send(Scintilla::SCI_BRACEMATCH, at);
        editor.send(partner < 0 ? Scintilla::SCI_BRACEBADLIGHT : Scintilla::SCI_BRACEHIGHLIGHT, at, partner);
        return;
    }
    editor.send(Scintilla::SCI_BRACEBADLIGHT, -1);
}

/// Scintilla's own fold marks are blurred on a scaled screen.
void paintFoldMarks(const CodeEditor& editor, QPainter& painter)
{
    const int width = static_cast<int>(editor.send(Scintilla::SCI_GETMARGINWIDTHN, FoldMargin));
    const long top = editor.send(Scintilla::SCI_GETFIRSTVISIBLELINE);
    for (long row = 0; row <= editor.send(Scintilla::SCI_LINESONSCREEN); ++row) {
        const long line = editor.send(Scintilla::SCI_DOCLINEFROMVISIBLE, top + row);
        if (line >= editor.lineCount() || editor.send(Scintilla::SCI_VISIBLEFROMDOCLINE, line) != top + row ||
            (editor.send(Scintilla::SCI_GETFOLDLEVEL, line) & Scintilla::SC_FOLDLEVELHEADERFLAG) == 0)
            continue;
        const QRect cell(editor.gutterWidth() - width, static_cast<int>(row) * editor.lineHeight(), width,
                         editor.lineHeight());
        const bool open = editor.send(Scintilla::SCI_GETFOLDEXPANDED, line) != 0;
        icon(open ? "chevron-down" : "chevron-right", open ? Colour::Disabled : Colour::Accent)
            .paint(&painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {10, 10}, cell));
    }
}

} // namespace

void CodeEditor::setUpView()
{
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    send(SCI_SETBUFFEREDDRAW, 0);
    send(SCI_SETIDLESTYLING, SC_IDLESTYLING_TOVISIBLE);
    send(SCI_SETTABWIDTH, 4);
    send(SCI_SETEXTRAASCENT, 2);
    send(SCI_SETEXTRADESCENT, 2);
    send(SCI_SETCARETWIDTH, 2);
    send(SCI_SETCARETLINEVISIBLE, 1);
    send(SCI_SETCARETLINEVISIBLEALWAYS, 1);
    send(SCI_SETXCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 40);
    send(SCI_SETSCROLLWIDTH, 1);
    send(SCI_SETSCROLLWIDTHTRACKING, 1);
    send(SCI_SETMARGINLEFT, 0, 4);
    send(SCI_SETLAYOUTCACHE, SC_CACHE_PAGE);
    send(SCI_ANNOTATIONSETVISIBLE, ANNOTATION_STANDARD);

    send(SCI_SETMARGINTYPEN, IconMargin, SC_MARGIN_BACK);
    send(SCI_SETMARGINTYPEN, NumberMargin, SC_MARGIN_NUMBER);
    send(SCI_SETMARGINTYPEN, CostMargin, SC_MARGIN_BACK);
    send(SCI_SETMARGINTYPEN, HeatMargin, SC_MARGIN_BACK);
    send(SCI_SETMARGINMASKN, FoldMargin, static_cast<long>(SC_MASK_FOLDERS));
    send(SCI_SETMARGINSENSITIVEN, FoldMargin, 1);
    for (unsigned marker = SC_MARKNUM_FOLDEREND; marker <= SC_MARKNUM_FOLDEROPEN; ++marker)
        send(SCI_MARKERDEFINE, marker, SC_MARK_EMPTY);
    send(SCI_SETAUTOMATICFOLD, SC_AUTOMATICFOLD_SHOW | SC_AUTOMATICFOLD_CLICK | SC_AUTOMATICFOLD_CHANGE);
    send(SCI_SETFOLDFLAGS, SC_FOLDFLAG_LINEAFTER_CONTRACTED);

    send(SCI_INDICSETSTYLE, DimIndicator, INDIC_TEXTFORE);
    for (const EditorIndicator box : {MatchIndicator, BraceIndicator}) {
        send(SCI_INDICSETSTYLE, box, INDIC_STRAIGHTBOX);
        send(SCI_INDICSETUNDER, box, 1);
        send(SCI_INDICSETALPHA, box, box == MatchIndicator ? colour(Colour::Match).alpha() : 40);
        send(SCI_INDICSETOUTLINEALPHA, box, box == MatchIndicator ? 255 : 150);
    }
    send(SCI_BRACEHIGHLIGHTINDICATOR, 1, BraceIndicator);
    restyle();
    connect(&Theme::instance(), &Theme::changed, this, &CodeEditor::restyle);
}

void CodeEditor::setUpKeys()
{
    const auto key = [](int code, int modifiers) { return static_cast<std::size_t>(code | modifiers << 16); };
    send(SCI_SETBACKSPACEUNINDENTS, 1);
    send(SCI_SETMULTIPLESELECTION, 1);
    send(SCI_SETADDITIONALSELECTIONTYPING, 1);
    send(SCI_SETMULTIPASTE, SC_MULTIPASTE_EACH);
    send(SCI_ASSIGNCMDKEY, key(SCK_UP, SCMOD_ALT), SCI_MOVESELECTEDLINESUP);
    send(SCI_ASSIGNCMDKEY, key(SCK_DOWN, SCMOD_ALT), SCI_MOVESELECTEDLINESDOWN);
    // Scintilla binds these to edits that a slip of the finger should not make.
    for (const int letter : {Qt::Key_L, Qt::Key_T, Qt::Key_U}) {
        send(SCI_CLEARCMDKEY, key(letter, SCMOD_CTRL));
        send(SCI_CLEARCMDKEY, key(letter, SCMOD_CTRL | SCMOD_SHIFT));
    }
}

void CodeEditor::restyle()
{
    const auto tint = [this](unsigned message, unsigned long slot, Colour name) {
        SendScintilla(message, slot, colour(name));
    };
    const QFont font = monospaceFont();
    SendScintilla(SCI_STYLESETFONT, STYLE_DEFAULT, font.family().toUtf8().constData());
    send(SCI_STYLESETSIZE, STYLE_DEFAULT, font.pointSize() + 1);
    tint(SCI_STYLESETFORE, STYLE_DEFAULT, Colour::Text);
    tint(SCI_STYLESETBACK, STYLE_DEFAULT, Colour::Base);
    send(SCI_STYLECLEARALL);
    colourSyntax(*this);
    tint(SCI_STYLESETFORE, STYLE_LINENUMBER, Colour::SyntaxComment);
    tint(SCI_STYLESETBACK, STYLE_LINENUMBER, Colour::Base);
    tint(SCI_STYLESETFORE, STYLE_BRACEBAD, Colour::Error);
    send(SCI_STYLESETUNDERLINE, STYLE_BRACEBAD, 1);
    tint(SCI_SETFOLDMARGINCOLOUR, 1, Colour::Base);
    tint(SCI_SETFOLDMARGINHICOLOUR, 1, Colour::Base);
    tint(SCI_SETSELBACK, 1, Colour::Selection);
    tint(SCI_INDICSETFORE, DimIndicator, Colour::SyntaxComment);
    tint(SCI_INDICSETFORE, MatchIndicator, Colour::Match);
    tint(SCI_INDICSETFORE, BraceIndicator, Colour::Accent);
    SendScintilla(SCI_SETCARETFORE, colour(Colour::Accent));
    SendScintilla(SCI_SETADDITIONALCARETFORE, colour(Colour::Accent));
    SendScintilla(SCI_SETADDITIONALSELBACK, colour(Colour::Selection));
    SendScintilla(SCI_SETCARETLINEBACK, colour(Colour::Alternate));
    fitMargins();
}

void CodeEditor::fitMargins()
{
    const std::string widest(std::max<std::size_t>(2, std::to_string(lineCount()).size()), '9');
    send(SCI_SETMARGINWIDTHN, IconMargin, lineHeight() + 2);
    send(SCI_SETMARGINWIDTHN, NumberMargin, SendScintilla(SCI_TEXTWIDTH, STYLE_LINENUMBER, widest.c_str()) + 4);
    send(SCI_SETMARGINWIDTHN, FoldMargin, 14);
}

int CodeEditor::gutterWidth() const
{
    return static_cast<int>(send(SCI_GETMARGINWIDTHN, IconMargin) + send(SCI_GETMARGINWIDTHN, NumberMargin) +
                            send(SCI_GETMARGINWIDTHN, CostMargin) + send(SCI_GETMARGINWIDTHN, HeatMargin) +
                            send(SCI_GETMARGINWIDTHN, FoldMargin));
}

int CodeEditor::lineHeight() const
{
    return static_cast<int>(send(SCI_TEXTHEIGHT));
}

int CodeEditor::lineAtHeight(int y) const
{
    return static_cast<int>(send(SCI_DOCLINEFROMVISIBLE, send(SCI_GETFIRSTVISIBLELINE) + y / lineHeight())) + 1;
}

std::vector<std::pair<int, QRect>> CodeEditor::visibleRows() const
{
    std::vector<std::pair<int, QRect>> rows;
    for (int y = 0; y < viewport()->height(); y += lineHeight())
        if (const int line = lineAtHeight(y); line <= lineCount() && (rows.empty() || rows.back().first != line))
            rows.emplace_back(line, QRect(0, rectAt(lineRange(line).start).y(), viewport()->width(), lineHeight()));
    return rows;
}

QFont CodeEditor::noteFont(double scale) const
{
    QFont smaller = font();
    smaller.setPixelSize(std::max(6, qRound(lineHeight() * scale)));
    return smaller;
}

void CodeEditor::setZoom(int points)
{
    send(SCI_SETZOOM, points);
    send(SCI_SETSCROLLWIDTH, 1);
    fitMargins();
}

void CodeEditor::select(ByteRange range)
{
    const int line = lineAt(range.start) - 1;
    send(SCI_ENSUREVISIBLE, line);
    const long row = send(SCI_VISIBLEFROMDOCLINE, line);
    const long top = send(SCI_GETFIRSTVISIBLELINE);
    const long rows = send(SCI_LINESONSCREEN);
    if (row < top || row + send(SCI_ANNOTATIONGETLINES, line) >= top + rows)
        send(SCI_SETFIRSTVISIBLELINE, std::max(0L, row - rows / 3));
    // On another line, scroll sideways no further than that line needs.
    if (line != lineAt(caret()) - 1)
        send(SCI_SETXOFFSET, 0);
    send(SCI_SETSEL, range.start, static_cast<long>(range.end));
    send(SCI_CHOOSECARETX);
    emit caretMoved();
}

QRect CodeEditor::rectAt(std::size_t offset) const
{
    const auto at = static_cast<long>(offset);
    return {static_cast<int>(send(SCI_POINTXFROMPOSITION, 0, at)),
            static_cast<int>(send(SCI_POINTYFROMPOSITION, 0, at)), 1, lineHeight()};
}

void CodeEditor::setDimmedLines(const std::vector<LineRange>& ranges)
{
    send(SCI_SETINDICATORCURRENT, DimIndicator);
    send(SCI_INDICATORCLEARRANGE, 0, static_cast<long>(length()));
    for (const LineRange& lines : ranges) {
        const ByteRange range{lineRange(lines.first).start, lineRange(lines.last).end};
        if (lines.first <= lines.last)
            send(SCI_INDICATORFILLRANGE, range.start, static_cast<long>(range.size()));
    }
}

bool CodeEditor::isDimmed(int line) const
{
    return send(SCI_INDICATORVALUEAT, DimIndicator, static_cast<long>(lineRange(line).start)) != 0;
}

void CodeEditor::noteUpdate(int updated)
{
    if ((updated & SC_UPDATE_CONTENT) != 0)
        fitMargins();
    if ((updated & (SC_UPDATE_CONTENT | SC_UPDATE_SELECTION)) != 0) {
        highlightBraces(*this);
        emit caretMoved();
    }
}

bool CodeEditor::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QsciScintillaBase::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = m_markers->toolTipAt(help->pos());
    QToolTip::showText(help->globalPos(), tip, viewport());
    const long offset = send(SCI_CHARPOSITIONFROMPOINTCLOSE, help->x(), help->y());
    if (tip.isEmpty() && offset >= 0)
        emit hovered(offset, help->globalPos());
    return true;
}

void CodeEditor::paintEvent(QPaintEvent* event)
{
    QsciScintillaBase::paintEvent(event);
    QPainter painter(viewport());
    paintFoldMarks(*this, painter);
    m_markers->paint(painter);
    emit painted(painter);
}

void CodeEditor::wheelEvent(QWheelEvent* event)
{
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return QsciScintillaBase::wheelEvent(event);
    m_wheelAngle += event->angleDelta().y();
    emit zoomRequested(m_wheelAngle / QWheelEvent::DefaultDeltasPerStep);
    m_wheelAngle %= QWheelEvent::DefaultDeltasPerStep;
}

void CodeEditor::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        if (m_markers->press(event->pos()))
            return;
        const long offset = send(SCI_CHARPOSITIONFROMPOINTCLOSE, event->pos().x(), event->pos().y());
        if (event->modifiers() == Qt::ControlModifier && offset >= 0) {
            send(SCI_GOTOPOS, offset);
            emit definitionRequested(offset);
            return;
        }
        if (event->modifiers() == Qt::AltModifier) {
            const long place = send(SCI_POSITIONFROMPOINT, event->pos().x(), event->pos().y());
            send(SCI_ADDSELECTION, place, place);
            return setFocus();
        }
    }
    QsciScintillaBase::mousePressEvent(event);
}

void CodeEditor::mouseMoveEvent(QMouseEvent* event)
{
    QsciScintillaBase::mouseMoveEvent(event);
    if (event->buttons() == Qt::NoButton && m_markers->fixAt(event->pos()))
        viewport()->setCursor(Qt::PointingHandCursor);
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event)
{
    if (event->reason() == QContextMenuEvent::Mouse) {
        const auto offset = static_cast<std::size_t>(send(SCI_POSITIONFROMPOINT, event->x(), event->y()));
        if (offset < selection().start || offset > selection().end)
            send(SCI_GOTOPOS, offset);
    }
    emit contextMenuRequested(event->globalPos());
}

} // namespace clyde
