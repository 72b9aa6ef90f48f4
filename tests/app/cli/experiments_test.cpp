#include "cli.h"
#include "support/test.h"

using namespace clyde;

namespace {

/// Runs "NAME OPTIONS..." from tests/data.
test::CliResult runFixture(const QString& command, const test::ScratchFolder& folder = {})
{
    QStringList arguments = command.split(' ');
    arguments[0] = QString::fromStdString(test::sourcePath("tests/data/%1.toml")).arg(arguments[0]);
#ifdef __SANITIZE_ADDRESS__
    arguments << "--timeout=600"; // many_iterations outlasts the default
#endif
    return test::runClyde(folder, QStringList{"run", "--json"} + arguments);
}

} // namespace

class ExperimentsTest : public QObject {
    Q_OBJECT

private slots:
    void passesItsChecks_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {"experiments/scalar_arguments",
                                    "experiments/three_dimensions",
                                    "experiments/local_and_constant",
                                    "experiments/null_and_cast",
                                    "experiments/half_bool_and_triples",
                                    "experiments/contents",
                                    "experiments/repeat_and_swap",
                                    "experiments/shrinking_launches",
                                    "experiments/many_iterations",
                                    "experiments/out_of_order",
                                    "experiments/joined_sources",
                                    "experiments/linked_sources",
                                    "experiments/structs",
                                    "experiments/structs --variant double",
                                    "experiments/variants",
                                    "experiments/variants --variant double",
                                    "experiments/variants --variant other_program",
                                    "experiments/variants --set REAL=short --set bytes=2",
                                    "experiments/image_kinds",
                                    "experiments/samplers",
                                    "experiments/swapped_images",
                                    "experiments/tolerances",
                                    "pitfalls/vec3_stride",
                                    "pitfalls/vec3_padded",
                                    "pitfalls/struct_padding",
                                    "pitfalls/work_group_size",
                                    "pitfalls/work_group_size --variant d"})
            QTest::newRow(command) << command;
    }

    void passesItsChecks()
    {
        QFETCH(QString, command);
        const test::CliResult result = runFixture(command);
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.messages(), "");
    }

    void fails_data()
    {
        QTest::addColumn<QString>("status");
        QTest::addColumn<int>("line");
        QTest::addColumn<QString>("message");
        QTest::newRow("experiments/tolerances --set second=1") << "check-failed" << 8 << "actual[1]";
        QTest::newRow("experiments/tolerances --set ulps=1") << "check-failed" << 9 << "actual[0]";
        QTest::newRow("experiments/tolerances --set absolute=2e-7") << "check-failed" << 10 << "actual[0]";
        QTest::newRow("experiments/tolerances --set total=4") << "check-failed" << 11 << "whole";
        QTest::newRow("experiments/nan_sum") << "check-failed" << 4 << "nan";
        QTest::newRow("experiments/nan_sum --variant typo") << "invalid" << 6 << "'total'";
        QTest::newRow("experiments/writes_read_only") << "faults-found" << 31 << "counter is read-only";
        QTest::newRow("experiments/missing_format") << "invalid" << 3 << "does not support images of the format ra";
        QTest::newRow("experiments/bad_formula") << "invalid" << 3 << "missing";
        QTest::newRow("pitfalls/vec3_stride --variant buggy")
            << "faults-found" << 10 << "float3 takes 16 bytes; 48 bytes hold 3 elements but 4 work-items were launched";
        QTest::newRow("pitfalls/struct_padding --variant packed") << "invalid" << 12 << "points to Lamp";
        QTest::newRow("pitfalls/struct_padding --variant cast")
            << "faults-found" << 13 << "Lamp takes 32 bytes; 40 bytes hold 1 element";
        QTest::newRow("pitfalls/work_group_size --variant a")
            << "invalid" << 7 << "global size 100 is not a multiple of local size 16";
        QTest::newRow("pitfalls/work_group_size --variant b") << "invalid" << 8 << "16384 work-items";
        QTest::newRow("pitfalls/work_group_size --variant c") << "invalid" << 9 << "requires local size 32, not 16";
    }

    void fails()
    {
        QFETCH(QString, status);
        QFETCH(int, line);
        QFETCH(QString, message);
        const test::CliResult result = runFixture(QTest::currentDataTag());
        CLYDE_VERIFY_STATUS(result, status.toStdString());
        CLYDE_VERIFY_CONTAINS(result.messages(), message.toStdString());
        QCOMPARE(result.firstError()["line"].toInt(), line);
    }

    /// Packaged builds of PoCL list built-in kernels without shipping their code.
    void runsABuiltInKernelOrSaysWhyNot()
    {
        const test::CliResult result = runFixture("experiments/builtin_kernel");
        const bool isMissing = result.messages().find("its installation lacks their code") != std::string::npos;
        CLYDE_VERIFY_STATUS(result, isMissing ? "build-failed" : "ok");
    }

    void savedResultsServeAsContentsAndChecks()
    {
        const test::ScratchFolder folder;
        CLYDE_VERIFY_STATUS(runFixture("experiments/swapped_images --save from=a.png --save from=a.npy", folder), "ok");
        const test::CliResult result = test::runKernel(folder, "kernel void k(read_only image2d_t picture) {}", R"(
            images.picture = { order = "rgba", channel = "unorm_int8", file = "a.png" }
            steps = [{ kernel = "k", global = [1] }]
            checks = [{ buffer = "picture", file = "a.npy" }])");
        CLYDE_VERIFY_STATUS(result, "ok");
        QCOMPARE(result.json["buffers"]["picture"]["shape"].toArray(), (QJsonArray{3, 5}));
    }
};

CLYDE_TEST(ExperimentsTest)
#include "experiments_test.moc"
