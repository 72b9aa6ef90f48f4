#include "cli.h"
#include "support/test.h"

#include <QJsonDocument>
#include <QProcess>
#include <QRandomGenerator>

using namespace clyde;
using namespace clyde::test;

namespace {

QByteArray lspFrame(const QByteArray& body)
{
    return "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
}

const QByteArray lspGreeting = lspFrame(R"({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}})");
const QByteArray lspFarewell = lspFrame(R"({"id": "last", "method": "shutdown"})");

struct LspOutcome {
    int exitCode = -1;
    QByteArray out;
};

/// Ends the input once `awaited` has come.
LspOutcome talkToServer(const QByteArray& input, const QByteArray& awaited = {})
{
    QProcess server;
    server.setProcessEnvironment(withDrivers({"pocl"}));
    server.start(buildPath("bin/clyde").c_str(), {"lsp"});
    server.write(input);
    QByteArray out;
    while (!out.contains(awaited) && server.waitForReadyRead(120'000))
        out += server.readAll();
    server.closeWriteChannel();
    const bool ended = (server.state() == QProcess::NotRunning || server.waitForFinished(120'000)) &&
                       server.exitStatus() == QProcess::NormalExit;
    return {ended ? server.exitCode() : -1, out + server.readAll()};
}

} // namespace

class LspTest : public QObject {
    Q_OBJECT

private slots:
    void servesNeovim()
    {
        const ScratchFolder folder;
        folder.write("tone.h", "float twice(float v) { return 2 * v; }\n");
        folder.write(".clang-format", "IndentWidth: 3\n");
        folder.write("k.cl", "#include \"tone.h\"\nkernel void k(global float* x, int width) {\n"
                             "int i = get_global_id(0); /* \xF0\x9F\x98\x80 */ if (i < widht)  // guard\n"
                             "x[i / TILE] = twice(x[i]);\n}\n");
        folder.write("other name.toml",
                     "sources = ['k.cl']\nparams.width = 64\ndefines.TILE = 2\n"
                     "buffers.x = { type = 'float', shape = [64] }\nsteps = [{ kernel = 'k', global = 64 }]\n");
        QProcess editor;
        QProcessEnvironment environment = withDrivers({"pocl"});
        environment.insert("CLYDE", buildPath("bin/clyde").c_str());
        editor.setProcessEnvironment(environment);
        editor.setWorkingDirectory(folder.path().c_str());
        editor.start("nvim", {"--headless", "--clean", "-n", "-S", sourcePath("tests/data/lsp/session.lua").c_str()});
        QVERIFY(editor.waitForFinished(600'000));

        const QJsonObject results = QJsonDocument::fromJson(folder.read("results.json").c_str()).object();
        QCOMPARE(results["failure"].toString(), "");
        QCOMPARE(results["marked"].toString(), "widht");
        QCOMPARE(results["hover"].toString(), "#define TILE 2");
        QCOMPARE(results["definition"].toString(), "tone.h");
        QCOMPARE(results["signature"].toString(), "float twice(float v)");
        QCOMPARE(results["completes"].toInt(), 1);
        QCOMPARE(results["symbol"].toString(), "k");
        QCOMPARE(results["references"].toInt(), 2);
        CLYDE_VERIFY_CONTAINS(results["verdict"].toString().toStdString(), "found");
        QCOMPARE(results["finding"].toInt(), 4);
        CLYDE_VERIFY_CONTAINS(results["profile"].toString().toStdString(), "ceiling");
        CLYDE_VERIFY_CONTAINS(results["refusal"].toString().toStdString(), "already means something else");
        CLYDE_VERIFY_CONTAINS(folder.read("k.cl"), "\n   if (i < count) ");
        CLYDE_VERIFY_STATUS(runClyde(folder, {"run", "other name.toml", "--json"}), "ok");
    }

    void answersMistakesAndGoesOn()
    {
        const LspOutcome outcome =
            talkToServer(lspFrame(R"({"id": 9, "method": "shutdown"})") + lspGreeting + lspFrame("{") +
                             lspFrame(QByteArray(50'000, '[')) + lspFrame(R"({"id": 1, "method": "nothing"})") +
                             lspFrame(R"({"id": 2, "method": "textDocument/hover"})") + lspFarewell,
                         "last");
        QCOMPARE(outcome.exitCode, 0);
        for (const char* code : {"-32002", "-32700", "-32601", "-32602"})
            CLYDE_VERIFY_CONTAINS(outcome.out.toStdString(), code);
        QCOMPARE(talkToServer("Content-Length: 99999999999\r\n\r\n").exitCode, 1);
    }

    void everyDamagedRequestGetsAnAnswer()
    {
        const QList<QByteArray> values{"null", "-1", "99999999999", "[]", "{}", "\"file:///none/k.cl\"", "\"x\"", "0"};
        QRandomGenerator random(2);
        const auto any = [&](const QByteArray& usual) {
            return random.bounded(5) > 0 ? usual : values[random.bounded(values.size())];
        };
        QByteArray input = lspGreeting;
        int id = 1000;
        for (int round = 0; round < 12; ++round)
            for (const QByteArray method : {"didOpen", "hover", "completion", "rename", "didChange", "codeAction",
                                            "references", "signatureHelp", "rangeFormatting", "didClose"}) {
                const QByteArray position = any("{\"line\": " + any("0") + ", \"character\": " + any("4") + "}");
                input +=
                    lspFrame("{" + (method.startsWith("did") ? "" : "\"id\": " + QByteArray::number(id++) + ",") +
                             "\"method\": \"textDocument/" + method + "\", \"params\": " +
                             any("{\"textDocument\": {\"uri\": " + any(values[5]) + ", \"text\": " + any("\"int a;\"") +
                                 "}, \"contentChanges\": " + any("[{\"text\": \"int b\"}]") +
                                 ", \"position\": " + position + ", \"newName\": " + any("\"c\"") +
                                 ", \"range\": {\"start\": " + position + ", \"end\": " + position + "}}") +
                             "}");
            }
        const LspOutcome outcome = talkToServer(input + lspFarewell, "last");
        QCOMPARE(outcome.exitCode, 0);
        while (id-- > 1000)
            QCOMPARE(outcome.out.count("\"id\":" + QByteArray::number(id)), 1);
    }
};

CLYDE_TEST(LspTest)
#include "lsp_test.moc"
