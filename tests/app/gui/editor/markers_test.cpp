#include "gui/editor/marker_layer.h"
#include "shown_area.h"

#include <QSplitter>
#include <QTabBar>

using namespace clyde;
using namespace clyde::test;

namespace {

Diagnostic misspelling(const std::string& path, int line, int column)
{
    const SourceLocation place{path, line, column, 5};
    return {.origin = Origin::Driver,
            .location = place,
            .message = "no 'widht' here",
            .help = "Check the <b>spelling</b>.",
            .fixes = {{"Use 'width'", {{place, "width"}}}}};
}

std::vector<std::string> markedTexts(const Document* document)
{
    std::vector<std::string> texts;
    for (const Marker& marker : document->editor()->markers()->all())
        texts.push_back(document->editor()->bytes(marker.range));
    return texts;
}

const std::vector<std::string> onlyTheTypo{"widht"};

} // namespace

class MarkersTest : public QObject {
    Q_OBJECT

private slots:
    void marksTheRightCharacters_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<int>("line");
        QTest::addColumn<int>("column");
        QTest::addColumn<int>("length");
        QTest::newRow("tabs") << QByteArray("\t\tx = widht;") << 1 << 7 << 5;
        QTest::newRow("UTF-8") << QByteArray("/*é→*/ widht;") << 1 << 8 << 5;
        QTest::newRow("Latin-1") << QByteArray("/*\xF6\xDF*/ widht;") << 1 << 8 << 5;
        QTest::newRow("BOM") << QByteArray("\xEF\xBB\xBFx widht;") << 1 << 3 << 5;
        QTest::newRow("line ends") << QByteArray("a\r\nb\rc\n widht\r\n") << 4 << 2 << 5;
        QTest::newRow("no length") << QByteArray("x = widht;") << 1 << 5 << 0;
        QTest::newRow("no column") << QByteArray("a\n  widht \n") << 2 << 0 << 0;
        QTest::newRow("too long") << QByteArray("x widht\r\ny") << 1 << 3 << 99;
    }

    void marksTheRightCharacters()
    {
        QFETCH(QByteArray, text);
        QFETCH(int, line);
        QFETCH(int, column);
        QFETCH(int, length);
        ShownArea shown;
        const Document* document = shown.open("a.cl", text.toStdString());
        shown.area.setDiagnostics({{.location = {document->path(), line, column, length}}});
        QCOMPARE(markedTexts(document), onlyTheTypo);
    }

    void fixesInOneClickAfterEditsElsewhere()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "a;\nx = widht;\n");
        const std::uint64_t built = shown.area.revision();
        typeInto(document, "before\n");
        shown.area.setDiagnostics({misspelling(document->path(), 2, 5)}, built);
        typeInto(document, "after\n");
        QCOMPARE(markedTexts(document), onlyTheTypo);

        const MarkerLayer* markers = document->editor()->markers();
        QTRY_COMPARE_WITH_TIMEOUT(markers->fixButtons(4).size(), 1U, patience);
        const QPoint button = markers->fixButtons(4).front().center();
        QVERIFY(markers->toolTipAt(button).contains("&lt;b&gt;spelling"));
        QTest::mouseClick(document->editor()->viewport(), Qt::LeftButton, {}, button);
        QCOMPARE(document->text(), "before\nafter\na;\nx = width;\n");
        QVERIFY(markedTexts(document).empty());
        QTRY_COMPARE_WITH_TIMEOUT(document->editor()->send(CodeEditor::SCI_ANNOTATIONGETLINES, 3), 0, patience);
        document->undo();
        QCOMPARE(document->text(), "before\nafter\na;\nx = widht;\n");
    }

    void refusesAFixWhoseTextChanged()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "x = widht;\n");
        shown.area.setDiagnostics({misspelling(document->path(), 1, 5)});
        moveCaret(document, 1, 10);
        typeInto(document, "s");
        QVERIFY(!shown.area.applyFix(shown.area.diagnostics()[0].fixes[0]));
        QCOMPARE(document->text(), "x = widhts;\n");

        document->undo();
        QTest::keyClick(document->editor(), Qt::Key_Return, Qt::AltModifier);
        QCOMPARE(document->text(), "x = width;\n");
        QVERIFY(!shown.area.canApply(shown.area.diagnostics()[0].fixes[0]));
    }

    void fixesAcrossFilesOrNotAtAll()
    {
        ShownArea shown;
        Document* kernel = shown.open("a.cl", "widht\n");
        const std::string header = shown.folder.write("a.h", "int x;\r\n");
        Diagnostic diagnostic = misspelling(kernel->path(), 1, 1);
        diagnostic.fixes[0].replacements.push_back({{header, 1, 1, 0}, "int width;\n"});
        shown.area.setDiagnostics({diagnostic});
        QVERIFY(shown.area.applyFix(diagnostic.fixes[0]));
        QCOMPARE(kernel->text(), "width\n");
        QCOMPARE(shown.area.find(header)->text(), "int width;\r\nint x;\r\n");

        kernel->undo();
        shown.area.discard(shown.area.find(header));
        shown.folder.write("a.h", "long x;\r\n");
        shown.area.setDiagnostics({diagnostic}, {}, {{header, "int x;\r\n"}});
        QVERIFY(!shown.area.applyFix(diagnostic.fixes[0]));
        QCOMPARE(kernel->text(), "widht\n");
    }

    void marksAFileThatIsOpenedLaterAndItsTab()
    {
        ShownArea shown;
        const std::string header = shown.folder.write("a.h", "\n  widht\n");
        shown.area.setDiagnostics({misspelling(header, 2, 3), {.location = {header, 1, 1}, .isNoise = true}});
        QVERIFY(shown.area.showDiagnosed({header, 2, 3}));
        QCOMPARE(markedTexts(shown.area.current()), onlyTheTypo);
        QCOMPARE(shown.area.current()->editor()->caret(), 3U);
        const auto tabIcon = [&shown] {
            return shown.area.findChild<QSplitter*>()
                ->widget(0)
                ->findChild<QTabBar*>()
                ->tabIcon(0)
                .pixmap(16)
                .toImage();
        };
        const QImage marked = tabIcon();
        shown.area.setDiagnostics({});
        QVERIFY(tabIcon() != marked);
    }

    void survivesPlacesThatDoNotExist()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "");
        shown.area.setDiagnostics({misspelling(document->path(), 9, 9),
                                   {.location = {document->path(), 7}},
                                   {.location = {document->path(), 1}},
                                   misspelling("/no/such.h", 1, 1),
                                   {}});
        QCOMPARE(markedTexts(document).size(), 3U);
        QVERIFY(!shown.area.grab().isNull());
        QVERIFY(!shown.area.showDiagnosed({"/no/such.h", 1, 1}));
    }

    void marksTenThousandLines()
    {
        ShownArea shown;
        std::string text;
        Diagnostics diagnostics;
        for (int line = 1; line <= 10'000; ++line) {
            text += "x = widht;\n";
            diagnostics.push_back(misspelling(shown.folder.path("a.cl"), line, 5));
        }
        Document* document = shown.open("a.cl", text);
        shown.area.setDiagnostics(diagnostics);
        typeInto(document, "y;\n");
        QCOMPARE(markedTexts(document), std::vector(10'000, onlyTheTypo[0]));
        moveCaret(document, 9000, 1);
        QTRY_COMPARE_WITH_TIMEOUT(document->editor()->markers()->fixButtons(9000).size(), 1U, patience);
        QVERIFY(shown.area.applyFix(diagnostics.back().fixes[0]));
        QVERIFY(document->text().ends_with("widht;\nx = width;\n"));
    }
};

CLYDE_TEST(MarkersTest)
#include "markers_test.moc"
