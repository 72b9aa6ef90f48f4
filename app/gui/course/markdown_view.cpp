#include "gui/course/markdown_view.h"

#include "gui/editor/presentation.h"
#include "gui/theme/flat_shapes.h"
#include "gui/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QDesktopServices>
#include <QDir>
#include <QImageReader>
#include <QPainter>
#include <QPointer>
#include <QScrollBar>
#include <QTextBlock>
#include <QtMath>

namespace clyde {
namespace {

constexpr int longestLessonPicture = 4096;

/// Null unless `name` leads, links followed, to a modest picture inside the folder.
QImage pictureInside(const QString& folder, const QString& name)
{
    const QFileInfo file(QDir(folder).filePath(name));
    if (!file.isFile() || !file.canonicalFilePath().startsWith(QFileInfo(folder).canonicalFilePath() + '/'))
        return {};
    QImageReader reader(file.filePath(), file.suffix().toLower() == "png" ? "png" : "jpeg");
    reader.setAutoDetectImageFormat(false);
    const QSize size = reader.size();
    return size.isValid() && std::max(size.width(), size.height()) <= longestLessonPicture ? reader.read() : QImage();
}

/// Qt would load any name that a picture keeps, so each gets a name of ours, or turns into text.
void confinePicture(QTextCursor& cursor, const QString& folder, int room)
{
    const QString name = cursor.charFormat().toImageFormat().name();
    const QImage picture = pictureInside(folder, name);
    if (picture.isNull())
        return cursor.insertText(MarkdownView::tr("[Not a picture in the lesson's folder: %1]").arg(name), {});
    QTextImageFormat format;
    format.setName(QString("lesson-picture:%1").arg(cursor.selectionStart()));
    format.setWidth(std::min(picture.width(), room));
    cursor.document()->addResource(QTextDocument::ImageResource, format.name(), picture);
    cursor.insertImage(format);
}

void restyleRun(QTextCursor& cursor, bool inCodeBlock, double size)
{
    QTextCharFormat format = cursor.charFormat();
    if (inCodeBlock || format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies)) {
        format.setFontFamilies({monospaceFont().family()});
        format.setFontPointSize(size * 0.95);
        format.setForeground(colour(inCodeBlock ? Colour::Text : Colour::SyntaxType));
    }
    if (format.hasProperty(QTextFormat::FontSizeAdjustment)) {
        format.clearProperty(QTextFormat::FontSizeAdjustment);
        format.setFontPointSize(size * 1.15);
    }
    if (const QString scheme = QUrl(format.anchorHref()).scheme(); scheme == "https" || scheme == "http") {
        format.setToolTip(asRichText(format.anchorHref()));
    } else if (format.isAnchor()) {
        format.setAnchor(false);
        format.clearProperty(QTextFormat::AnchorHref);
        format.clearForeground();
        format.setFontUnderline(false);
    }
    cursor.setCharFormat(format);
}

bool isCode(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

/// The room around a block of code, inside its shading.
constexpr int codePadding = 6;

void spaceBlock(const QTextBlock& block, int unit)
{
    QTextBlockFormat format = block.blockFormat();
    int gap = format.headingLevel() > 0 ? unit : block.textList() ? unit / 4 : unit / 2;
    if (!block.previous().isValid() || (isCode(block) && isCode(block.previous())))
        gap = 0;
    format.setTopMargin(gap + (isCode(block) != isCode(block.previous()) ? codePadding : 0));
    format.setBottomMargin(0);
    format.setLineHeight(unit / 4.0, QTextBlockFormat::LineDistanceHeight);
    format.setNonBreakableLines(false);
    if (isCode(block))
        format.setLeftMargin(codePadding + 2);
    QTextCursor(block).setBlockFormat(format);
}

} // namespace

MarkdownView::MarkdownView(const std::string& markdown, const std::string& folder)
    : m_markdown(QString::fromStdString(markdown)), m_folder(QString::fromStdString(folder))
{
    m_markdown.replace("![](", "![picture]("); // Qt drops a picture that has no words
    setAccessibleName(tr("Lesson text"));
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    viewport()->setAutoFillBackground(false);
    // With nothing of its own to scroll, it leaves the wheel and the keys to the page.
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, [this] { verticalScrollBar()->setRange(0, 0); });
    connect(this, &QTextBrowser::anchorClicked, this, [](const QUrl& url) { QDesktopServices::openUrl(url); });
    connect(&Theme::instance(), &Theme::changed, this, &MarkdownView::typeset);
    typeset();
}

void MarkdownView::typeset()
{
    // It is made safe before any view lays it out.
    auto* text = new QTextDocument(this);
    QFont type = QApplication::font();
    type.setPointSizeF(type.pointSizeF() * 1.08);
    const int unit = QFontMetrics(type).height();
    text->setDefaultFont(type);
    text->setDocumentMargin(0);
    text->setIndentWidth(unit * 1.4);
    text->setMarkdown(m_markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                      QTextDocument::MarkdownNoHTML);
    bool hasLinks = false;
    for (QTextBlock block = text->begin(); block.isValid(); block = block.next()) {
        spaceBlock(block, unit);
        QList<QTextLayout::FormatRange> runs = block.textFormats();
        std::ranges::reverse(runs); // so that a replacement moves no run that is yet to come
        for (const QTextLayout::FormatRange& run : std::as_const(runs)) {
            QTextCursor cursor(text);
            cursor.setPosition(block.position() + run.start);
            cursor.setPosition(cursor.position() + run.length, QTextCursor::KeepAnchor);
            if (run.format.isImageFormat())
                confinePicture(cursor, m_folder, 19 * unit);
            else
                restyleRun(cursor, isCode(block), type.pointSizeF());
            hasLinks = hasLinks || cursor.charFormat().isAnchor();
        }
    }
    setFocusPolicy(hasLinks ? Qt::StrongFocus : Qt::ClickFocus);
    const QPointer<QTextDocument> before = document();
    setDocument(text);
    delete before;
    fitHeight();
}

void MarkdownView::paintEvent(QPaintEvent* event)
{
    QPainter painter(viewport());
    QRectF code;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (!isCode(block))
            continue;
        code |= document()->documentLayout()->blockBoundingRect(block).adjusted(0, 0, 1, 0);
        if (!isCode(block.next())) {
            const QRectF lines = std::exchange(code, {});
            flat::drawBox(&painter,
                          QRectF(0, lines.top() - codePadding, viewport()->width(), lines.height() + 2 * codePadding),
                          colour(Colour::Hover));
        }
    }
    painter.end();
    QTextBrowser::paintEvent(event);
}

void MarkdownView::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    fitHeight();
}

void MarkdownView::fitHeight()
{
    document()->setTextWidth(viewport()->width());
    setFixedHeight(qCeil(document()->size().height()) + (isCode(document()->lastBlock()) ? codePadding : 0));
}

} // namespace clyde
