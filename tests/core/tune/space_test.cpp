#include "support/test.h"
#include "tune/candidates.h"
#include "tune/screen.h"

using namespace clyde;

namespace {

const DeviceInfo smallDevice{
    .maxWorkGroupSize = 256, .maxWorkItemSizes = {256, 64, 64}, .maxAllocSize = 1 << 20, .localMemSize = 1024};

Experiment experimentOf(const std::string& text, const Overrides& overrides = {})
{
    auto parsed = parseExperiment("/e.toml", "sources = ['k.cl']\n" + text);
    if (!parsed)
        qFatal("%s", parsed.error()[0].message.c_str());
    return test::valueOf(applyOverrides(std::move(*parsed), overrides));
}

/// The configurations that pass, or the error.
std::string screened(const std::string& text, const std::vector<KernelInfo>& kernels = {})
{
    const Experiment experiment = experimentOf(text);
    const Result<Space> space = spaceOfValues(experiment, {});
    Result<Screen> screen =
        space.and_then([&](const Space&) { return Screen::create(experiment, *space, smallDevice, kernels); });
    if (!screen)
        return screen.error().message;
    std::string passed;
    for (ConfigIndex index = 0; index < space->grid.size(); ++index)
        if (screen->allows(index))
            passed += space->describe(index) + ';';
    return screen->mistake() ? screen->mistake()->message : passed;
}

} // namespace

class SpaceTest : public QObject {
    Q_OBJECT

private slots:
    void constraintsSeeDerivedValuesAndTheDevice()
    {
        QCOMPARE(screened(R"(
            params = { twice = "2 * area", area = "A * b", b = 1 }
            tune = { values = { A = [4, 64], b = [1, "A / 2"] }, where = ["twice <= device.max_work_group_size"] })"),
                 "A=4 b=1;A=4 b=A / 2;A=64 b=1;");
    }

    void launchLimitsApplyWithoutABuild()
    {
        QCOMPARE(screened(R"(
            steps = [{ kernel = "k", global = [384, "256 / T"], local = ["X", "Y"] }]
            tune.values = { X = [2, 5, 128], Y = [2, 128], T = [1, 3] })"),
                 "X=2 Y=2 T=1;X=128 Y=2 T=1;");
    }

    void memoryLimitsApplyWithoutABuild()
    {
        const KernelInfo kernel{"k", {{"scratch", "float4", AddressSpace::Local}}};
        QCOMPARE(screened(R"(
            buffers.x = { type = "int", shape = ["N", 1024] }
            steps = [{ kernel = "k", global = [1], args = { scratch = { local = "L" } } }]
            tune.values = { L = [64, 65], N = [256, 257] })",
                          {kernel}),
                 "L=64 N=256;");
    }

    void aStepThatDoesNotRunSetsNoLimit()
    {
        QCOMPARE(screened(R"(
            steps = [{ kernel = "k", global = [7], local = [2], repeat = "USE" }]
            tune.values = { USE = [0, 1] })"),
                 "USE=0;");
    }

    void mistakesAreNamed()
    {
        CLYDE_VERIFY_CONTAINS(screened("tune = { values = { A = [1] }, where = ['A || BB'] }"), "unknown name 'BB'");
        CLYDE_VERIFY_CONTAINS(screened("tune.values = { A = [1, 2, 1] }"), "1 is listed twice");
        CLYDE_VERIFY_CONTAINS(screened("params = { a = 1, b = 'a' }\ntune.values.a = ['b']"), "depends on itself");
        std::string huge;
        for (int axis = 0; axis < 64; ++axis)
            huge += fmt::format("tune.values.A{} = [0, 1]\n", axis);
        CLYDE_VERIFY_CONTAINS(screened(huge), "limit of 2^63");
    }

    void aConstraintWithNoValueIsAMistakeUnlessAnotherExcludesIt()
    {
        CLYDE_VERIFY_CONTAINS(screened("tune = { values.A = [2, 0], where = ['4 % A == 0'] }"), "for A=0: ");
        QCOMPARE(screened("tune = { values.A = [2, 0], where = ['4 % A == 0', 'A > 0'] }"), "A=2;");
    }

    void listsAMillionConfigurations()
    {
        std::string text = "tune.where = ['A + B + C == D + E + F']\n";
        for (const char name : std::string("ABCDEF"))
            text += fmt::format("tune.values.{} = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n", name);
        const Experiment experiment = experimentOf(text);
        const Space space = test::valueOf(spaceOfValues(experiment, {}));
        Screen screen = test::valueOf(Screen::create(experiment, space, smallDevice, {}));
        // The number of lucky six-digit tickets.
        QCOMPARE(Candidates(space.grid, [&screen](ConfigIndex index) { return screen.allows(index); }).list().size(),
                 55'252U);
    }

    void applyingKeepsTheRestOfTheText()
    {
        const std::string tune = "[tune.values]\nT = ['float4']\nn = ['2 * 4']\nW = [{ expr = 'n / 2' }]\n";
        const std::string text = "[params]\nn = 1 # size\n\n[defines]\nT = \"float\"  # type\n\n" + tune;
        const Space space = test::valueOf(spaceOfValues(experimentOf(text), {}));
        QCOMPARE(test::valueOf(space.apply(0, text)),
                 "[params]\nn = \"2 * 4\" # size\n\n[defines]\nT = \"float4\"  # type\nW = { expr = \"n / 2\" }\n\n" +
                     tune);
    }

    void aVariantGetsItsOwnValuesAndSettingsFixTheirs()
    {
        const std::string text = "defines = { A = 1, B = 1 }\ntune.values = { A = [2], B = [3, 4] }\n[variants.v]\n";
        const Overrides overrides{.variant = "v", .settings = {{"B", "9"}}};
        const Space space = test::valueOf(spaceOfValues(experimentOf(text, overrides), overrides));
        QCOMPARE(space.describe(0), "A=2");
        const TomlEditor edited = test::valueOf(TomlEditor::open(test::valueOf(space.apply(0, text))));
        QCOMPARE(edited.plainText({"defines", "A"}), "1");
        QCOMPARE(edited.plainText({"variants", "v", "defines", "A"}), "2");
    }
};

CLYDE_TEST(SpaceTest)
#include "space_test.moc"
