#include "base/text.h"
#include "support/test.h"

#include <rapidcheck.h>

using namespace clyde;

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void countsInvalidBytesAsOneCharacterEach()
    {
        QCOMPARE(characterCount("größe →"), 7U);
        QCOMPARE(characterCount("gr\xF6\xDF"
                                "e"),
                 5U);
    }

    void suggestsOnlyCloseNames()
    {
        const std::vector<std::string> names{"width", "height", "n"};
        QCOMPARE(nearestName("widht", names), "width");
        QCOMPARE(nearestName("HEIGHT", names), "height");
        QVERIFY(!nearestName("x", names));
        QVERIFY(!nearestName("colour", names));
    }

    void splitsLinesAtEveryKindOfLineEnd()
    {
        const LineIndex lines("a\r\nb\rc\nd");
        QCOMPARE(lines.lineCount(), 4);
        QCOMPARE(lines.line(2), "b");
        QCOMPARE(lines.lineAt(7), 4);
    }

    void positionsSurviveARoundTrip()
    {
        QVERIFY(rc::check([] {
            const auto pieces = *rc::gen::container<std::vector<std::string>>(
                rc::gen::element<std::string>("a", "\t", "ö", "→", "\xF6", "\n", "\r\n"));
            std::string text;
            std::vector<std::size_t> offsets;
            for (const std::string& piece : pieces) {
                offsets.push_back(text.size());
                text += piece;
            }
            const LineIndex lines(text);
            for (const std::size_t offset : offsets)
                RC_ASSERT(lines.offsetOf(lines.lineAt(offset), lines.columnAt(offset)) == offset);
        }));
    }
};

CLYDE_TEST(TextTest)
#include "text_test.moc"
