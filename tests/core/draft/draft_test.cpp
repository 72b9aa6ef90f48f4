#include "base/text.h"
#include "draft/draft.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/run.h"

#include <rapidcheck.h>

#include <algorithm>

using namespace clyde;
using test::valueOf;

namespace {

std::string describe(const Report& report)
{
    std::string text = report.experimentText;
    for (const Diagnostic& diagnostic : report.diagnostics)
        text += diagnostic.message + "\n";
    return text;
}

/// "x float[n] random; y float[n]"
QString memoryOf(const std::string& experiment)
{
    const TomlEditor toml = valueOf(TomlEditor::open(experiment));
    QStringList parts;
    for (const char* table : {"buffers", "images"})
        for (const Value& memory : toml.find({table}) ? toml.find({table})->children : std::vector<Value>())
            parts << QString::fromStdString(memory.key + replaceAll(toml.notationOf(*memory.find("shape")), "\"", "") +
                                            (memory.find("random") ? " random" : ""));
    return parts.join("; ");
}

QString launchOf(const std::string& experiment)
{
    const TomlEditor toml = valueOf(TomlEditor::open(experiment));
    std::string text;
    for (const char* key : {"global", "local"})
        if (const Value* sizes = toml.find({"steps", 0U, key}))
            text += replaceAll(toml.notationOf(*sizes), "\"", "");
    return QString::fromStdString(text);
}

constexpr std::string_view tunedByHand = R"(format = 1
sources = ["k.cl"]

[params]
n = 8 # mine
a = 5

[buffers.x]
type = "float"
shape = ["n"]
fill = 2 # mine too

[buffers.y]
type = "float"
shape = ["n"]

[[steps]]
kernel = "k"
global = ["n"]
ARGS
)";

} // namespace

class DraftTest : public QObject {
    Q_OBJECT

    Session m_session;
    test::ScratchFolder m_folder;

    BuiltProgram build(const std::string& source)
    {
        const Report report = prepareExperiment(m_session, {.files = {m_folder.write("k.cl", source)}});
        if (!report.program)
            qFatal("%s", describe(report).c_str());
        return *report.program;
    }

    BuiltProgram buildSignature(const std::string& signature)
    {
        return build("kernel void " + signature + " { get_global_id(0); }");
    }

private slots:
    void aBareKernelRuns_data()
    {
        QTest::addColumn<QString>("launch");
        QTest::addColumn<QString>("memory");
        const auto row = [](const char* kernel, const char* launch, const char* memory) {
            QTest::newRow(kernel) << launch << memory;
        };
        row("saxpy", "[round_up(count, 64)]", "x[count] random; y[count] random");
        row("unguarded", "[n]", "in[n] random; out[n]");
        row("gather", "[n]", "index[n] random; table[n] random; out[n]");
        row("histogram", "[round_up(len, 64)]", "pixels[len] random; bins[256]");
        row("matmul", "[N, M]", "A[M, K] random; B[K, N] random; C[M, N]");
        row("tiled", "[n, n][8, 8]", "a[n, n] random; b[n, n] random; c[n, n]");
        row("matvec", "[rows]", "matrix[rows, cols] random; x[cols] random; y[rows]");
        row("transpose", "[round_up(width, 16), round_up(height, 16)]",
            "src[height, width] random; dst[width, height]");
        row("stencil", "[round_up(w, 16), round_up(h, 16)]", "in[h, w] random; out[h, w]");
        row("convolve", "[width, height]",
            "image[height, width] random; weights[4 * radius * radius + 4 * radius + 1] random; out[height, width]");
        row("pitched", "[round_up(cols, 16), round_up(rows, 16)]", "rgba[rows, cols, 4] random");
        row("volume", "[nx, ny, nz]", "field[nz, ny, nx]");
        row("layers", "[nx, ny]", "field[nz, ny, nx]");
        row("flat", "[height * width]", "out[height, width]");
        row("reduce", "[round_up(n, group_size)][group_size]", "input[n] random; partial[ceil(n / group_size)]");
        row("mirror", "[n][48]", "data[n] random");
        row("required", "[width, height][24, 2]", "out[height, width]");
        row("pairs", "[n]", "in[n + 1] random; out[2 * n]");
        row("packed", "[n]", "points[3 * n] random; doubled[4 * n]");
        row("sparse", "[round_up(num_rows, 64)]",
            "starts[num_rows + 1] random; columns[num_rows] random; values[num_rows] random; x[num_rows] random; "
            "y[num_rows]");
        row("total", "[1]", "values[n] random; sum[1]");
        row("bodies", "[n]", "bodies[n] random");
        row("settings", "[round_up(grid_width, 16), round_up(grid_height, 16)]", "out[grid_height, grid_width]");
        row("filter", "[width, height]", "source[height, width] random; target[height, width]");
        row("clashes", "[n_2]", "n[n_2]");
        row("untyped", "[n]", "bytes[4 * n]");
    }

    void aBareKernelRuns()
    {
        QFETCH(QString, launch);
        QFETCH(QString, memory);
        const Report report = runExperiment(
            m_session, {.files = {test::sourcePath("tests/data/draft/bare.cl")}, .kernel = QTest::currentDataTag()});
        QVERIFY2(report.status == Status::Ok && report.isDrafted, describe(report).c_str());
        QCOMPARE(std::ssize(report.diagnostics), memory.count("+ 1]") - memory.count("radius + 1]"));
        QCOMPARE(launchOf(report.experimentText), launch);
        QCOMPARE(memoryOf(report.experimentText), memory);
        QVERIFY(std::ranges::any_of(report.run->buffers, &BufferResult::changed));
        QCOMPARE(adoptSignatures(report.experimentPath, report.experimentText, *report.program), report.experimentText);
    }

    void aRequiredGroupFollowsItsDefine()
    {
        const std::string kernel = m_folder.write("k.cl", R"(
            kernel __attribute__((reqd_work_group_size(RADIUS, 1, 1))) void other() {}
            kernel __attribute__((reqd_work_group_size(TILE, TILE / 2, 1))) void k(global int* y, int width, int height) {
                if (get_global_id(0) < width && get_global_id(1) < height)
                    y[get_global_id(1) * width + get_global_id(0)] = RADIUS;
            })");
        const Report report = runExperiment(
            m_session, {.files = {kernel}, .overrides = {.defines = {{"RADIUS", "8"}, {"TILE", "8"}}}, .kernel = "k"});
        QVERIFY2(report.status == Status::Ok, describe(report).c_str());
        QCOMPARE(launchOf(report.experimentText), "[round_up(width, TILE), round_up(height, 4)][TILE, 4]");
    }

    void aDraftDoesNotGrowToHideAWildIndex()
    {
        const std::string kernel = "kernel void k(global float* y) { y[get_global_id(0) + 200000000] = 1; }";
        const Report report = runExperiment(m_session, {.files = {m_folder.write("k.cl", kernel)}});
        QCOMPARE(memoryOf(report.experimentText), "y[n]");
        CLYDE_VERIFY_CONTAINS(describe(report), "out of bounds");
    }

    void namesTheOtherKernels()
    {
        const BuiltProgram program = build("kernel void zeta() {}\nkernel void alpha() {}\nkernel void beta() {}");
        const std::string text = valueOf(draftExperiment(m_folder.path("k.clyde.toml"), program, "")).text;
        CLYDE_VERIFY_CONTAINS(text, "alpha, beta\n[[steps]]\nkernel = \"zeta\"");
        CLYDE_VERIFY_CONTAINS(draftExperiment("k.toml", program, "gamma").error().message, "no kernel 'gamma'");
    }

    void survivesAnyBody()
    {
        using Op = KernelBody::Node::Op;
        BuiltProgram program = buildSignature("k(global int* p, local int* s, int n, int pitch, int k)");
        QVERIFY(rc::check([&] {
            KernelBody body{.kernel = "k", .isRead = true};
            std::vector<KernelBody::NodeId> guards{0};
            const auto earlier = [&body] { return *rc::gen::inRange<KernelBody::NodeId>(0, body.nodes.size()); };
            body.nodes.push_back({Op::Constant});
            for (int count = *rc::gen::inRange(0, 60); count > 0; --count) {
                const Op op = Op(*rc::gen::resize(100, rc::gen::inRange(1, int(Op::Guard) + 1)));
                const auto id = KernelBody::NodeId(body.nodes.size());
                const KernelBody::NodeId guard = *rc::gen::elementOf(guards);
                KernelBody::Node node{op, *rc::gen::resize(100, rc::gen::inRange(0, 3)), {earlier(), earlier()}};
                if (op == Op::Constant)
                    node.value = *rc::gen::element<std::int64_t>(-1, 0, 1, 2, 7, 64, INT64_MAX);
                else if (op == Op::Argument)
                    node = {op, node.value + 2, {1}};
                else if (op == Op::Guard || op == Op::Either)
                    node.operands[1] = guard;
                else if (op >= Op::GlobalId && op <= Op::SubGroupLane)
                    body.idsAsked.push_back(id);
                body.nodes.push_back(node);
                if (op == Op::Guard)
                    guards.push_back(id);
                body.accesses.push_back({std::size_t(count % 2), KernelBody::Access::Kind(count % 3), id, 4, guard});
                body.comparisons.emplace_back(earlier(), earlier());
                body.localSubscripts.push_back({earlier(), 16, guard});
            }
            program.bodies = {body};
            const std::string text = valueOf(draftExperiment("/k.toml", program, "")).text;
            RC_LOG() << text;
            RC_ASSERT(parseExperiment("/k.toml", text).has_value());
        }));
    }

    void settingsSurviveASignatureEdit_data()
    {
        QTest::addColumn<QString>("args");
        QTest::addColumn<QString>("signature");
        QTest::addColumn<bool>("knowsBefore");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* args, const char* signature, bool knowsBefore,
                            const char* expected) {
            QTest::newRow(name) << args << signature << knowsBefore << expected;
        };
        const char* named = R"(args = { x = "x", y = "y", a = 7 })";
        const char* listed = R"(args = ["x", "y", 7])";
        for (const bool knows : {true, false}) {
            const auto both = [&](const std::string& name, const char* args, const char* signature,
                                  const char* expected) {
                row((name + (knows ? "" : ", from the text alone")).c_str(), args, signature, knows, expected);
            };
            both("added", named, "k(global float* x, global float* y, float a, float gain)",
                 R"(a = 7, gain = "gain" })");
            both("added size", named, "k(global float* x, global float* y, float a, int count)", R"(count = "n" })");
            both("added buffer", "", "k(global float* x, global float* y, global int* z, float a)",
                 "[buffers.z]\ntype = \"int\"\nshape = [\"n\"]\n");
            both("removed", named, "k(global float* x, global float* y)", R"(args = { x = "x", y = "y" })");
            both("renamed", named, "k(global float* in, global float* y, float scale)",
                 R"(args = { in = "x", y = "y", scale = 7 })");
            both("renamed and left out", "", "k(global float* in, global float* y, float a)", R"(args = { in = "x" })");
            both("kernel renamed", named, "scale(global float* x, global float* y, float a)", R"(kernel = "scale")");
        }
        row("reordered", listed, "k(float a, global float* y, global float* x)", true, R"(args = [7, "y", "x"])");
        row("as a host passes them", R"(args = ["x", "y", { value = 7, type = "float" }])",
            "k(global float* y, global float* x, float a)", true, R"(args = ["x", "y", {)");
        row("retyped", named, "k(global int* x, global float* y, float a)", true,
            "type = \"int\"\nshape = [\"n\"]\nfill = 2 # mine too");
        row("now a pointer", named, "k(global float* x, global float* y, global float* a)", true, R"(a = "a_2" })");
        row("now local", named, "k(local float* x, global float* y, float a)", true, "x = { local = ");
        row("misspelt", R"(args = { gian = 7 })", "k(global float* x, global float* y, float gain)", false,
            "args = { gain = 7 }");
    }

    void settingsSurviveASignatureEdit()
    {
        QFETCH(QString, args);
        QFETCH(QString, signature);
        QFETCH(bool, knowsBefore);
        QFETCH(QString, expected);
        const std::vector<KernelInfo> before = buildSignature("k(global float* x, global float* y, float a)").kernels;
        const BuiltProgram program = buildSignature(signature.toStdString());
        const std::string path = m_folder.path("k.clyde.toml");
        const std::string text = adoptSignatures(path, replaceAll(tunedByHand, "ARGS", args.toStdString()), program,
                                                 knowsBefore ? before : std::vector<KernelInfo>());
        CLYDE_VERIFY_CONTAINS(text, expected.toStdString());
        CLYDE_VERIFY_CONTAINS(text, "n = 8 # mine\na = 5\n");
        CLYDE_VERIFY_CONTAINS(text, "fill = 2 # mine too\n");
        QCOMPARE(adoptSignatures(path, text, program), text);
        const Report report = runExperiment(m_session, {.files = {path}, .unsaved = {{path, text}}});
        QVERIFY2(report.status == Status::Ok, describe(report).c_str());
    }

    void mistakesAreLeftForTheUser()
    {
        const BuiltProgram program = buildSignature("k(global float* x, global float* y, float a)");
        const std::string path = m_folder.path("k.clyde.toml");
        const std::string right = replaceAll(tunedByHand, "ARGS", "args = { a = 7 }");
        for (const auto& [from, to] : {std::pair("a = 7", "A = 7"),
                                       {"a = 7", "x = \"typo\""},
                                       {"a = 7", "x = 3"},
                                       {"\"float\"", "\"int\""},
                                       {"a = 7", "a = "}}) {
            const std::string wrong = replaceAll(right, from, to);
            QCOMPARE(adoptSignatures(path, wrong, program), wrong);
        }
        for (const auto& [from, to] :
             {std::pair("a = 7", "extra = 7"), {"\"k\"", "\"kk\""}, {"buffers.x", "buffers.xx"}}) {
            const std::string wrong = replaceAll(right, from, to);
            QCOMPARE(adoptSignatures(path, wrong, program, program.kernels), wrong);
        }
    }
};

CLYDE_TEST(DraftTest)
#include "draft_test.moc"
