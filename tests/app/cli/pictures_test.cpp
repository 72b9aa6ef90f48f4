// Pictures as the contents of images, as a kernel reads them.

#include "cli.h"
#include "support/test.h"

using namespace clyde::test;

class PicturesTest : public QObject {
    Q_OBJECT

private slots:
    void aKernelReadsThePicturesColours_data()
    {
        QTest::addColumn<QString>("format");
        for (const char* format : {"rgba unorm_int8", "rgba unorm_int16", "rgba snorm_int8", "rgba snorm_int16",
                                   "rgba float", "bgra unorm_int8", "argb unorm_int8"})
            QTest::newRow(format) << format;
    }

    void aKernelReadsThePicturesColours()
    {
        QFETCH(QString, format);
        const ScratchFolder folder;
        folder.copyIn("tests/data/formats");
        const CliResult result = runKernel(
            folder,
            "kernel void k(read_only image2d_t p, global float4* y)\n"
            "{ y[get_global_id(0)] = read_imagef(p, (int2)(get_global_id(0), 0)); }",
            fmt::format("images.p = {{ order = '{}', channel = '{}', file = 'rgb.png' }}\n"
                        "buffers.y = {{ type = 'float4', shape = 3 }}\nsteps = [{{ kernel = 'k', global = 3 }}]\n"
                        "checks = [{{ buffer = 'p', file = 'rgb.png' }}]",
                        format.section(' ', 0, 0).toStdString(), format.section(' ', 1).toStdString()),
            {"--print", "y", "--save", "p=saved.png"});
        CLYDE_VERIFY_STATUS(result, "ok");
        const std::vector<double> redGreenBlue{1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
        QCOMPARE(result.values("y"), redGreenBlue);

        const CliResult saved = runKernel(folder, "kernel void k(global float4* y) {}",
                                          "buffers.y = { type = 'float4', file = 'saved.png' }\n"
                                          "steps = [{ kernel = 'k', global = 1 }]",
                                          {"--print", "y"});
        std::vector<double> firstRow = saved.values("y");
        firstRow.resize(redGreenBlue.size());
        QCOMPARE(firstRow, redGreenBlue);
    }
};

CLYDE_TEST(PicturesTest)
#include "pictures_test.moc"
