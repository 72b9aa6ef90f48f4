#include "base/text.h"
#include "experiment/cells.h"
#include "support/test.h"
#include "toml/editor.h"

#include <rapidcheck.h>

#include <algorithm>

using namespace clyde;
using test::valueOf;

namespace {

using TextEdit = std::function<Result<>(TomlEditor&)>;

constexpr std::string_view everyStyle = R"(# head é
format = 1 # one
"quoted key" = 'é literal'
dotted.a = 1
dotted.b.c = [1, 2]
list = [
    1, # first
    { x = "ü", y.z = 2, y.w = 3 },
    [],
    """two
lines"""
]

[params]  # header
  n = 1_000
  wide = { }

# about x
[buffers.x]
values = [1.5, -2e3,3 ,]
[buffers."y ]"]
type = "float"

[[steps]]
kernel = "a"
args = {x="→",n=1}

# second
[[steps]]
repeat = 2
[[steps.steps]]
kernel = "b"
[steps.steps.args]
on = true
[[steps.steps]]
kernel = "c"

[buffers.z]
fill = 0x10)";

/// The document's meaning, whatever its style and order. Tables and lists that hold nothing are left out.
std::string meaningOf(const Value& item, bool inList = false)
{
    if (item.isScalar())
        return tomlString(item.plainText());
    std::vector<std::string> parts;
    for (const Value& child : item.children)
        if (const std::string meaning = meaningOf(child, item.isList()); !meaning.empty())
            parts.push_back(item.isList() ? meaning : tomlKey(child.key) + "=" + meaning);
    if (item.isTable())
        std::ranges::sort(parts);
    return parts.empty() && !inList ? "" : tomlList(parts);
}

void collectPaths(const Value& item, const TomlPath& path, std::vector<TomlPath>& paths)
{
    paths.push_back(path);
    for (std::size_t i = 0; i < item.children.size(); ++i)
        collectPaths(item.children[i], path / (item.isList() ? TomlKey(i) : TomlKey(item.children[i].key)), paths);
}

/// Makes one random edit to the text, and the same edit to a copy of its tree, which it returns.
Value editAtRandom(TomlEditor& editor, int serial)
{
    Value model = editor.root();
    std::vector<TomlPath> paths;
    collectPaths(model, {}, paths);
    const TomlPath path = *rc::gen::elementOf(paths);
    auto& item = const_cast<Value&>(*model.at(path));
    const std::string key = fmt::format("{}{}", *rc::gen::element<std::string>("k", "a.b", "\"\\", "é "), serial);
    const Value seven{.kind = Value::Kind::Number, .number = Number(7), .key = key};
    const Value table{.key = key, .children = {seven}};
    const int choice = *rc::gen::inRange(0, 4);
    const bool hasKey = !path.empty() && std::holds_alternative<std::string>(path.back());

    if (choice == 0 && !path.empty()) {
        RC_ASSERT(editor.remove(path).has_value());
        auto& siblings = const_cast<Value*>(model.at({path.begin(), path.end() - 1}))->children;
        siblings.erase(siblings.begin() + (&item - siblings.data()));
    } else if (choice == 1 && item.isList() && !item.children.empty()) {
        const auto from = *rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(item.children));
        const auto to = *rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(item.children));
        RC_ASSERT(editor.move(path, from, to).has_value());
        const Value moved = item.children[from];
        item.children.erase(item.children.begin() + from);
        item.children.insert(item.children.begin() + to, moved);
    } else if (choice == 1 && hasKey) {
        RC_ASSERT(editor.rename(path, key).has_value());
        item.key = key;
    } else if (choice == 2 && item.isList() && !item.children.empty() && item.children[0].isTable()) {
        RC_ASSERT(editor.appendCopy(path, path / 0U).has_value());
        item.children.push_back(Value(item.children[0]));
    } else if (item.isList()) {
        RC_ASSERT(editor.appendTable(path, {{key, "7"}}).has_value());
        item.children.push_back(table);
    } else if (item.isTable()) {
        RC_ASSERT(editor.set(choice == 2 ? path / key / key : path / key, "7").has_value());
        item.children.push_back(choice == 2 ? table : seven);
    } else {
        const std::string text = *rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127));
        RC_ASSERT(editor.set(path, tomlString(text)).has_value());
        item.kind = Value::Kind::Text;
        item.text = text;
    }
    return model;
}

} // namespace

class TomlEditTest : public QObject {
    Q_OBJECT

private slots:
    void changesOnlyWhatItMust_data()
    {
        QTest::addColumn<std::string>("before");
        QTest::addColumn<TextEdit>("edit");
        QTest::addColumn<std::string>("after");
        const auto row = [](const char* name, const std::string& before, const TextEdit& edit,
                            const std::string& after) { QTest::newRow(name) << before << edit << after; };
        const auto set = [](const TomlPath& path) { return [=](TomlEditor& e) { return e.set(path, "7"); }; };
        const auto remove = [](const TomlPath& path) { return [=](TomlEditor& e) { return e.remove(path); }; };
        const auto append = [](TomlEditor& e) { return e.append({"a"}, "7"); };
        const auto move = [](TomlEditor& e) { return e.move({"s"}, 0, 1); };
        const auto nest = [](TomlEditor& e) { return e.appendCopy({"s", 1U, "s"}, {"s", 0U}); };

        row("comment", "a  = 1  # keep\n", set({"a"}), "a  = 7  # keep\n");
        row("BOM and CRLF", "\xEF\xBB\xBFx = 1\r\n", set({"y"}), "\xEF\xBB\xBFx = 1\r\ny = 7\r\n");
        row("Latin-1", "# caf\xE9\nt = { s = '\xE9', a = 1 }", set({"t", "a"}), "# caf\xE9\nt = { s = '\xE9', a = 7 }");
        row("UTF-8", "t = { s = '→é', a = 1 }\n", set({"t", "a"}), "t = { s = '→é', a = 7 }\n");
        row("empty", "", set({"params", "n"}), "[params]\nn = 7\n");
        row("customary order", "format = 1\n\n# go\n[[steps]]\n", set({"params", "n"}),
            "format = 1\n\n[params]\nn = 7\n\n# go\n[[steps]]\n");
        row("sibling section", "[b.x]\na = 1\n\n[c]\n", set({"b", "y", "a"}), "[b.x]\na = 1\n\n[b.y]\na = 7\n\n[c]\n");
        row("table in a step", "[[s]]\nk = 1", set({"s", 0U, "args", "x"}), "[[s]]\nk = 1\nargs = { x = 7 }");
        row("dotted", "p.a = 1\nq = 2\n", set({"p", "b"}), "p.a = 1\np.b = 7\nq = 2\n");
        row("first of inline", "t = { a = 1, b = 2 }\n", remove({"t", "a"}), "t = { b = 2 }\n");
        row("last of inline", "t = { a = 1, b = 2 }\n", remove({"t", "b"}), "t = { a = 1 }\n");
        row("section", "a = 1\n\n# x\n[x]\nb = 2\n\n# y\n[y]\n", remove({"x"}), "a = 1\n\n# y\n[y]\n");
        row("tall list", "a = [\n  1 # one\n]\n", append, "a = [\n  1, # one\n  7\n]\n");
        row("move", "# a\n[[s]]\nk = 1\n\n# b\n[[s]]\nk = 2", move, "# b\n[[s]]\nk = 2\n\n# a\n[[s]]\nk = 1");
        row("nest", "[[s]] # a\n[s.args]\nx = 1\n\n[[s]]\n", nest,
            "[[s]] # a\n[s.args]\nx = 1\n\n[[s]]\n\n[[s.s]] # a\n\n[s.s.args]\nx = 1\n");
    }

    void changesOnlyWhatItMust()
    {
        QFETCH(std::string, before);
        QFETCH(TextEdit, edit);
        QFETCH(std::string, after);
        TomlEditor editor = valueOf(TomlEditor::open(before));
        QVERIFY(edit(editor).has_value());
        QCOMPARE(QByteArray::fromStdString(editor.text()), QByteArray::fromStdString(after));
    }

    void aFailedEditChangesNothing()
    {
        TomlEditor editor = valueOf(TomlEditor::open("a = 1\n[t]\nb = 2\n"));
        QVERIFY(!editor.set({"a", "b"}, "1"));
        QVERIFY(!editor.set({"t"}, "oops"));
        QVERIFY(!editor.set({"list", 3U, "b"}, "1"));
        QVERIFY(!editor.rename({"a"}, "t"));
        QCOMPARE(editor.text(), "a = 1\n[t]\nb = 2\n");
        QCOMPARE(TomlEditor::open("a = 1\nb =").error().location.line, 2);
    }

    void editsMeanWhatTheySay()
    {
        QVERIFY(rc::check([](bool crlf, bool bom) {
            const std::string text = (bom ? "\xEF\xBB\xBF" : "") + replaceAll(everyStyle, "\n", crlf ? "\r\n" : "\n");
            TomlEditor editor = valueOf(TomlEditor::open(text));
            for (int serial = 0; serial < 12; ++serial) {
                RC_LOG() << editor.text() << "\n-----\n";
                const Value expected = editAtRandom(editor, serial);
                RC_ASSERT(meaningOf(editor.root()) == meaningOf(expected));
            }
            RC_ASSERT(editor.text().starts_with("\xEF\xBB\xBF") == bom);
            RC_ASSERT(!crlf || replaceAll(editor.text(), "\r\n", "").find('\n') == std::string::npos);
        }));
    }

    void addingAndRemovingAKeyRestoresEveryByte()
    {
        TomlEditor editor = valueOf(TomlEditor::open(replaceAll(everyStyle, "{ }", "{}")));
        const std::string original = editor.text();
        std::vector<TomlPath> paths;
        collectPaths(editor.root(), {}, paths);
        for (const TomlPath& path : paths) {
            if (!editor.find(path)->isTable() || editor.find(path)->notation == Value::Notation::Implicit)
                continue;
            QVERIFY(editor.set(path / "new", "7").has_value());
            QVERIFY(editor.remove(path / "new").has_value());
            QCOMPARE(QString::fromStdString(editor.text()), QString::fromStdString(original));
        }
    }

    void typedValuesBecomeToml()
    {
        QCOMPARE(tomlExpression(" 12 "), "12");
        QCOMPARE(tomlExpression(".5"), "0.5");
        QCOMPARE(tomlExpression("0xFF"), "0xFF");
        QCOMPARE(tomlExpression("18446744073709551615"), "\"18446744073709551615\"");
        QCOMPARE(tomlExpression("n / 2"), "\"n / 2\"");
    }

    void cellsGoIntoValuesOrEdits()
    {
        const ElementType float3 = vectorType(Scalar::Float, 3);
        const std::vector<CellEdit> cells{{1, 2, 9}, {1, 2, double{0.1F}}};
        QCOMPARE(valueOf(setCells("[buffers.v]\nvalues = [1, 2, 3, 4, 5, 6] # v\n", "v", float3, cells)),
                 "[buffers.v]\nvalues = [1, 2, 3, 4, 5, 0.1] # v\n");
        QCOMPARE(valueOf(setCells("[images.v]\nfill = 1\n", "v", float3, cells)),
                 "[images.v]\nfill = 1\nedits = { \"1.z\" = 0.1 }\n");
        QCOMPARE(valueOf(setCells("[buffers.v]\nedits = { \"1.z\" = 4 }\n", "v", float3, cells)),
                 "[buffers.v]\nedits = { \"1.z\" = 0.1 }\n");
        QVERIFY(!setCells("[buffers.v]\n", "w", float3, cells));

        const ElementType body{
            .name = "Body", .size = 32, .fields = {{"pos", 0, {}, float3}, {"id", 16, {2}, vectorType(Scalar::Int)}}};
        QCOMPARE(valueOf(setCells("[buffers.b]\nvalues = [{ pos = [1, 2, 3], id = [4, 5] }, {}]\n", "b", body,
                                  std::vector<CellEdit>{{0, 1, 0.5}, {0, 4, 8}, {1, 3, 6}})),
                 "[buffers.b]\nvalues = [{ pos = [1, 0.5, 3], id = [4, 8] }, {}]\nedits = { \"1.id[0]\" = 6 }\n");
    }

    void aLargePasteGoesOneCellToALine()
    {
        std::vector<CellEdit> cells;
        for (std::uint64_t i = 0; i < 10'000; ++i)
            cells.push_back({i, 0, i});
        const ElementType type = vectorType(Scalar::Int);
        const std::string once = valueOf(setCells("[buffers.v]\nedits = { 20000 = 1 }\n", "v", type, cells));
        CLYDE_VERIFY_CONTAINS(once, "[buffers.v.edits]\n20000 = 1\n0 = 0\n1 = 1\n");
        QVERIFY(valueOf(setCells(once, "v", type, cells)) == once);
    }
};

CLYDE_TEST(TomlEditTest)
#include "toml_edit_test.moc"
