// No output option replaces a file that the command reads.

#include "cli.h"
#include "support/test.h"

#include <filesystem>

using namespace clyde::test;

namespace {

const std::map<std::string, std::string> inputsOfProject{
    {"k.cl", "#include \"gain.txt\"\nkernel void k(global float* x) { x[get_global_id(0)] *= GAIN; }\n"},
    {"k.clyde.toml", "sources = 'k.cl'\ninclude = 'headers'\nbuffers.x = { type = 'float', file = 'x.csv' }\n"
                     "steps = [{ kernel = 'k', global = 2 }]\nchecks = [{ buffer = 'x', file = 'expected.csv' }]\n"
                     "variants.other = { sources = 'other.txt', options = '-I more -include first.txt' }\n"
                     "goals.solution = 'solution.txt'\n"},
    {"headers/gain.txt", "#define GAIN 2\n"},
    {"x.csv", "1\n2\n"},
    {"expected.csv", "2\n4\n"},
    {"other.txt", "#include \"table.html\"\n"},
    {"more/table.html", "// a header\n"},
    {"more/first.txt", "// a forced include\n"},
    {"solution.txt", "kernel void k(global float* x) { x[get_global_id(0)] *= 2; }\n"},
    {"class/ann.cl.txt", "kernel void k(global float* x) {}\n"}};

void writeInputsOfProject(const ScratchFolder& folder)
{
    for (const auto& [name, text] : inputsOfProject)
        folder.write(name, text);
    std::filesystem::create_symlink("x.csv", folder.path("link.json"));
    std::filesystem::create_directory_symlink("headers", folder.path("linked"));
    std::filesystem::create_hard_link(folder.path("x.csv"), folder.path("hard.csv"));
    std::filesystem::create_directory(folder.path("host"));
    std::filesystem::create_symlink("../x.csv", folder.path("host/main.cpp"));
}

} // namespace

class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void anOutputNeverReplacesAnInput_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {"run k.cl --save x=x.csv",
                                    "run k.cl --save x=expected.csv",
                                    "run k.cl --save x=./absent/../x.csv",
                                    "run k.cl --save x=linked/gain.txt",
                                    "run k.cl --save x=hard.csv",
                                    "run k.cl --save x=other.txt",
                                    "run k.cl --kernel k --save x=x.csv",
                                    "run k.cl --save x=more/first.txt",
                                    "run k.cl --report more/table.html",
                                    "check k.cl --save x=x.csv",
                                    "build k.cl --emit binary -o k.cl",
                                    "build k.cl --emit ir -o k.clyde.toml",
                                    "build k.cl --emit preprocessed -o x.csv",
                                    "bench k.cl --csv x.csv",
                                    "bench k.cl --trace link.json",
                                    "tune k.cl -o link.json",
                                    "tune k.cl --t4 solution.txt",
                                    "grade k.cl class --csv expected.csv",
                                    "grade k.cl class --junit class/ann.cl.txt",
                                    "export k.cl --to cpp --force -o host"})
            QTest::newRow(command) << command;
    }

    void anOutputNeverReplacesAnInput()
    {
        QFETCH(QString, command);
        const ScratchFolder folder;
        writeInputsOfProject(folder);
        const CliResult result = runClyde(folder, command.split(' ') << "--json");
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), "would overwrite an input");
        for (const auto& [name, text] : inputsOfProject)
            QCOMPARE(folder.read(name), text);
    }

    void earlierOutputsAreReplacedButNotEachOther()
    {
        const ScratchFolder folder;
        writeInputsOfProject(folder);
        folder.write("out.csv", "earlier");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"run", "k.cl", "--save", "x=out.csv", "--json"}), "ok");
        QCOMPARE(folder.read("out.csv"), "2\n4\n");
        const CliResult twice =
            runClyde(folder, {"bench", "k.cl", "--csv", "out.csv", "--trace", "./out.csv", "--json"});
        CLYDE_VERIFY_CONTAINS(twice.messages(), "two outputs");
    }
};

CLYDE_TEST(InputsTest)
#include "inputs_test.moc"
