#include "gui/help/manual_window.h"

#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"
#include "system/files.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace clyde {
namespace {

QDir manualFolder()
{
    return {QCoreApplication::applicationDirPath() + "/../share/clyde/manual"};
}

QString textOfPage(const QString& page)
{
    static const QRegularExpression comment("<!--.*-->\n");
    return QString::fromStdString(readFile(manualFolder().filePath(page).toStdString()).value_or("")).remove(comment);
}

QString anchorOfHeading(const QString& heading)
{
    static const QRegularExpression punctuation("[^a-z0-9 _-]");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

void restyleBlock(const QTextBlock& block, int unit, int room)
{
    QTextCursor cursor(block);
    QTextBlockFormat spacing = block.blockFormat();
    const bool isCode = spacing.hasProperty(QTextFormat::BlockCodeLanguage);
    const bool followsCode = block.previous().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
    spacing.setTopMargin(cursor.currentTable() || (isCode && followsCode) ? 0
                         : spacing.headingLevel() > 1                     ? unit
                                                                          : unit / 2);
    spacing.setBottomMargin(0);
    if (isCode)
        spacing.setBackground(colour(Colour::Hover));
    cursor.setBlockFormat(spacing);
    for (QTextLayout::FormatRange run : block.textFormats()) {
        cursor.setPosition(block.position() + run.start);
        cursor.setPosition(cursor.position() + run.length, QTextCursor::KeepAnchor);
        if (run.format.isImageFormat()) {
            run.format.setProperty(QTextFormat::ImageWidth, room);
        } else if (isCode || run.format.fontFixedPitch() || run.format.hasProperty(QTextFormat::FontFamilies)) {
            run.format.setFontFamilies({monospaceFont().family()});
            run.format.setFontPointSize(QApplication::font().pointSizeF());
        }
        cursor.setCharFormat(run.format);
    }
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QWidget(parent, Qt::Window), m_search(new QLineEdit), m_list(new QListWidget), m_text(new QTextBrowser)
{
    setWindowTitle(tr("Clyde Manual"));
    m_search->setAccessibleName(tr("Search the manual"));
    m_search->setPlaceholderText(m_search->accessibleName());
    m_search->setClearButtonEnabled(true);
    m_list->setAccessibleName(tr("Pages"));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setAccessibleName(tr("Manual"));
    m_text->setOpenLinks(false);
    m_text->setSearchPaths({manualFolder().path()});
    auto* side = new QWidget;
    stackParts(side, {{m_search}, {m_list, 1}})->setSpacing(6);
    side->setFixedWidth(17 * fontMetrics().height());
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(side);
    layout->addWidget(m_text, 1);
    resize(QSize(72, 46) * fontMetrics().height());

    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::list);
    connect(m_search, &QLineEdit::returnPressed, this,
            [this] { m_list->setCurrentRow((m_list->currentRow() + 1) % std::max(m_list->count(), 1)); });
    connect(m_list, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item)
            open(item->data(Qt::UserRole).toString());
    });
    connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        const QString link = url.toString().startsWith('#') ? m_page + url.toString() : url.toString();
        if (url.isRelative() && link.section('#', 0, 0).endsWith(".md"))
            open(link);
        else
            QDesktopServices::openUrl(url.isRelative() ? QUrl::fromLocalFile(manualFolder().filePath(link)) : url);
    });
    connect(&Theme::instance(), &Theme::changed, this, &ManualWindow::typeset);
    new QShortcut(QKeySequence::Find, this, m_search, qOverload<>(&QWidget::setFocus));
    new QShortcut(Qt::Key_Escape, this, this, &QWidget::close);
    readPages();
    list();
}

void ManualWindow::readPages()
{
    for (const QString& page : manualFolder().entryList({"*.md"})) {
        QString title;
        bool isCode = false;
        for (const QString& line : textOfPage(page).split('\n')) {
            isCode = isCode != line.startsWith("```");
            const QString heading = line.section(' ', 1);
            if (title.isEmpty())
                m_sections.push_back({page, title = heading});
            else if (!isCode && line.startsWith('#'))
                m_sections.push_back({page + '#' + anchorOfHeading(heading), title + " › " + heading});
            m_sections.back().text += line + ' ';
        }
    }
}

void ManualWindow::list()
{
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    std::vector<std::pair<qsizetype, const Section*>> found;
    for (const Section& section : m_sections) {
        qsizetype score = words.isEmpty() && !section.link.contains('#') ? 1 : 0;
        for (const QString& word : words) {
            const qsizetype count =
                section.text.count(word, Qt::CaseInsensitive) + 10 * section.title.count(word, Qt::CaseInsensitive);
            score = count == 0 || score < 0 ? -1 : score + count;
        }
        if (score > 0)
            found.emplace_back(-score, &section);
    }
    std::ranges::sort(found, {}, [](const auto& one) { return std::tie(one.first, one.second->title); });
    m_list->clear();
    for (const auto& [score, section] : found) {
        auto* item = new QListWidgetItem(section->title, m_list);
        item->setData(Qt::UserRole, section->link);
        item->setToolTip(section->title);
    }
    if (!words.isEmpty())
        m_list->setCurrentRow(0);
}

void ManualWindow::open(const QString& link)
{
    if (std::exchange(m_page, link.section('#', 0, 0)) != link.section('#', 0, 0))
        typeset();
    scrollTo(link.section('#', 1));
    QList<QTextEdit::ExtraSelection> marks;
    QTextCharFormat marked;
    marked.setBackground(colour(Colour::Match));
    for (const QString& word : m_search->text().split(' ', Qt::SkipEmptyParts))
        for (QTextCursor match; word.size() > 1 && !(match = m_text->document()->find(word, match)).isNull();)
            marks.append({match, marked});
    m_text->setExtraSelections(marks);
    const QSignalBlocker unheard(m_list);
    for (int row = 0; row < m_list->count() && m_search->text().isEmpty(); ++row)
        if (m_list->item(row)->data(Qt::UserRole) == m_page)
            m_list->setCurrentRow(row);
}

void ManualWindow::typeset()
{
    QTextDocument& text = *m_text->document();
    const int unit = fontMetrics().height();
    m_text->setExtraSelections({});
    text.setLayoutEnabled(false);
    text.setMarkdown(textOfPage(m_page));
    text.setDocumentMargin(unit);
    for (QTextBlock block = text.begin(); block.isValid(); block = block.next())
        restyleBlock(block, unit, 48 * unit);
    for (QTextFrame* frame : text.rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderBrush(colour(Colour::Border));
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderCollapse(true);
            format.setCellPadding(4);
            format.setTopMargin(unit / 2.0);
            table->setFormat(format);
        }
    text.setLayoutEnabled(true);
}

void ManualWindow::scrollTo(const QString& anchor)
{
    QTextBlock block = m_text->document()->begin();
    while (block.isValid() && (block.blockFormat().headingLevel() == 0 || anchorOfHeading(block.text()) != anchor))
        block = block.next();
    m_text->document()->size(); // lays all of it out
    m_text->verticalScrollBar()->setValue(
        block.isValid() ? int(m_text->document()->documentLayout()->blockBoundingRect(block).top()) : 0);
}

} // namespace clyde
