#include "base/text.h"
#include "experiment/keys.h"
#include "support/paths.h"
#include "support/test.h"
#include "system/files.h"

#include <fmt/ranges.h>

using namespace clyde;

class KeysTest : public QObject {
    Q_OBJECT

    static std::string referenceOf(Table table)
    {
        std::string text = "| Key | Meaning |\n|---|---|\n";
        for (const Key& key : allKeys()) {
            if (!key.isIn(table) || (table == Table::Image && key.isIn(Table::Buffer)))
                continue;
            const std::string choices = key.choices.empty() ? ""
                                                            : fmt::format(": `\"{}\"`. The first is the default",
                                                                          fmt::join(key.choices, "\"`, `\""));
            text += fmt::format("| `{}` | {}{} |\n", key.name, key.meaning, choices);
        }
        return text;
    }

private slots:
    void theManualHasEveryKey()
    {
        const std::string path = test::sourcePath("docs/experiments.md");
        const std::string manual = test::valueOf(readFile(path));
        std::string expected = manual;
        for (const auto& [name, table] : {std::pair("top", Table::Top),
                                          {"buffer", Table::Buffer},
                                          {"image", Table::Image},
                                          {"step", Table::Step},
                                          {"check", Table::Check},
                                          {"goals", Table::Goals},
                                          {"budget", Table::Budget}}) {
            const std::string mark = fmt::format("<!-- keys: {} -->\n", name);
            QVERIFY2(expected.find(mark) != std::string::npos, name);
            const std::size_t start = expected.find(mark) + mark.size();
            expected.replace(start, expected.find("<!-- end -->", start) - start, "\n" + referenceOf(table) + "\n");
        }
        if (qEnvironmentVariableIsSet("CLYDE_UPDATE_DOCS"))
            QVERIFY(writeFile(path, expected).has_value());
        QVERIFY2(manual == expected, "run this test with CLYDE_UPDATE_DOCS=1");
        for (const Key& key : allKeys())
            QVERIFY2(manual.find('`' + key.name) != std::string::npos ||
                         manual.find(key.name + " = ") != std::string::npos,
                     key.name.c_str());
    }

    void findsTheKeyOfAPath()
    {
        QCOMPARE(keyAt({"variants", "v", "steps", 0U, "steps", 2U, "local", 1U}), findKey(Table::Step, "local"));
        QCOMPARE(keyAt({"buffers", "file", "fields", "x", "fill"}), findKey(Table::Field, "fill"));
        QCOMPARE(keyAt({"params", "file"}), findKey(Table::Top, "params"));
        QVERIFY(!keyAt({"steps", 0U, "nonsense"}));
        QCOMPARE(findKey(Table::Buffer, "formula")->plainMeaning(), "A formula for element i");
    }
};

CLYDE_TEST(KeysTest)
#include "keys_test.moc"
