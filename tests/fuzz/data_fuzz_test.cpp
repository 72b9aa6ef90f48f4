#include "base/hash.h"
#include "core/plan/made_up_program.h"
#include "data/cell_text.h"
#include "data/compare.h"
#include "data/formats/data_file.h"
#include "support/fuzz.h"
#include "support/paths.h"
#include "support/test.h"

#include <cstdio>
#include <fstream>

using namespace clyde;

namespace {

const std::vector<std::string> tableSamples{"x,y,z\n1,2,3\n4.5,-6e2,nan\n",
                                            "Results of 2 runs\r\n\r\nkind;weights 0;b\r\n1,5;2.000,25;3\r\n4;5;6\r\n",
                                            "# x y\n1 2\n3   4 # last\n",
                                            ",0,1\n0,TRUE,0x1f\n1,FALSE,inf\n",
                                            "sep=|\nname|x|y|z\n\"a|b\"|\"1,000.5\"|2|3\nc|4|5|6\n",
                                            "1\t2\t3\t4\t5\t6\t7\n",
                                            "value\n1,5\n2,05\n"};

ElementType typeFor(const std::string& input)
{
    static const std::vector<ElementType> types{vectorType(Scalar::Double),
                                                vectorType(Scalar::Float),
                                                vectorType(Scalar::Float, 3),
                                                vectorType(Scalar::UChar, 4),
                                                vectorType(Scalar::Half, 2),
                                                vectorType(Scalar::Long),
                                                test::madeUpProgram().types.at("Lamp")};
    return types[hash64(input) % types.size()];
}

/// What can be read must have contents that fit its shape, and be the same after a trip through another file.
void fuzzDataFiles(const std::vector<std::string>& samples, const std::string& name, int rounds)
{
    const test::ScratchFolder folder;
    int read = 0;
    test::fuzz(samples, rounds, [&](const std::string& bytes) {
        std::ofstream(folder.path(name), std::ios::binary) << bytes;
        const Result<Array> array = readDataFile(folder.path(name), {typeFor(bytes)});
        if (!array) {
            CLYDE_VERIFY_CONTAINS(array.error().message, name);
            QVERIFY2(test::namesACause(array.error().message), array.error().message.c_str());
            return;
        }
        QVERIFY(array->count() > 0);
        QCOMPARE(array->stored.size(), array->byteSize());
        if (array->count() > 10'000)
            return;
        const std::string copy = folder.path(++read % 2 == 0 ? "copy.npy" : "copy.csv");
        std::remove(copy.c_str());
        QVERIFY(writeDataFile(copy, *array));
        const Result<Array> again = readDataFile(copy, {array->type, Shape{array->count()}});
        QVERIFY2(again, again ? "" : again.error().message.c_str());
        QCOMPARE(compareArrays(*again, *array, {}).mismatchedElements, 0U);
    });
    QVERIFY(read > 0);
}

} // namespace

class DataFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void npy() { fuzzDataFiles(test::samplesIn({"tests/data/formats"}, "*.npy"), "data.npy", 3000); }
    void npz() { fuzzDataFiles(test::samplesIn({"tests/data/formats"}, "*.npz"), "data.npz", 2000); }
    void tables() { fuzzDataFiles(tableSamples, "data.csv", 3000); }
    void raw() { fuzzDataFiles({std::string(96, '\x01')}, "data.bin", 300); }
    void png() { fuzzDataFiles(test::samplesIn({"tests/data/formats"}, "*.png"), "data.png", 1000); }
    void jpeg() { fuzzDataFiles(test::samplesIn({"tests/data/formats"}, "*.jpg"), "data.jpg", 1000); }

    void pastedCells()
    {
        test::fuzz({"1 2 3\n4 5 6\n", "[0x1f, 2.5]", "true\t-0\r\n"}, 3000, [](const std::string& text) {
            const Array array{typeFor(text), {4, 3}};
            const auto edits = readPastedCells(text, array, 1, 0, text.size() % 2 == 0);
            QVERIFY(edits || test::namesACause(edits.error().message));
            for (const CellEdit& edit : edits.value_or(std::vector<CellEdit>()))
                QVERIFY(edit.index < array.count() && edit.column < columnsOf(array.type).size());
        });
    }
};

CLYDE_TEST(DataFuzzTest)
#include "data_fuzz_test.moc"
