#include "base/text.h"
#include "gui/editor/find_bar.h"
#include "gui/editor/popups.h"
#include "gui/theme/theme.h"
#include "shown_area.h"

#include <QDir>
#include <QLineEdit>
#include <QSignalSpy>

#include <rapidcheck.h>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string awkwardText()
{
    const std::vector<std::string> pieces{"a", "b", "\t", "\r", "\n", "\r\n", "é", "→", "\xF6", "\x80", {'\0'}};
    std::string text;
    for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
        text += piece;
    return text;
}

QColor inkAt(const Document* document, std::string_view word)
{
    const CodeEditor* editor = document->editor();
    editor->send(CodeEditor::SCI_COLOURISE, 0, -1);
    const long style = editor->send(CodeEditor::SCI_GETSTYLEAT, editor->bytes().find(word));
    const auto bgr = static_cast<int>(editor->send(CodeEditor::SCI_STYLEGETFORE, style));
    return {bgr & 0xFF, bgr >> 8 & 0xFF, bgr >> 16};
}

double luminance(const QColor& ink)
{
    const auto linear = [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); };
    return 0.2126 * linear(ink.redF()) + 0.7152 * linear(ink.greenF()) + 0.0722 * linear(ink.blueF());
}

/// By WCAG 2. A translucent `paper` lies on the caret's line.
double contrast(Colour ink, Colour paper)
{
    QImage behind(1, 1, QImage::Format_RGB32);
    behind.fill(colour(Colour::Alternate));
    QPainter(&behind).fillRect(behind.rect(), colour(paper));
    const double ratio = (luminance(colour(ink)) + 0.05) / (luminance(behind.pixelColor(0, 0)) + 0.05);
    return std::max(ratio, 1 / ratio);
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { Theme::instance().install(); }

    void replacesAnyBytesWithAnyOthersAndUndoes()
    {
        CodeEditor editor;
        QVERIFY(rc::check([&] {
            const std::string from = awkwardText();
            const std::string to = awkwardText();
            editor.load(from);
            editor.replaceText(to);
            RC_ASSERT(std::string(editor.bytes()) == to);
            const LineIndex lines(to);
            RC_ASSERT(editor.lineCount() == lines.lineCount());
            const int line = *rc::gen::inRange(1, lines.lineCount() + 2);
            const int column = *rc::gen::inRange(1, 8);
            RC_ASSERT(editor.offsetOf(line, column) == lines.offsetOf(line, column));
            editor.undo();
            RC_ASSERT(std::string(editor.bytes()) == from);
        }));
    }

    void reportsALongSeriesOfEditsInFewButTruly()
    {
        ShownArea shown;
        std::string before;
        for (int line = 0; line < 500; ++line)
            before += "int v;\n";
        CodeEditor* editor = shown.open("a.cl", before)->editor();
        std::string followed = before;
        int reports = 0;
        connect(editor, &CodeEditor::spliced, this, [&](const TextEdit& edit, std::string_view removed) {
            ++reports;
            QCOMPARE(followed.substr(edit.offset, edit.removed), removed);
            followed.replace(edit.offset, edit.removed, editor->bytes({edit.offset, edit.offset + edit.inserted}));
        });
        const QSignalSpy changes(editor, &CodeEditor::textChanged);
        editor->select({0, editor->length()});
        for (const char* keys : {"Tab", "Ctrl+/", "Ctrl+Z", "Ctrl+Z"}) {
            QTest::keySequence(editor, QKeySequence(keys));
            QCOMPARE(followed, editor->bytes());
        }
        QCOMPARE(followed, before);
        QCOMPARE(changes.size(), 4);
        QVERIFY(reports < 100);
    }

    void enablesUndoAndRedoOnlyWhenTheyWouldAct()
    {
        ShownArea shown;
        const EditorActions& commands = shown.area.commands();
        const auto enabled = [&] { return std::pair(commands.undo->isEnabled(), commands.redo->isEnabled()); };
        Document* document = shown.open("a.cl", "a");
        QCOMPARE(enabled(), std::pair(false, false));
        typeInto(document, "x");
        QCOMPARE(enabled(), std::pair(true, false));
        commands.undo->trigger();
        QCOMPARE(enabled(), std::pair(false, true));
        shown.open("b.cl", "b");
        QCOMPARE(enabled(), std::pair(false, false));
    }

    void mergesTheStepsOfAGesture()
    {
        ShownArea shown;
        Document* document = shown.open("a.toml", "gain = 1\n");
        const QSignalSpy changes(document, &Document::textChanged);
        for (const char* text : {"gain = 2\n", "gain = 25\n", "gain = 3\n"})
            document->replaceText(text, "drag");
        QCOMPARE(changes.size(), 3);
        document->replaceText("gain = 4\n", "another drag");
        document->undo();
        QCOMPARE(document->text(), "gain = 3\n");
        document->undo();
        QCOMPARE(document->text(), "gain = 1\n");
        QVERIFY(!document->isModified());
    }

    void neverMergesTypingOrASaveIntoAGesture()
    {
        ShownArea shown;
        Document* document = shown.open("a.toml", "gain = 1\n");
        document->replaceText("gain = 2\n", "drag");
        typeInto(document, "x");
        document->replaceText("xgain = 3\n", "drag");
        QVERIFY(document->save());
        document->replaceText("xgain = 4\n", "drag");
        document->undo();
        QVERIFY(!document->isModified());
        document->undo();
        QCOMPARE(document->text(), "xgain = 2\n");
    }

    void indentsAsTheFileDoes_data()
    {
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("added");
        QTest::newRow("block") << ""
                               << "f() {\nx;\n}"
                               << "f() {\n    x;\n}";
        QTest::newRow("tabs and CRLF") << "g() {\r\n\ty;\r\n}\r\n"
                                       << "f() {\nx;\n}"
                                       << "f() {\r\n\tx;\r\n}";
        QTest::newRow("two spaces") << "g() {\n  y;\n}\n"
                                    << "f() {\nx;\n}"
                                    << "f() {\n  x;\n}";
        QTest::newRow("one statement") << ""
                                       << "if (a)\nx;\ny;"
                                       << "if (a)\n    x;\ny;";
        QTest::newRow("brace below") << ""
                                     << "if (a)\n{\nx;\n}"
                                     << "if (a)\n{\n    x;\n}";
        QTest::newRow("brace in a comment") << ""
                                            << "// {\nx;"
                                            << "// {\nx;";
        QTest::newRow("long header") << "f(int a,\n  int b) {"
                                     << "\n}"
                                     << "\n}";
    }

    void indentsAsTheFileDoes()
    {
        QFETCH(QString, start);
        QFETCH(QString, typed);
        QFETCH(QString, added);
        ShownArea shown;
        Document* document = shown.open("a.cl", start.toStdString());
        moveCaret(document, 99, 1);
        typeInto(document, typed.toStdString());
        QCOMPARE(QString::fromStdString(document->text()), start + added);
    }

    void togglesCommentsByKey()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "  a;\n\n    // b\nc;\n");
        document->editor()->select({0, document->editor()->offsetOf(4, 1)});
        QTest::keyClick(document->editor(), '/', Qt::ControlModifier);
        QCOMPARE(document->text(), "  // a;\n\n  //   // b\nc;\n");
        QTest::keyClick(document->editor(), '/', Qt::ControlModifier);
        QCOMPARE(document->text(), "  a;\n\n    // b\nc;\n");

        document = shown.open("a.toml", "n = 1\n");
        shown.area.commands().toggleComment->trigger();
        QCOMPARE(document->text(), "# n = 1\n");
    }

    void highlightsAndFoldsOpenClAndToml()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "kernel void k()\n{\n  float4 v = convert_float4_rte(1); // hi\n}\n");
        QCOMPARE(inkAt(document, "kernel"), colour(Colour::SyntaxKeyword));
        QCOMPARE(inkAt(document, "float4"), colour(Colour::SyntaxType));
        QCOMPARE(inkAt(document, "convert_"), colour(Colour::SyntaxBuiltin));
        Theme::instance().setMode(Theme::Mode::Dark);
        QCOMPARE(inkAt(document, "hi"), colour(Colour::SyntaxComment));
        moveCaret(document, 3, 1);
        shown.area.commands().toggleFold->trigger();
        QVERIFY(!document->editor()->send(CodeEditor::SCI_GETLINEVISIBLE, 2));

        document = shown.open("a.toml", "[params]\nn = 12 # size\ns = \"\"\"\n[text]\"\"\"\nv = [\n[7]]\n[next]\n");
        QCOMPARE(inkAt(document, "params"), colour(Colour::SyntaxKeyword));
        QCOMPARE(inkAt(document, "n ="), colour(Colour::SyntaxBuiltin));
        QCOMPARE(inkAt(document, "size"), colour(Colour::SyntaxComment));
        QCOMPARE(inkAt(document, "text"), colour(Colour::SyntaxString));
        QCOMPARE(inkAt(document, "7"), colour(Colour::SyntaxNumber));
        QCOMPARE(inkAt(document, "next"), colour(Colour::SyntaxKeyword));
        QCOMPARE(document->editor()->send(CodeEditor::SCI_GETLASTCHILD, 0, -1), 5);
    }

    void findsAndReplacesFromTheKeyboard()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "n = len(N) + n; // gr\xF6\n");
        const std::string original = document->text();
        QTest::keyClick(document->editor(), 'h', Qt::ControlModifier);
        const auto fields = shown.area.findBar()->findChildren<QLineEdit*>();
        QTest::keyClicks(fields[0], "n");
        QTest::keyClick(fields[0], Qt::Key_Return);
        QCOMPARE(document->editor()->selection(), (ByteRange{6, 7}));
        clickButton(shown.area.findBar(), "Whole words");
        clickButton(shown.area.findBar(), "Match case");
        QTest::keyClicks(fields[1], "nn");
        QTest::keyClick(fields[1], Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(document->text(), "nn = len(N) + nn; // gr\xF6\n");
        document->undo();
        QCOMPARE(document->text(), original);

        clickButton(shown.area.findBar(), "Whole words");
        clickButton(shown.area.findBar(), "Regular expression");
        fields[0]->setText(R"((\w+)\((\w)\))");
        fields[1]->setText(R"(\2.\1)");
        shown.area.findBar()->replaceEvery();
        CLYDE_VERIFY_CONTAINS(document->text(), "n = N.len + n;");
        fields[0]->setText("^");
        fields[1]->setText(">");
        document->replaceText("a\nb");
        shown.area.findBar()->replaceEvery();
        QCOMPARE(document->text(), ">a\n>b");
        QTest::keyClick(fields[0], Qt::Key_Escape);
        QVERIFY(shown.area.findBar()->isHidden());
    }

    void aSearchThatFailsLeavesTheCaretWhereItWas()
    {
        ShownArea shown;
        CodeEditor* editor = shown.open("a.cl", "size\nint i;\n")->editor();
        editor->select({9, 9});
        QTest::keyClick(editor, 'f', Qt::ControlModifier);
        QTest::keyClicks(shown.area.findBar()->findChild<QLineEdit*>(), "zzz");
        QCOMPARE(editor->selection(), (ByteRange{9, 9}));
    }

    void keepsLatin1ThroughCutAndPaste()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "// gr\xF6\n");
        for (const char key : {'a', 'x', 'v', 'v'})
            QTest::keyClick(document->editor(), key, Qt::ControlModifier);
        QCOMPARE(document->text(), "// gr\xF6\n// gr\xF6\n");
    }

    void narrowsAndInsertsCompletions()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "  \r\n");
        auto* popup = new CompletionPopup(document->editor());
        moveCaret(document, 1, 3);
        popup->offer(2, {{"fabs"}, {"float"}, {"for", "loop", "for ($0) {\n\t\n}"}});
        typeInto(document, "fo\n");
        QCOMPARE(document->text(), "  for () {\r\n      \r\n  }\r\n");
        QCOMPARE(document->editor()->caret(), 7U);
        QVERIFY(!popup->isVisible());
    }

    void dimmedLinesFollowEdits()
    {
        ShownArea shown;
        Document* document = shown.open("a.cl", "a\nb\nc\n");
        document->editor()->setDimmedLines({{2, 2}});
        typeInto(document, "\n");
        QVERIFY(document->editor()->isDimmed(3) && !document->editor()->isDimmed(2));
    }

    void bothThemesAreReadable()
    {
        using enum Colour;
        const std::vector<Colour> code{Text,         SyntaxComment, SyntaxKeyword, SyntaxType,
                                       SyntaxNumber, SyntaxString,  SyntaxBuiltin, SyntaxDirective};
        const std::vector<Colour> prose{Text, Muted, Accent, Error, Warning, Note, Success, NotFinite};
        const std::pair<std::vector<Colour>, std::vector<Colour>> inksAndPapers[] = {
            {code, {Base, Window, Alternate, Selection, Match, NoteBackground}},
            {prose,
             {Base, Window, Alternate, Raised, Selection, ChangedCell, ErrorBackground, WarningBackground,
              NoteBackground, SuccessBackground}},
            {{OnAccent}, {Accent}}};
        for (const Theme::Mode mode : {Theme::Mode::Dark, Theme::Mode::Light}) {
            Theme::instance().setMode(mode);
            for (const auto& [inks, papers] : inksAndPapers)
                for (const Colour ink : inks)
                    for (const Colour paper : papers)
                        QVERIFY2(contrast(ink, paper) >= 4.5,
                                 qPrintable(colour(ink).name() + " on " + colour(paper).name()));
        }
    }

    void everyIconDraws()
    {
        const QFileInfoList files = QDir(":/icons").entryInfoList();
        QVERIFY(!files.isEmpty());
        QImage blank(32, 32, QImage::Format_ARGB32);
        blank.fill(Qt::transparent);
        for (const QFileInfo& file : files) {
            const QImage image = icon(file.baseName()).pixmap(QSize(16, 16), 2).toImage();
            QCOMPARE(image.size(), blank.size());
            QVERIFY2(image.convertToFormat(blank.format()) != blank, qPrintable(file.baseName()));
        }
    }
};

CLYDE_TEST(EditingTest)
#include "editing_test.moc"
