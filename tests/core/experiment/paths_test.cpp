#include "experiment/paths.h"
#include "support/paths.h"
#include "support/test.h"

using namespace clyde;

class ExperimentPathsTest : public QObject {
    Q_OBJECT

private slots:
    void everyPathFollowsAMove()
    {
        const auto textWith = [](std::string_view up, std::string_view kernel) {
            return fmt::format(R"(sources = ["{1}", "{0}lib.cl", "/usr/fixed.cl"]
include = "{0}headers"
options = "-DA='a' -I{0}a -I {0}d -isystem {0}e"
buffers.file = {{ type = "int", file = "{0}x.csv" }}
images.p.file = "{0}p.png"
checks = [{{ buffer = "file", file = "{0}y.csv" }}]
params.solution = "k.cl"
variants.v = {{ sources = "{0}v.cl", options = "-I{0}c" }}
goals = {{ source = "{1}", solution = "{0}solution.cl" }}
)",
                               up, kernel);
        };
        QCOMPARE(movedExperiment("/a/k.toml", textWith("", "k.cl"), "/a/b/k.toml").value(), textWith("../", "../k.cl"));
        QCOMPARE(
            movedExperiment("/a/k.toml", textWith("", "k.cl"), "/a/b/new.toml", {"/a/k.cl", {"/a/b/new.cl"}}).value(),
            textWith("../", "new.cl"));
    }

    void aForcedIncludeMovesUnlessAnIncludeFolderHoldsIt()
    {
        const test::ScratchFolder folder;
        folder.write("own.h", "");
        folder.write("my lib/given.h", "");
        QCOMPARE(movedExperiment(folder.path("k.toml"), "options = \"-include own.h '-Imy lib' -include given.h\"\n",
                                 folder.path("new/k.toml"))
                     .value(),
                 "options = \"-include ../own.h '-I../my lib' -include given.h\"\n");
    }

    void aMovedKernelStillFindsTheHeadersThatLayBesideIt()
    {
        const test::ScratchFolder folder;
        folder.write("gain.h", "");
        const auto moved = [&](const std::string& kernelText) {
            return movedExperiment(folder.path("k.toml"), "sources = \"k.cl\"\ninclude = \"more\"\n",
                                   folder.path("new/k.toml"),
                                   {folder.path("k.cl"), {folder.path("new/k.cl"), kernelText}})
                .value();
        };
        QCOMPARE(moved("#include \"gain.h\"\n"), "sources = \"k.cl\"\ninclude = [\"..\", \"../more\"]\n");
        QCOMPARE(moved(""), "sources = \"k.cl\"\ninclude = \"../more\"\n");
    }
};

CLYDE_TEST(ExperimentPathsTest)
#include "paths_test.moc"
