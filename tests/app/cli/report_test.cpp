#include "cli.h"
#include "support/test.h"

#include <QRegularExpression>

using namespace clyde;

namespace {

constexpr std::string_view rampKernel = R"(// </code><script>alert("kernel")</script>
kernel void ramp(global float* grid, global int* row, global int* few)
{
    int x = get_global_id(0), y = get_global_id(1);
    grid[y * 40 + x] = x;
    if (y == 0)
        row[x] = x * x;
    if (x + y == 0) {
        few[1] = 77;
        printf("<img src=out>\n");
    }
}
)";

constexpr std::string_view rampExperiment = R"(
[buffers]
grid = { type = "float", shape = [20, 40] }
row = { type = "int", shape = [40] }
few = { type = "int", shape = [2] }

[[steps]]
kernel = "ramp"
global = [40, 20]

[[checks]]
buffer = "grid"
formula = "i < 799 ? i % 40 : 0"
)";

QList<QByteArray> picturesIn(const std::string& page)
{
    QList<QByteArray> pictures;
    for (const auto& match : QRegularExpression("data:image/png;base64,([^\"]*)").globalMatch(page.c_str()))
        pictures << QByteArray::fromBase64(match.captured(1).toLatin1());
    return pictures;
}

} // namespace

class ReportTest : public QObject {
    Q_OBJECT

private slots:
    void holdsTheWholeRunAndOnlyText()
    {
        const test::ScratchFolder folder;
        CLYDE_VERIFY_STATUS(test::runKernel(folder, rampKernel, rampExperiment, {"--report", "k.html", "-DSIDE=3"}),
                            "check-failed");
        const std::string page = folder.read("k.html");
        for (const char* part :
             {"Check failed", "-DSIDE=3", "fails</b> in 1 element", "i &lt; 799", "<td>ramp</td><td>40 x 20</td>",
              "Kernel time <b>", "<svg role=\"img\" aria-label=\"row\"", "<td>0</td><td>77</td>", "&lt;img src=out&gt;",
              "&lt;script&gt;", "<h3>k.toml</h3>", "class=\"marker error\""})
            CLYDE_VERIFY_CONTAINS(page, part);
        QVERIFY(!QString::fromStdString(page).contains(QRegularExpression("<script|<link|(src|href)=\"(?!data:|#)")));
        QCOMPARE(page.find(folder.path()), std::string::npos);

        const QList<QByteArray> pictures = picturesIn(page);
        QCOMPARE(pictures.size(), 2);
        folder.write("marked.png", pictures[1].toStdString());
        const test::CliResult read = test::runKernel(folder, "kernel void idle() {}", R"(
buffers.seen = { type = "uchar3", file = "marked.png" }
steps = [{ kernel = "idle", global = [1] }]
)",
                                                     {"--print", "seen"});
        const std::vector<double> samples = read.values("seen");
        QCOMPARE(samples.size(), 20U * 40 * 3);
        QCOMPARE(std::vector(samples.end() - 3, samples.end()), (std::vector<double>{255, 32, 32}));
    }

    void showsWhichGoalsHold()
    {
        const test::ScratchFolder folder;
        const auto result = test::runKernel(folder, "kernel void k(global int* y) { *y = 1; }", R"(
params.n = 1
buffers.y = { type = "int", shape = [1] }
steps = [{ kernel = "k", global = [1] }]
checks = [{ buffer = "y", formula = "n" }]
goals = { clean = true, cases = [{ n = 2 }] })",
                                            {"--report", "k.html"});
        CLYDE_VERIFY_STATUS(result, "ok");
        for (const char* part :
             {"verdict bad\">1 check passes; 3 of 4 goals hold", "with n = 2</td><td><b class=\"bad\">"})
            CLYDE_VERIFY_CONTAINS(folder.read("k.html"), part);
    }

    void marksABuildErrorByCharacters()
    {
        const test::ScratchFolder folder;
        const auto result = test::runKernel(
            folder, "\xEF\xBB\xBFkernel void k(global int* y)\r\n{\r\n    /* é\xFF */ y[0] = widht;\r\n}\r\n",
            "steps = [{ kernel = \"k\", global = [1] }]\n", {"--report", "K.HTM"});
        CLYDE_VERIFY_STATUS(result, "build-failed");
        const std::string page = folder.read("K.HTM");
        for (const char* part :
             {"Build failed", "<u class=\"error\">widht</u>", "href=\"#file0-3\">k.cl:3", "/* é\uFFFD */"})
            CLYDE_VERIFY_CONTAINS(page, part);
    }

    void refusesWhatItCannotWrite()
    {
        const test::ScratchFolder folder;
        const auto run = [&](const QStringList& words) {
            return test::runKernel(folder, rampKernel, rampExperiment, words);
        };
        CLYDE_VERIFY_CONTAINS(run({"--report", "k.cl"}).messages(), "must end in .html");
        QCOMPARE(folder.read("k.cl"), rampKernel);
        QCOMPARE(run({"--report", "nowhere/k.html"}).exitCode, 2);
        CLYDE_VERIFY_CONTAINS(run({"--report", "k.html", "--save", "gird=g.npy"}).messages(), "no buffer named 'gird'");
    }
};

CLYDE_TEST(ReportTest)
#include "report_test.moc"
