#include "gui/course/markdown_view.h"
#include "support/paths.h"
#include "support/test.h"

#include <QTextBlock>

using namespace clyde;

namespace {

QList<QTextCharFormat> formatsIn(const MarkdownView& view)
{
    QList<QTextCharFormat> formats;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next())
        for (const QTextLayout::FormatRange& run : block.textFormats())
            formats << run.format;
    return formats;
}

} // namespace

class MarkdownViewTest : public QObject {
    Q_OBJECT

private slots:
    void showsOnlyPicturesOfItsFolder_data()
    {
        QTest::addColumn<QString>("markdown");
        QTest::addColumn<bool>("isShown");
        QTest::newRow("inside") << "![a](inside.png)" << true;
        QTest::newRow("no words") << "![](inside.png)" << true;
        QTest::newRow("in a table") << "|a|\n|-|\n|![a](../lesson-two/outside.png)|" << false;
        QTest::newRow("beside") << "![a](../lesson-two/outside.png)" << false;
        QTest::newRow("twice") << "![a](../lesson-two/outside.png)![a](../lesson-two/outside.png)" << false;
        QTest::newRow("absolute") << "![a](FOLDER/lesson-two/outside.png)" << false;
        QTest::newRow("address") << "![a](file://FOLDER/lesson-two/outside.png)" << false;
        QTest::newRow("link") << "![a](link.png)" << false;
        QTest::newRow("resource") << "![a](:/icons/logo.svg)" << false;
        QTest::newRow("drawing") << "![a](drawing.png)" << false;
        QTest::newRow("html") << "<img src='FOLDER/lesson-two/outside.png'>" << false;
    }

    void showsOnlyPicturesOfItsFolder()
    {
        QFETCH(QString, markdown);
        QFETCH(bool, isShown);
        const test::ScratchFolder folder;
        folder.write("lesson/drawing.png", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
        QImage red(40, 40, QImage::Format_RGB32);
        red.fill(Qt::red);
        for (const char* name : {"lesson/inside.png", "lesson-two/outside.png"})
            QVERIFY(red.save(folder.write(name, "").c_str()));
        QVERIFY(QFile::link(folder.path("lesson-two/outside.png").c_str(), folder.path("lesson/link.png").c_str()));

        MarkdownView view(markdown.replace("FOLDER", folder.path().c_str()).toStdString(), folder.path("lesson"));
        QCOMPARE(std::ranges::any_of(formatsIn(view), &QTextFormat::isImageFormat), isShown);
        view.show();
        QCOMPARE(view.grab().toImage().pixelColor(20, 20) == Qt::red, isShown);
    }

    void keepsHtmlAsTextAndOnlyWebLinks()
    {
        const MarkdownView view("<b>a</b> [b](file:///notes.txt) [c](run.sh) [d](https://lessons.invalid/d)", "");
        QCOMPARE(view.toPlainText(), "<b>a</b> b c d");
        QStringList links;
        for (const QTextCharFormat& format : formatsIn(view))
            if (!format.anchorHref().isEmpty())
                links << format.anchorHref();
        QCOMPARE(links, QStringList{"https://lessons.invalid/d"});
    }
};

CLYDE_TEST(MarkdownViewTest)
#include "markdown_view_test.moc"
