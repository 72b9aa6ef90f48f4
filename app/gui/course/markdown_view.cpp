#include "gui/course/markdown_view.h"

#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"

#include <QApplication>
#include <QDesktopServices>
#include <QDir>
#include <QImageReader>
#include <QPointer>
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

void spaceBlock(const QTextBlock& block, int unit)
{
    QTextBlockFormat format = block.blockFormat();
    const bool goesOn = (isCode(block) && isCode(block.previous())) || !block.previous().isValid();
    format.setTopMargin(goesOn ? 0 : format.headingLevel() > 0 ? unit : block.textList() ? unit / 4 : unit * 2 / 3);
    format.setBottomMargin(0);
    if (isCode(block)) {
        format.setNonBreakableLines(false);
        format.setBackground(colour(Colour::Hover));
        format.setTextIndent(unit * 0.6);
        format.setLineHeight(unit * 1.3, QTextBlockFormat::FixedHeight);
    } else {
        format.setLineHeight(unit / 4.0, QTextBlockFormat::LineDistanceHeight);
    }
    QTextCursor(block).setBlockFormat(format);
}

} // namespace

MarkdownView::MarkdownView(const std::string& markdown, const std::string& folder)
    : m_markdown(QString::fromStdString(markdown)), m_folder(QString::fromStdString(folder))
{
    setAccessibleName(tr("Lesson text"));
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    viewport()->setAutoFillBackground(false);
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
    for (QTextBlock block = text->begin(); block.isValid(); block = block.next()) {
        spaceBlock(block, unit);
        const QList<QTextLayout::FormatRange> runs = block.textFormats();
        for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
            QTextCursor cursor(text);
            cursor.setPosition(block.position() + run->start);
            cursor.setPosition(cursor.position() + run->length, QTextCursor::KeepAnchor);
            if (run->format.isImageFormat())
                confinePicture(cursor, m_folder, 19 * unit);
            else
                restyleRun(cursor, isCode(block), type.pointSizeF());
        }
    }
    const QPointer<QTextDocument> before = document();
    setDocument(text);
    delete before;
    fitHeight();
}

void MarkdownView::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    fitHeight();
}

void MarkdownView::fitHeight()
{
    document()->setTextWidth(viewport()->width());
    setFixedHeight(qCeil(document()->size().height()));
}

} // namespace clyde
