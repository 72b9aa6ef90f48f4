#include "app/cli/cli.h"
#include "support/test.h"

using namespace clyde;
using namespace clyde::test;

namespace {

/// It does not report local arrays.
bool isPocl6(const QString& driver)
{
    return runClyde({}, {"devices"}, withDrivers({driver})).out.find("(driver 6.") != std::string::npos;
}

} // namespace

class EmitTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

private slots:
    void initTestCase()
    {
        m_folder.write("größe \"x\"/gain.h", "// The gain.\n#define GAIN 3.5f\n");
        m_folder.write("first.cl", "#include \"gain.h\"\n");
        m_folder.write("k.cl", "kernel void scale(global float* a)\n{\n    local float shared[64];\n"
                               "    shared[get_local_id(0)] = a[get_global_id(0)] * GAIN;\n"
                               "    barrier(CLK_LOCAL_MEM_FENCE);\n    a[get_global_id(0)] = shared[0];\n}\n");
    }

    void linksWhatItShowsToTheSource_data()
    {
        QTest::addColumn<QString>("driver");
        QTest::addColumn<QString>("product");
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("multiplication");
        QTest::newRow("preprocessed") << "pocl"
                                      << "preprocessed"
                                      << "clang"
                                      << "* 3.5f";
        QTest::newRow("PoCL's IR has no lines") << "pocl"
                                                << "ir"
                                                << "clang"
                                                << "fmul";
        QTest::newRow("PoCL's code") << "pocl"
                                     << "asm"
                                     << "driver"
                                     << "mul";
        QTest::newRow("the simulator has no binary") << "simulator"
                                                     << "asm"
                                                     << "clang"
                                                     << "mul";
    }

    void linksWhatItShowsToTheSource()
    {
        QFETCH(QString, driver);
        QFETCH(QString, product);
        QFETCH(QString, multiplication);
        const CliResult result =
            runClyde(m_folder, {"build", "first.cl", "k.cl", "-I", "größe \"x\"", "--emit", product, "--json"},
                     withDrivers({driver}));
        CLYDE_VERIFY_STATUS(result, "ok");
        const QJsonObject emitted = result.json["emitted"].toObject();
        QTEST(emitted["from"].toString(), "from");
        const QStringList lines = emitted["text"].toString().split('\n');
        QString fromLine4;
        for (const QJsonValue link : emitted["links"].toArray())
            if (link["file"] == "k.cl" && link["line"] == 4)
                fromLine4 += lines.at(link["text_line"].toInt() - 1);
        QVERIFY2(fromLine4.contains(multiplication), qPrintable(emitted["text"].toString()));
        QCOMPARE(result.json["kernels"][0]["local_bytes"], isPocl6(driver) ? QJsonValue() : QJsonValue(256));
    }

    void keepsStandardOutputForTheListing()
    {
        const CliResult result = runClyde(m_folder, {"build", "k.cl", "-DGAIN=2", "--emit", "ir"});
        QCOMPARE(result.exitCode, 0);
        CLYDE_VERIFY_CONTAINS(result.out, "; k.cl:4");
        CLYDE_VERIFY_CONTAINS(result.err, "From clang, not the driver");
        CLYDE_VERIFY_CONTAINS(result.err, isPocl6("pocl") ? "not reported" : "256 bytes");
    }

    void preprocessesAProgramThatDoesNotBuild()
    {
        const CliResult result = runClyde(m_folder, {"build", "k.cl", "-DGAIN=unknown", "--emit", "preprocessed"});
        QCOMPARE(result.exitCode, 1);
        CLYDE_VERIFY_CONTAINS(result.out, "* unknown;");
    }

    void writesABinaryThatAnExperimentLoads()
    {
        CLYDE_VERIFY_STATUS(
            runClyde(m_folder, {"build", "k.cl", "-DGAIN=2", "--emit", "binary", "-o", "k.bin", "--json"}), "ok");
        m_folder.write("loaded.toml", "format = 1\nbinary = 'k.bin'\n[buffers.a]\ntype = 'float'\nvalues = [3, 1]\n"
                                      "[[steps]]\nkernel = 'scale'\nglobal = [2]\nlocal = [2]\nargs = ['a']\n");
        const CliResult result = runClyde(m_folder, {"run", "loaded.toml", "--print", "a", "--json"});
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.values("a"), (std::vector<double>{6, 6}));
        CLYDE_VERIFY_CONTAINS(runClyde(m_folder, {"build", "loaded.toml", "--emit", "ir"}).out, "fmul");
    }

    void refusesWhatMakesNoSense()
    {
        const std::string source = m_folder.read("k.cl");
        for (const char* words :
             {"--emit binary", "--emit nonsense", "-o out.txt", "--emit ir -o k.cl", "--emit ir -o absent/k.ll"})
            CLYDE_VERIFY_STATUS(
                runClyde(m_folder, QStringList{"build", "k.cl", "-DGAIN=2", "--json"} + QString(words).split(' ')),
                "invalid");
        QCOMPARE(m_folder.read("k.cl"), source);
    }
};

CLYDE_TEST(EmitTest)
#include "emit_test.moc"
