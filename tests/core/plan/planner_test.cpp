#include "made_up_program.h"
#include "plan/launches.h"
#include "support/paths.h"
#include "support/test.h"

#include <filesystem>

using namespace clyde;
using test::planOf;

namespace {

Plan validPlan(const Planning& planning)
{
    if (!planning.plan)
        qFatal("invalid: %s", planning.diagnostics.at(0).message.c_str());
    return *planning.plan;
}

/// "2 x 2: 1 2 3 4"
QString scalarsOf(const Array& array)
{
    std::string text = fmt::format("{}:", fmt::join(array.shape, " x "));
    for (std::uint64_t i = 0; i < array.count(); ++i)
        for (const Column& column : columnsOf(array.type))
            text += fmt::format(" {}", array.valueAt(i, column).toDouble());
    return QString::fromStdString(text);
}

Array elementOf(const Argument& argument, const ElementType& type)
{
    return {type, {1}, Bytes::copyOf(std::as_bytes(std::span(std::get<ValueArgument>(argument).bytes)))};
}

const std::string floats = "\nbuffers.x = { type = 'float', shape = [8] }";
const std::string picture = "\nimages.picture = { order = 'r', channel = 'float', ";

/// On line 3, after one line of declarations.
std::string stepOf(const std::string& kernel, const std::string& rest, const std::string& declarations = floats)
{
    return declarations + "\nsteps = [{ kernel = '" + kernel + "', " + rest + " }]";
}

} // namespace

class PlannerTest : public QObject {
    Q_OBJECT

private slots:
    void fillsBuffers_data()
    {
        QTest::addColumn<QString>("expected");
        const std::pair<const char*, const char*> rows[] = {
            {"type = 'int', shape = ['n - 1']", "2: 0 0"},
            {"type = 'float2', shape = 1, fill = 'n / 2'", "1: 1.5 1.5"},
            {"type = 'int3', shape = 2, fill = [1, 2, 'n']", "2: 1 2 3 1 2 3"},
            {"type = 'float3', values = [1, 2, 3, 4, 5, 6]", "2: 1 2 3 4 5 6"},
            {"type = 'int', values = [[1, 2], [3, 4]]", "2 x 2: 1 2 3 4"},
            {"type = 'int2', values = [[1, 2], [3, 4]]", "2: 1 2 3 4"},
            {"type = 'bool', shape = [2, 1], values = [true, false]", "2 x 1: 1 0"},
            {"type = 'Lamp', values = [{ kind = 7, colour = [1, 2, 3, 4] }, { weights = 5, colour = { y = 9 } }]",
             "2: 7 0 0 1 2 3 4 0 5 5 0 9 0 0"},
            {"type = 'Lamp', values = [[1, [2, 3], [4, 5, 6, 7]]]", "1: 1 2 3 4 5 6 7"},
            {"type = 'Lamp', shape = 1, fill = 1, fields = { colour = { fill = 2 }, kind = { random = [5, 5] } }",
             "1: 5 1 1 2 2 2 2"},
            {"type = 'int2', shape = 2, fill = 1, edits = { '1.y' = 'n', '0.x' = 9 }", "2: 9 1 1 3"},
        };
        for (const auto& [text, expected] : rows)
            QTest::newRow(text) << expected;
    }

    void fillsBuffers()
    {
        QFETCH(QString, expected);
        const Plan plan =
            validPlan(planOf(fmt::format("\nparams.n = 3\nbuffers.b = {{ {} }}", QTest::currentDataTag())));
        QCOMPARE(scalarsOf(plan.buffers.at(0).contents), expected);
    }

    void refuses_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("line");
        const auto row = [](const char* message, const std::string& text, int line = 3) {
            QTest::newRow(message) << QString::fromStdString(text) << line;
        };
        const auto buffer = [&](const char* message, const std::string& keys) {
            row(message, floats + "\nbuffers.b = { " + keys + " }");
        };
        const auto check = [&](const char* message, const std::string& keys) {
            row(message, floats + "\nchecks = [{ " + keys + " }]\nbuffers.y = { type = 'float', shape = 9 }");
        };
        row("a -> b -> a", "\nparams.a = 'b + 1'\nparams.b = 'a'");
        row("the define 'T' is text", "\ndefines.T = 'float'\nparams.b = 'T'");
        row("both a param and a define", "\nparams.N = 1\ndefines.N = 1");
        row("lacks out-of-order queues", floats + "\nqueue = 'out-of-order'");

        buffer("unknown type 'flaot'; did you mean 'float'", "type = 'flaot', shape = 1");
        buffer("whole number, not 10 / 4 = 2.5", "type = 'int', shape = '10 / 4'");
        buffer("at least 1, not 0", "type = 'int', shape = 0");
        buffer("largest allocation is 2 MiB", "type = 'int', shape = [1024, 1024]");
        buffer("more than 2^64 bytes", "type = 'int', shape = ['1 << 32', '1 << 32']");
        row("the device has 3 MiB",
            "\nbuffers.a = { type = 'char', shape = 2e6 }\nbuffers.b = { type = 'char', shape = 2e6 }");
        buffer("256", "type = 'uchar', shape = 1, fill = 256");
        buffer("1.5", "type = 'int', values = [1.5]");
        buffer("4 values do not make whole elements: float3 takes 3", "type = 'float3', values = [1, 2, 3, 4]");
        buffer("gives 2 elements of int, but the shape 3 holds 3", "type = 'int', shape = 3, values = [1, 2]");
        buffer("differ in length", "type = 'int', values = [[1, 2], [3], [4, 5, 6]]");
        buffer("'values' is empty", "type = 'int', values = []");
        buffer("'colour' takes 4 values, not 3", "type = 'Lamp', values = [{ colour = [1, 2, 3] }]");
        buffer("colour", "type = 'Lamp', values = [{ color = 1 }]");
        buffer("lower first", "type = 'int', shape = 1, random = [2, 1]");
        buffer("-1", "type = 'uint', shape = 1, random = [-1, 1]");
        buffer("for element 2, but 'b' has only 2", "type = 'int', shape = 2, edits = { 2 = 1 }");
        buffer("as in \"0.x\"", "type = 'int2', shape = 2, edits = { 0 = 1 }");
        buffer("already sets 'x'", "type = 'int2', shape = 2, formula = 'i', fields.x.fill = 1");
        buffer("lacks double precision", "type = 'double', shape = 2, formula = 'i'");
        buffer("missing.npy", "type = 'int', file = 'missing.npy'");

        row("unknown kernel 'scael'; did you mean 'scale'", stepOf("scael", "global = 8"));
        row("global size 1000 is not a multiple of local size 48", stepOf("nothing", "global = 1000, local = 48"));
        row("Local sizes that work: 50, 40, 25. Global size 1008", stepOf("nothing", "global = 1000, local = 48"));
        row("local size 3 in dimension 1 (y)", stepOf("nothing", "global = [8, 8], local = [2, 3]"));
        row("16384 work-items, which exceeds the device's limit of 256",
            stepOf("nothing", "global = [128, 128], local = [128, 128]"));
        row("this kernel's limit of 64", stepOf("heavy", "global = 128, local = 128"));
        row("limit of 16 in dimension 2", stepOf("nothing", "global = [1, 1, 32], local = [1, 1, 32]"));
        row("requires local size 32, not 16", stepOf("needs_32", "global = 128, local = 16"));
        row("local size 32, which the kernel requires", stepOf("needs_32", "global = 100"));
        row("requires local size 8 x 8, but this launch has 1 dimension", stepOf("needs_8x8", "global = 64"));
        row("'global' has 2 dimensions, but 'local' has 1", stepOf("nothing", "global = [8, 8], local = 8"));
        row("global size 0", stepOf("nothing", "global = 0"));
        row("local size 0", stepOf("nothing", "global = 8, local = 0"));
        row("at least 0, not -1", stepOf("nothing", "global = 8, offset = -1"));
        row("64-bit size_t", stepOf("nothing", "global = 8, offset = 'ULONG_MAX'"));
        row("not 64 / pow(2, iteration) = 0.5 (in iteration 7)",
            stepOf("nothing", "global = '64 / pow(2, iteration)', repeat = 100"));
        row("(in iteration 250000)",
            stepOf("nothing", "global = 'iteration == 250000 ? 9 : 8', local = 4, repeat = 300000"));
        row("may repeat 10,000,000 times", stepOf("nothing", "global = 'iteration + 1', repeat = 1e9"));
        row("limit of 10^18 launches",
            floats + "\nsteps = [{ repeat = 1e10, steps = [{ kernel = 'nothing', global = 1, repeat = 1e10 }] }]");

        row("parameter 'count' of kernel 'scale' has no argument", stepOf("scale", "global = 8, args.gain = 1"));
        row("did you mean 'gain'", stepOf("scale", "global = 8, args = { gian = 1, count = 1 }"));
        row("takes 3 arguments, not 4", stepOf("scale", "global = 8, args = ['x', 1, 1, 1]"));
        row("unknown buffer 'xs'", stepOf("scale", "global = 8, args = ['xs', 1, 1]"));
        row("parameter 'count': ", stepOf("scale", "global = 8, args = ['x', 1, 300]"));
        row("(in iteration 256)", stepOf("scale", "global = 8, args = ['x', 1, 'iteration'], repeat = 1000"));
        row("'x' is a buffer, but the kernel takes one float", stepOf("scale", "global = 8, args = ['x', 'x', 1]"));
        row("is a pointer", stepOf("scale", "global = 8, args = [0, 1, 1]"));
        row("has the type float, not int", stepOf("scale", "global = 8, args = ['x', { value = 1, type = 'int' }, 1]"));
        row("'x' holds float, but parameter 'x' points to real, which is double", stepOf("precise", "global = 8"));
        row("constant memory, which holds 1 KiB",
            stepOf("lookup", "global = 8", "\nbuffers.x = { type = 'float', shape = 257 }"));
        row("is write-only",
            stepOf("lookup", "global = 8", "\nbuffers.x = { type = 'float', shape = 1, access = 'write-only' }"));
        row("needs 33024 bytes of local memory", stepOf("reduce", "global = 8, args = [{ local = 2000 }]"));
        row("room here for 1,984 elements", stepOf("reduce", "global = 8, args = [{ local = 2000 }]"));
        row("{ local = COUNT }", stepOf("reduce", "global = 8, args = [64]"));
        row("a Lamp takes a table", stepOf("shine", "global = 8, args = [1, 1]"));
        row("as a list", stepOf("loaded", "global = 8"));
        row("argument 2: the driver keeps no argument info", stepOf("loaded", "global = 8, args = ['x', 1, 'x']"));
        row("cannot swap 'x', which is float[8], with 'y', which is int[8]",
            stepOf("nothing", "global = 8, swap = ['x', 'y']") + "\nbuffers.y = { type = 'int', shape = 8 }");

        row("declare it as [images.x]", stepOf("sample", "global = 8, args = ['x', {}]"));
        row("only with normalized = true",
            stepOf("sample", "global = 8, args.sampler.address = 'repeat'", picture + "shape = [4, 4] }"));
        row("is read-only", stepOf("layers", "global = 8", picture + "shape = [4, 4, 4], access = 'read-only' }"));
        row("must be [layers, height, width], not [4, 4]", stepOf("layers", "global = 8", picture + "shape = [4, 4] }"),
            2);
        row("largest image2d_t is [64, 128]", stepOf("nothing", "global = 8", picture + "shape = [65, 4] }"), 2);
        row("did you mean 'unorm_int8'", floats + "\nimages.p = { order = 'r', channel = 'unorm8_int', shape = 1 }");
        row("no 'rgb float' image", floats + "\nimages.p = { order = 'rgb', channel = 'float', shape = 1 }");

        check("with itself", "buffer = 'x', equals = 'x'");
        check("cannot compare 'x', which is float[8], with 'y'", "buffer = 'x', equals = 'y'");
        check("the shape 8 holds 8", "buffer = 'x', values = [1]");
        check("0 or more, not -1", "buffer = 'x', sum = 0, abs = -1");
    }

    void refuses()
    {
        QFETCH(QString, text);
        QFETCH(int, line);
        const Planning planning = planOf(text.toStdString());
        QVERIFY(!planning.plan);
        const Diagnostic& error = planning.diagnostics.at(0);
        CLYDE_VERIFY_CONTAINS(error.message + " " + error.help, QTest::currentDataTag());
        QCOMPARE(error.location.line, line);
        QCOMPARE(std::ranges::count(planning.diagnostics, Severity::Error, &Diagnostic::severity), 1);
    }

    void resolvesNamesInAnyOrder()
    {
        std::string text = "\ndefines.D = { expr = 'device.compute_units' }\nparams.p5000 = 'D'";
        for (int i = 0; i < 5000; ++i)
            text += fmt::format("\nparams.p{} = 'p{} + 1'", i, i + 1);
        const Plan plan = validPlan(planOf(text));
        QCOMPARE(plan.params.at("p0"), Number(5004));
        QVERIFY(plan.scope.contains("D") && !plan.params.contains("D"));
    }

    void encodesValuesForEachIteration()
    {
        const Plan plan = validPlan(planOf(stepOf(
            "shine", "global = 'iteration + 1', repeat = 9, args.lamp = { kind = 'iteration', colour = [1, 2, 3, 4] }",
            "\nparams.tint = 6")));
        const Launch launch = test::valueOf(evaluateLaunch(plan, 0, {5}));
        QCOMPARE(launch.global, Sizes{6});
        QCOMPARE(scalarsOf(elementOf(launch.arguments.at(0), test::madeUpProgram().types["Lamp"])), "1: 5 0 0 1 2 3 4");
        QCOMPARE(scalarsOf(elementOf(launch.arguments.at(1), vectorType(Scalar::Int, 4))), "1: 6 6 6 0");
    }

    void bindsWithoutArgumentInfo()
    {
        const Plan plan = validPlan(
            planOf(stepOf("loaded", "global = 8, args = ['x', { value = 3, type = 'short' }, { local_bytes = 64 }]")));
        const std::vector<Argument>& arguments = plan.steps.at(0).arguments;
        QVERIFY(std::get<BufferArgument>(arguments.at(0)).mayWrite);
        QCOMPARE(std::get<ValueArgument>(arguments.at(1)).bytes, (std::vector<std::uint8_t>{3, 0}));
        QCOMPARE(std::get<LocalArgument>(arguments.at(2)).count.text(), "64");
    }

    void takesTheRequiredSizeAndTheParametersImageKind()
    {
        QCOMPARE(validPlan(planOf(stepOf("needs_32", "global = [64, 2]"))).steps[0].local.size(), 2U);
        const auto kindWith = [](const char* kernel) {
            return validPlan(planOf(stepOf(kernel, "global = 8", picture + "shape = [4, 4, 4] }")))
                .buffers[0]
                .image->kind;
        };
        QCOMPARE(kindWith("layers"), ImageFormat::Kind::Image2dArray);
        QCOMPARE(kindWith("nothing"), ImageFormat::Kind::Image3d);
    }

    void callsAnOverrunCertainOnlyWithoutAGuard_data()
    {
        QTest::addColumn<bool>("isCertain");
        QTest::newRow("size_t i = get_global_id(0); float3 p = x[i];") << true;
        QTest::newRow("float p = x[get_global_id(0)].x;") << true;
        QTest::newRow("int i = get_global_id(0); if (i >= 2) return; float3 p = x[i];") << false;
        QTest::newRow("int i = get_global_id(0); i /= 2; float3 p = x[i];") << false;
        QTest::newRow("int i = get_global_id(0) / 2; float3 p = x[i];") << false;
        QTest::newRow("int i = get_global_id(0); float3 p = i < 2 ? x[i] : 0;") << false;
        QTest::newRow("int i = get_global_id(0); GUARD(i); float3 p = x[i];") << false;
        QTest::newRow("int i = get_global_id(0); x -= 1; float3 p = x[i];") << false;
    }

    void callsAnOverrunCertainOnlyWithoutAGuard()
    {
        QFETCH(bool, isCertain);
        BuiltProgram program = test::madeUpProgram();
        program.plan.source.sources[0].text =
            fmt::format("kernel void points(global float3 *x)\n{{ {} }}", QTest::currentDataTag());
        const Planning planning = planOf(stepOf("points", "global = 3"), program);
        QVERIFY(planning.plan);
        CLYDE_VERIFY_CONTAINS(planning.diagnostics.at(0).message, "float3 takes 16 bytes, not 12");
        QCOMPARE(hasErrors(planning.diagnostics), isCertain);
        QVERIFY(!hasErrors(planOf(stepOf("points", "global = 2"), program).diagnostics));
    }

    void readsAFileAgainOnlyWhenItChanged()
    {
        const test::ScratchFolder folder;
        const auto write = [&](const char* text, int age) {
            std::filesystem::last_write_time(folder.write("d.csv", text),
                                             std::filesystem::file_time_type::clock::now() - std::chrono::seconds(age));
        };
        const auto read = [&](const char* type) {
            const std::string text = fmt::format("\nbuffers.d = {{ type = '{}', file = 'd.csv' }}", type);
            return validPlan(planOf(text, test::madeUpProgram(), folder.path("e.toml"))).buffers[0].contents;
        };
        write("1\n2\n", 60);
        const Array first = read("int");
        QCOMPARE(read("int").stored.data(), first.stored.data());
        QCOMPARE(scalarsOf(read("float")), "2: 1 2");
        write("3\n4\n", 30);
        QCOMPARE(scalarsOf(read("int")), "2: 3 4");
    }

    void asksForLayoutsOnlyOfTypesInUse()
    {
        const auto needed = [](const std::string& text) {
            return typesNeeded(*parseExperiment("/e.toml", "sources = 'k.cl'" + text), test::madeUpProgram().kernels);
        };
        QVERIFY(needed(stepOf("sample", "global = 1")).empty());
        QCOMPARE(needed(stepOf("precise", "global = 1")), std::vector<std::string>{"real"});
        QVERIFY(needed(stepOf("precise", "global = 1, args.x = { null = true }")).empty());
        QVERIFY(needed(stepOf("misspelt", "global = 1")).empty());
        QCOMPARE(needed(""), (std::vector<std::string>{"Lamp", "real"}));
    }
};

CLYDE_TEST(PlannerTest)
#include "planner_test.moc"
