#include "plan/experiment_help.h"
#include "support/test.h"

#include <QRandomGenerator>

using namespace clyde;

namespace {

constexpr std::string_view helpedStart =
    "params.count = 3 # a [comment\nbuffers.pixels = { type = 'int', shape = [1] }\n";

/// With a blank before and after each. `typed` ends at the caret.
std::string offeredAfter(const std::string& typed, const std::string& rest = "\n")
{
    const std::vector<KernelInfo> kernels{{.name = "blur", .parameters = {{.name = "radius"}}}};
    const std::string before = std::string(helpedStart) + typed;
    std::string words = " ";
    for (const ExperimentWord& word : wordsForExperiment(before + rest, before.size(), kernels))
        words += (word.text.empty() ? word.word : word.text) + ' ';
    return words;
}

} // namespace

class ExperimentHelpTest : public QObject {
    Q_OBJECT

private slots:
    void offersWhatSuitsThePlace_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("offered");
        QTest::addColumn<QString>("absent");
        QTest::newRow("top") << ""
                             << "script = \"$0\""
                             << "kernel";
        QTest::newRow("header") << "[["
                                << " checks "
                                << "format";
        QTest::newRow("step") << "[[steps]]\r\n"
                              << "global = [$0]"
                              << "sources";
        QTest::newRow("inner step") << "[[steps]]\nsteps = [\n{ kernel = 'a' },\n{ repeat = 1, "
                                    << "until"
                                    << "holds";
        QTest::newRow("a variant's step") << "[[variants.\"a.b\".steps]]\n"
                                          << "counter"
                                          << "sources";
        QTest::newRow("buffer") << "[buffers.x]\n"
                                << "random"
                                << "channel";
        QTest::newRow("dotted") << "images.x."
                                << "channel"
                                << "type";
        QTest::newRow("after a table") << "[buffers]\nx = { fields = { a = { fill = 1 } }, "
                                       << "shape"
                                       << "pixels";
        QTest::newRow("kernel") << "[[steps]]\nkernel = "
                                << "\"blur\""
                                << "pixels";
        QTest::newRow("parameter") << "[[steps]]\nkernel = 'blur'\nargs = { "
                                   << "radius = "
                                   << "global";
        QTest::newRow("expression") << "[[steps]]\nglobal = [\"2 * "
                                    << " count "
                                    << "blur";
        QTest::newRow("checked buffer") << "[[checks]]\nbuffer = \""
                                        << " pixels "
                                        << "count";
        QTest::newRow("choice") << "queue = '"
                                << " out-of-order "
                                << "count";
        QTest::newRow("tuned name") << "[tune.values]\n"
                                    << " count "
                                    << "pixels";
        QTest::newRow("after an open string") << "options = \"-w\n"
                                              << "link"
                                              << "count";
    }

    void offersWhatSuitsThePlace()
    {
        QFETCH(QString, typed);
        QFETCH(QString, offered);
        QFETCH(QString, absent);
        const std::string words = offeredAfter(typed.toStdString());
        CLYDE_VERIFY_CONTAINS(words, offered.toStdString());
        QVERIFY2(words.find(absent.toStdString()) == std::string::npos, words.c_str());
    }

    void offersNothingInCommentsOrForNewNames()
    {
        for (const char* typed : {"# ", "[params]\n", "[buffers.", "[unknown]\n", "sources = ['"})
            QCOMPARE(offeredAfter(typed), " ");
    }

    void knowsAKeyByItsTable()
    {
        const std::string text = "[tune]\nvalues = 1\n[[checks]]\nvalues = 'values'\n";
        QVERIFY(keyWrittenAt(text, text.find("values"), "values")->isIn(Table::Tune));
        QVERIFY(keyWrittenAt(text, text.find("values = '"), "values")->isIn(Table::Check));
        QVERIFY(!keyWrittenAt(text, text.rfind("values"), "values"));
    }

    void takesAnyNoiseAroundTheCaret()
    {
        constexpr std::array pieces{"[", "]", "{", "}", "\"", "'", "#", "\n", "=", ",", ".", "steps", "args", "\\"};
        QRandomGenerator random(3);
        for (int trial = 0; trial < 3000; ++trial) {
            std::string noise;
            for (int count = random.bounded(12); count > 0; --count)
                noise += pieces[random.bounded(int(pieces.size()))];
            offeredAfter(noise, noise);
            CLYDE_VERIFY_CONTAINS(offeredAfter("[[checks]]\n", noise), "holds");
        }
    }
};

CLYDE_TEST(ExperimentHelpTest)
#include "experiment_help_test.moc"
