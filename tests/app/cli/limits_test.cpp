#include "app/cli/cli.h"
#include "support/test.h"

#include <QScopeGuard>

#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>

using namespace clyde;
using namespace clyde::test;

namespace {

std::string timesOver(std::string_view text, std::size_t count)
{
    std::string result;
    result.reserve(text.size() * count);
    for (std::size_t i = 0; i < count; ++i)
        result += text;
    return result;
}

/// Clyde and each of its helpers get 1 GiB. The sanitizers' own memory would count, so they get no cap.
CliResult runCapped(const ScratchFolder& folder, const QStringList& arguments)
{
    QProcessEnvironment environment = withDrivers({"pocl"});
    environment.insert("POCL_MAX_PTHREAD_COUNT", "2");
    rlimit usual{};
    getrlimit(RLIMIT_DATA, &usual);
    const auto restore = qScopeGuard([&usual] { setrlimit(RLIMIT_DATA, &usual); });
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const rlimit capped{1 << 30, usual.rlim_max};
    setrlimit(RLIMIT_DATA, &capped);
#endif
    return runClyde(folder, arguments + QStringList{"--json"}, environment);
}

/// Files that are endless, or far larger than the room that they take.
void makeAwkwardFiles(const ScratchFolder& folder)
{
    for (const char* name : {"pipe.h", "pipe.csv"})
        mkfifo(folder.path(name).c_str(), 0600);
    std::filesystem::create_symlink("/dev/zero", folder.path("zero.bin"));
    std::filesystem::resize_file(folder.write("huge.h", ""), 1ULL << 30);
    std::filesystem::resize_file(folder.write("large.h", ""), 60 << 20);
}

std::string npyWith(const std::string& header)
{
    return std::string("\x93NUMPY\x01\x00", 8) + char(header.size()) + char(header.size() >> 8) + header + "1234";
}

constexpr auto emptyKernel = "kernel void k() {}\n";

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void refusesExperiments_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const std::string& text, const char* message) {
            QTest::newRow(name) << QByteArray::fromStdString(text) << message;
        };
        const auto withSource = [&row](const char* name, const std::string& text, const char* message) {
            row(name, "sources = 'k.cl'\n" + text, message);
        };
        const char* tooDeep = "nested more than 100 levels";
        row("lists", "a = " + timesOver("[", 100'000), tooDeep);
        row("dotted keys", timesOver("a.\",\".", 100'000) + "a = 1", tooDeep);
        row("dotted keys in tables", "a = " + timesOver("{" + timesOver("a.", 90) + "a = ", 250), tooDeep);
        row("groups", "steps = " + timesOver("[{ steps = ", 1000), tooDeep);
        row("values", "a = [" + timesOver("1,", 5'000'000) + "]", "more than 2,000,000 values");
        withSource("brackets", "params.n = '" + timesOver("(", 10'000) + "'", "nested more than 200 levels");
        withSource("a long expression", "params.n = '" + timesOver("1+", 100'000) + "1'", "limit of 65536 characters");
        withSource("long names",
                   "params." + timesOver("a", 60'000) + " = 1\nparams.z = '" + timesOver("b", 60'000) + "'",
                   "unknown name");
        withSource("a shape", "buffers.x = { type = 'int', shape = [4294967296, 4294967296] }", "more than 2^64 bytes");
        withSource("repeats", "steps = [{ repeat = 1e10, steps = [{ kernel = 'k', global = 1, repeat = 1e10 }] }]",
                   "limit of 10^18 launches");
        withSource("varying sizes",
                   "steps = [{ kernel = 'k', repeat = 1e7, global = '" + timesOver("iteration + ", 1000) + "1' }]",
                   "characters over all passes");
        row("an endless source", "sources = '/dev/zero'", "not a regular file");
        row("a pipe as source", "sources = 'pipe.h'", "not a regular file");
        row("a huge source", "sources = 'huge.h'", "the limit is 64 MiB");
        row("many sources", "sources = [" + timesOver("'large.h',", 100) + "]", "limit of 128 MiB");
        withSource("endless data", "buffers.x = { type = 'int', file = 'zero.bin' }", "not a regular file");
        withSource("a pipe as data", "buffers.x = { type = 'int', file = 'pipe.csv' }", "not a regular file");
    }

    void refusesExperiments()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const ScratchFolder folder;
        makeAwkwardFiles(folder);
        folder.write("k.cl", emptyKernel);
        folder.write("k.toml", text.toStdString());
        const CliResult result = runCapped(folder, {"run", "k.toml"});
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), message.toStdString());
        QVERIFY(result.firstError()["line"].toInt() > 0);
    }

    void listsOnlyTheFirstMistakes()
    {
        const ScratchFolder folder;
        folder.write("k.cl", emptyKernel);
        for (const char* entry : {"[[steps]]\nkernel = 'j'\nglobal = 1\n", "[[checks]]\nbufer = 'x'\n"}) {
            folder.write("k.toml", "sources = 'k.cl'\n" + timesOver(entry, 10'000));
            QCOMPARE(runCapped(folder, {"run", "k.toml"}).json["diagnostics"].toArray().size(), 100);
        }
    }

    void refusesIncludes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("a pipe") << "\n#include \"pipe.h\""
                                << "invalid"
                                << "not a regular file";
        QTest::newRow("a computed pipe") << "#define H <pipe.h>\n#include H"
                                         << "invalid"
                                         << "not a regular file";
        QTest::newRow("a device") << "#include \"/dev/null\"\n#include \"/dev/zero\""
                                  << "invalid"
                                  << "'/dev/zero'";
        QTest::newRow("a huge header") << "\n#include \"huge.h\""
                                       << "invalid"
                                       << "the limit is 64 MiB";
        QTest::newRow("a cycle") << "\n#include \"k.cl\""
                                 << "build-failed"
                                 << "nested too deeply";
    }

    void refusesIncludes()
    {
        QFETCH(QString, text);
        QFETCH(QString, status);
        QFETCH(QString, message);
        const ScratchFolder folder;
        makeAwkwardFiles(folder);
        folder.write("k.cl", text.toStdString() + '\n');
        const CliResult result = runCapped(folder, {"build", "k.cl"});
        CLYDE_VERIFY_STATUS(result, status.toStdString());
        CLYDE_VERIFY_CONTAINS(result.messages(), message.toStdString());
        QCOMPARE(result.firstError()["line"].toInt(), 2);
    }

    void stopsAMacroThatNeverEnds()
    {
        const ScratchFolder folder;
        folder.write("k.cl", "#define TWICE(x) x x\n" + timesOver("TWICE(", 50) + ";" + timesOver(")", 50));
        const CliResult result = runCapped(folder, {"build", "k.cl", "--timeout", "3"});
        CLYDE_VERIFY_STATUS(result, "build-failed");
        CLYDE_VERIFY_CONTAINS(result.messages(), "the macro 'TWICE' expands to more than");
    }

    void refusesData_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const std::string& bytes, const char* message) {
            QTest::newRow(name) << QByteArray::fromStdString(bytes) << message;
        };
        const auto fromHex = [](const char* hex) { return QByteArray::fromHex(hex).toStdString(); };
        row("shape.npy", npyWith("{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 99999)}"),
            "truncated");
        row("fields.npy", npyWith("{'descr': [('a', '<f4', (99999, 99999))], 'fortran_order': False, 'shape': (1,)}"),
            "too many fields");
        row("nested.npy", npyWith(timesOver("[", 60'000)), "header is damaged");
        row("million.png",
            fromHex("89504e470d0a1a0a0000000d49484452000f4240000f424010060000000cfde43e0000000949444154"),
            "the limit is 1,073,741,824 pixels");
        row("cut.png", fromHex("89504e470d0a1a0a0000000d4948445200001f4000001f401006000000566171b70000000949444154"),
            "damaged");
        row("large.jpg", fromHex("ffd8ffc0000b08fde8fde801011100ffda0008010100003f00"),
            "the limit is 1,073,741,824 pixels");
        row("line.csv", "1,2\n" + timesOver("1,", 4'000'000) + "1\n", "this row has 4,000,001 values");
        row("cell.csv", "1\n" + timesOver("9", 4'000'000) + "\n", "is not a number");
    }

    void refusesData()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const ScratchFolder folder;
        folder.write(QTest::currentDataTag(), bytes.toStdString());
        folder.write("k.cl", emptyKernel);
        folder.write("k.toml", fmt::format("sources = 'k.cl'\nbuffers.x = {{ type = 'int', file = '{}' }}",
                                           QTest::currentDataTag()));
        const CliResult result = runCapped(folder, {"run", "k.toml"});
        CLYDE_VERIFY_STATUS(result, "invalid");
        CLYDE_VERIFY_CONTAINS(result.messages(), message.toStdString());
    }

    void readsTheStartOfAGiantLog()
    {
        const ScratchFolder folder;
        makeAwkwardFiles(folder);
        folder.write("long.log", "k.cl:1:1: error: first\n" + timesOver("\n", 200'000) + timesOver("a\n", 10'000'000));
        const CliResult cut = runCapped(folder, {"explain", "long.log"});
        CLYDE_VERIFY_STATUS(cut, "build-failed");
        CLYDE_VERIFY_CONTAINS(cut.messages(), "past the limit of 200,000 lines");
        CLYDE_VERIFY_CONTAINS(runCapped(folder, {"explain", "huge.h"}).messages(), "the limit for a log is 64 MiB");
    }
};

CLYDE_TEST(LimitsTest)
#include "limits_test.moc"
