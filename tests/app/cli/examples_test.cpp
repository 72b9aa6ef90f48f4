#include "cli.h"
#include "support/test.h"

#include <QDir>
#include <QLibrary>

#include <set>

using namespace clyde;

namespace {

test::CliResult runExample(const QString& name, const QStringList& arguments = {}, const QString& command = "run",
                           const QString& driver = "pocl")
{
    const QString file = QString::fromStdString(test::sourcePath("resources/examples/%1/%1.clyde.toml")).arg(name);
    return test::runClyde({}, QStringList{command, file, "--json"} + arguments, test::withDrivers({driver}));
}

/// scripts/test does not install it, since every OpenCL program on the machine would then load it.
bool hasRusticl()
{
    return QLibrary("RusticlOpenCL", 1).load();
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void passesItsChecks_data()
    {
        QTest::addColumn<QString>("name");
        const QDir examples(QString::fromStdString(test::sourcePath("resources/examples")));
        const QStringList names = examples.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
        QVERIFY(names.size() >= 13);
        for (const QString& name : names)
            QTest::newRow(qPrintable(name)) << name;
    }

    void passesItsChecks()
    {
        QFETCH(QString, name);
        const test::CliResult result = runExample(name);
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.messages(), "");
    }

    void passesOnRusticl_data() { passesItsChecks_data(); }

    void passesOnRusticl()
    {
        QFETCH(QString, name);
        if (!hasRusticl())
            QSKIP("mesa-opencl-icd is not installed");
        qputenv("RUSTICL_ENABLE", "llvmpipe");
        const test::CliResult result = runExample(name, {}, "run", "rusticl");
        CLYDE_VERIFY_STATUS(result, "ok");
    }

    void rusticlIsSaidToHideItsDevices()
    {
        if (!hasRusticl())
            QSKIP("mesa-opencl-icd is not installed");
        qputenv("RUSTICL_ENABLE", "");
        CLYDE_VERIFY_CONTAINS(runExample("saxpy", {}, "run", "rusticl").messages(), "RUSTICL_ENABLE");
    }

    void isClean_data() { passesItsChecks_data(); }
    void isClean()
    {
        QFETCH(QString, name);
        const test::CliResult result = runExample(name, {}, "check");
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.messages(), "");
    }

    void isCleanAtSizesThatFitNoGroup_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::newRow("saxpy") << "n=70";
        QTest::newRow("mandelbrot") << "width=11 height=9";
        QTest::newRow("matmul") << "n=19";
        QTest::newRow("scan") << "n=300";
        QTest::newRow("reduction") << "n=1000";
        QTest::newRow("life") << "size=12 moves=2";
        QTest::newRow("image_filter") << "width=13 height=7";
        QTest::newRow("nbody") << "n=9 passes=3";
        QTest::newRow("histogram") << "n=500";
        QTest::newRow("sparse") << "n=7 per_row=2";
        QTest::newRow("bitonic") << "stages=1";
        QTest::newRow("jacobi") << "size=7";
        QTest::newRow("blur") << "width=21 height=5 RADIUS=19";
    }

    void isCleanAtSizesThatFitNoGroup()
    {
        QFETCH(QString, settings);
        QStringList arguments;
        for (const QString& setting : settings.split(' '))
            arguments << "--set" << setting;
        const test::CliResult result = runExample(QTest::currentDataTag(), arguments, "check");
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.messages(), "");
    }

    void theBlurHasTwoVersionsAndATunedTile()
    {
        const auto bench = runExample("blur", {"--budget", "0.05", "--warm-up", "0", "--no-history"}, "bench");
        CLYDE_VERIFY_STATUS(bench, "ok");
        QCOMPARE(bench.json["results"].toArray().size(), 2);
        const auto tuned = runExample("blur", {"--set", "width=50", "--set", "height=30"}, "tune");
        CLYDE_VERIFY_STATUS(tuned, "ok");
        QCOMPARE(tuned.json["results"][3]["status"].toString(), "ok");
    }

    void mandelbrotPaintsManyShades()
    {
        const auto result = runExample("mandelbrot", {"--set", "width=64", "--set", "height=48", "--print", "picture"});
        const std::vector<double> channels = result.values("picture");
        QCOMPARE(channels.size(), 64U * 48 * 4);
        QVERIFY(std::set(channels.begin(), channels.end()).size() > 200);
    }
};

CLYDE_TEST(ExamplesTest)
#include "examples_test.moc"
