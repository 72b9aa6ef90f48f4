#include "base/text.h"
#include "experiment/experiment.h"
#include "experiment/suggestion.h"
#include "support/test.h"

using namespace clyde;

namespace {

const std::string everything = R"(format = 1
sources = ["a.cl", "../b.cl"]
include = "headers"
options = "-w"
link = true
queue = "out-of-order"
[params]
z = "a * 2"
a = 1_000
[defines]
T = "float"
HALF = { expr = "a / 2" }
FAST = true
[sliders]
a = { min = 0, max = "z", step = 0.5 }
[buffers.zebra]
type = "Body"
shape = ["a", 2]
access = "read-only"
fields = { mass = { fill = 1 }, pos = { random = [-1, 1], seed = 3 } }
edits = { "7.pos.x" = 2 }
[images.photo]
order = "rgba"
channel = "unorm_int8"
file = "photo.png"
[buffers.apple]
type = "int"
values = [1, 2]
[[steps]]
repeat = 3
swap = ["zebra", "apple"]
[[steps.steps]]
kernel = "k"
global = 64
timed = false
args = [1, "zebra"]
[[checks]]
buffer = "zebra"
field = "mass"
sum = "a"
ulp = 2
[variants.small]
params = { a = 10 }
[metrics]
flops = "2 * a"
[tune]
where = ["a < 5"]
values = { a = [1, 2], T = ["float", "double"] }
)";

} // namespace

class ExperimentTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryKey_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("plain") << QByteArray::fromStdString(everything);
        QTest::newRow("BOM, CRLF and Latin-1") << QByteArray::fromStdString(
            "\xEF\xBB\xBF" + replaceAll(everything, "\n", " # gr\xF6\xDF\xE9 \xC0\xB0 \xED\xB0\xB1\r\n"));
    }

    void readsEveryKey()
    {
        QFETCH(QByteArray, text);
        const auto read = parseExperiment("/p/q/e.toml", text.toStdString());
        QVERIFY2(read.has_value(), read ? "" : read.error()[0].message.c_str());
        QCOMPARE(namesOf(read->sources, &Word::text), (std::vector<std::string>{"/p/q/a.cl", "/p/b.cl"}));
        QCOMPARE(read->include.at(0).text, "/p/q/headers");
        QVERIFY(read->link && read->outOfOrder);
        QCOMPARE(read->params.at(0).value.location, (SourceLocation{"/p/q/e.toml", 8, 5, 7}));
        QCOMPARE(std::get<std::string>(read->defines.at(0).value), "float");
        QCOMPARE(std::get<Quantity>(read->defines.at(2).value).expression.text(), "1");
        QCOMPARE(read->sliders.at(0).step->expression.text(), "0.5");
        QCOMPARE(namesOf(read->buffers, [](const BufferSpec& buffer) { return buffer.name.text; }),
                 (std::vector<std::string>{"zebra", "photo", "apple"}));
        const BufferSpec& zebra = read->buffers[0];
        QCOMPARE(zebra.access, Access::ReadOnly);
        QCOMPARE(zebra.fields.at(1).contents.kind, ContentsSpec::Kind::Random);
        QCOMPARE(zebra.edits.at(0).index, 7U);
        QCOMPARE(zebra.edits.at(0).column, "pos.x");
        QVERIFY(!read->steps.at(0).steps.at(0).timed);
        QCOMPARE(read->steps[0].steps[0].arguments.find(1)->location.line, 36);
        QCOMPARE(read->checks.at(0).kind, CheckSpec::Kind::Sum);
        QVERIFY(!read->variants.at(0).steps);
        QCOMPARE(read->tune.values.size(), 2U);
    }

    void reportsOneMistakeOnItsLine_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<int>("line");
        const auto row = [](const char* message, const char* from, const char* to, int line) {
            QTest::newRow(message) << from << to << line;
        };
        row("format 2, which is newer", "format = 1", "format = 2\nnovelty = 1", 1);
        row("'format' must be", "format = 1", "format = '1'", 1);
        row("unknown key 'source'; did you mean 'sources'", "sources", "source", 2);
        row("both 'sources' and 'binary'", "link = true", "binary = 'a.bin'", 5);
        row("'link' must be true or false, not a number", "link = true", "link = 1", 5);
        row("did you mean 'out-of-order'", "out-of-order", "out_of_order", 6);
        row("expected a number or a name at the end", "a * 2", "a *", 8);
        row("invalid TOML", "\"a * 2\"", "a * 2", 8);
        row("has its own meaning", "z = ", "iteration = ", 8);
        row("no use for a date", "1_000", "2020-01-01", 9);
        row("did you mean 'expr'", "expr", "exp", 12);
        row("unknown param 'b'", "a = { min", "b = { min", 15);
        row("a slider needs 'max'", "max = \"z\",", "", 15);
        row("buffer 'zebra' needs 'shape'", "shape = [\"a\", 2]", "", 16);
        row("did you mean 'shape'", "shape", "shpae", 18);
        row("'random' takes two bounds", "[-1, 1]", "[1]", 20);
        row("'seed' goes only with 'random'", "fill = 1", "fill = 1, seed = 1", 20);
        row("an edit's key is an index", "7.pos.x", "pos.x", 21);
        row("names both a buffer and an image", "images.photo", "images.zebra", 22);
        row("'my apple' cannot be a name", "buffers.apple", "buffers.'my apple'", 26);
        row("both 'values' and 'fill'", "values = [1, 2]\n", "values = [1, 2]\nfill = 1\n", 29);
        row("two different names", "\"apple\"]", "\"zebra\"]", 31);
        row("a group of steps has no 'global'", "repeat = 3", "global = [3]", 30);
        row("one to three sizes, not 4", "global = 64", "global = [1, 1, 1, 1]", 34);
        row("did you mean 'global'", "global", "glboal", 34);
        row("in double brackets", "[[checks]]", "[checks]", 37);
        row("a check needs 'values'", "sum = \"a\"", "", 37);
        row("unknown key 'buffers'", "params = { a = 10 }", "buffers = {}", 43);
        row("list the candidates for 'a'", "{ a = [1, 2]", "{ a = 1", 48);
    }

    void reportsOneMistakeOnItsLine()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(int, line);
        const auto read = parseExperiment("/e.toml", replaceAll(everything, from.toStdString(), to.toStdString()));
        QVERIFY(!read);
        CLYDE_VERIFY_CONTAINS(read.error().back().message, QTest::currentDataTag());
        QCOMPARE(read.error().size(), 1U);
        QCOMPARE(read.error()[0].location.line, line);
    }

    void reportsEveryMistakeAndOffersTheKey()
    {
        const auto read = parseExperiment("/e.toml", "sources = 'a.cl'\nlnik = true\n[params]\nn = [1]\n");
        QCOMPARE(read.error().size(), 2U);
        const Replacement& replacement = read.error()[0].fixes.at(0).replacements.at(0);
        QCOMPARE(replacement.range, (SourceLocation{"/e.toml", 2, 1, 4}));
        QCOMPARE(replacement.text, "link");
    }

    void refusesEndlessNesting()
    {
        QVERIFY(!parseExperiment("/e.toml", "a = " + std::string(100'000, '[')));
        QVERIFY(!parseExperiment("/e.toml", QByteArray("a.").repeated(100'000).toStdString() + "a = 1"));
        QVERIFY(!parseExperiment("/e.toml", QByteArray("a.").repeated(1'900).toStdString() + "a = 1"));
    }
};

CLYDE_TEST(ExperimentTest)
#include "experiment_test.moc"
