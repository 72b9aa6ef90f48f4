#include "base/hash.h"
#include "base/shell_words.h"
#include "base/text.h"
#include "core/plan/made_up_program.h"
#include "plan/build_options.h"
#include "plan/launches.h"
#include "support/fuzz.h"
#include "support/test.h"
#include "toml/editor.h"

using namespace clyde;
using test::fuzz;
using test::namesACause;

namespace {

std::vector<std::string> experimentSamples()
{
    return test::samplesIn({"tests/data", "resources/examples", "resources/lessons"}, "*.toml");
}

void collectPaths(const Value& item, const TomlPath& path, std::vector<TomlPath>& paths)
{
    for (std::size_t i = 0; i < item.children.size(); ++i) {
        paths.push_back(path / (item.isList() ? TomlKey(i) : TomlKey(item.children[i].key)));
        collectPaths(item.children[i], TomlPath(paths.back()), paths);
    }
}

/// What the top-level entries other than `key` hold.
std::map<std::string, std::string> entriesBeside(const TomlEditor& editor, const TomlKey& key)
{
    std::map<std::string, std::string> entries;
    for (const Value& item : editor.root().children)
        if (TomlKey(item.key) != key)
            entries[item.key] = editor.notationOf(item);
    return entries;
}

void verifyEdits(const std::string& text)
{
    const Result<TomlEditor> opened = TomlEditor::open(text);
    if (!opened) {
        QVERIFY(namesACause(opened.error().message));
        return;
    }
    std::vector<TomlPath> paths;
    collectPaths(opened->root(), {}, paths);
    if (paths.empty())
        return;
    const TomlPath& path = paths[hash64(text) % paths.size()];
    const Value& item = *opened->find(path);
    const std::size_t size = item.children.size();

    // `isDone` says whether a successful edit had its effect.
    const auto verify = [&](const char* name, const auto& edit, const auto& isDone) {
        TomlEditor editor = *opened;
        if (!edit(editor)) {
            QVERIFY2(editor.text() == text, name);
            return;
        }
        const Result<TomlEditor> again = TomlEditor::open(editor.text());
        QVERIFY2(again && isDone(*again), name);
        QVERIFY2(entriesBeside(*again, path[0]) == entriesBeside(*opened, path[0]), name);
    };
    const auto hasGrown = [&](const TomlEditor& e) { return e.find(path)->children.size() == size + 1; };
    verify(
        "set", [&](TomlEditor& e) { return e.set(path, "42"); },
        [&](const TomlEditor& e) { return e.plainText(path) == "42"; });
    verify(
        "add",
        [&](TomlEditor& e) {
            return e.addEntries(path, {{"new key", "1"}});
        },
        hasGrown);
    verify(
        "append",
        [&](TomlEditor& e) {
            return e.appendTable(path, {{"a", "1"}});
        },
        hasGrown);
    verify(
        "copy", [&](TomlEditor& e) { return e.appendCopy(path, path / std::size_t{0}); }, hasGrown);
    verify(
        "move", [&](TomlEditor& e) { return e.move(path, 0, size - 1); },
        [&](const TomlEditor& e) {
            return e.find(path)->children.size() == size &&
                   e.notationOf(e.find(path)->children.back()) == opened->notationOf(item.children[0]);
        });
    verify(
        "remove", [&](TomlEditor& e) { return e.remove(path); },
        [&](const TomlEditor& e) {
            std::vector<TomlPath> left;
            collectPaths(e.root(), {}, left);
            return left.size() < paths.size();
        });
}

} // namespace

class ExperimentFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void expressions()
    {
        const std::vector<std::string> samples{"round_up(n, 64) / 49 * 49",
                                               "len(x) - shape(x, -1)",
                                               "n > 3 && !x ? min(n, 2, 1) : -x",
                                               "(1 << 62) * 3 % 7 ^ ~0x1Fu >> 2 | 1_000 & n",
                                               "pow(2, 63) - LONG_MIN / -1 + round(7 / 2) || 0",
                                               "clamp(sqrt(1.5e3f), log2(n), abs(trunc(-x))) <= ceil(iteration / 3)"};
        fuzz(samples, 10'000, [](const std::string& text) {
            const Scope scope{{"n", 1000}, {"x", 0.25}};
            const Counters counters{7};
            const Result<Expression> parsed = Expression::parse(text);
            const Result<Number> value =
                parsed.and_then([&](const Expression& e) { return e.evaluate(scope, &counters); });
            if (!value) {
                QVERIFY(namesACause(value.error().message));
                return;
            }
            QCOMPARE(Expression::parse(parsed->text())->evaluate(scope, &counters)->toString(), value->toString());
            const Result<Expression> printed = Expression::parse(value->toString());
            QVERIFY(printed);
            QCOMPARE(printed->evaluate({})->toString(), value->toString());
        });
    }

    void typeNames()
    {
        fuzz({"float", "unsigned long int", "uchar16", " signed char", "half3", "bool"}, 3000,
             [](const std::string& name) {
                 if (const std::optional<ElementType> type = builtinType(name)) {
                     QCOMPARE(builtinType(type->name)->size, type->size);
                     QCOMPARE(columnsOf(*type).size(), std::size_t(type->width));
                 }
             });
    }

    void buildOptions()
    {
        const std::vector<std::string> samples{
            R"(-DA -D B=2 -D C="3 + 4" -I 'my dir' -I../a\ b -U F -w -O2)",
            "-cl-std=CL1.2 -cl-ext=+a,-b -Wall -fno-builtin -ffp-contract=on -g",
            R"(-cl-nv-maxrregcount 32 -x clc++ -include h.h -DC='\n' -mllvm -amdgpu-a=1)"};
        fuzz(samples, 10'000, [](const std::string& text) {
            const Result<BuildOptions> options = parseBuildOptions({text, {"/p/e.toml"}});
            if (!options) {
                QVERIFY(namesACause(options.error().message));
                return;
            }
            for (const std::string& option : options->others)
                QVERIFY(option.starts_with('-') && option.find_first_of("\t\n\v\f\r\"'\\/@") == option.npos &&
                        std::ranges::count(option, ' ') <= 1);
            const BuildOptions again =
                test::valueOf(parseBuildOptions({spellBuildOptions(options->others, options->forcedIncludes)}));
            QCOMPARE(again.others, options->others);
            QCOMPARE(again.forcedIncludes.size(), options->forcedIncludes.size());
            const std::vector<std::string> words = *splitLikeShell(text, "");
            for (const std::string& word : words)
                QCOMPARE(*splitLikeShell(quoteForShell(word), ""), std::vector{word});
        });
    }

    void reading()
    {
        fuzz(experimentSamples(), 3000, [](const std::string& text) {
            const auto experiment = parseExperiment("/p/e.toml", text);
            QVERIFY(experiment || !experiment.error().empty());
            for (const Diagnostic& mistake : experiment ? Diagnostics() : experiment.error()) {
                QVERIFY2(namesACause(mistake.message), mistake.message.c_str());
                QVERIFY2(mistake.location.file == "/p/e.toml" &&
                             mistake.location.line <= LineIndex(text).lineCount() + 1,
                         mistake.message.c_str());
            }
        });
    }

    void planning()
    {
        const std::vector<std::string> samples{R"(
params = { n = 64, gain = "n / 3" }
buffers.x = { type = "float", shape = ["n", 2], random = [-1, 1], seed = 3, edits = { "5" = 2 } }
buffers.y = { type = "float", shape = ["n", 2], fill = 1.5 }
steps = [{ repeat = 3, swap = ["x", "y"], steps = [
  { kernel = "scale", global = ["n << iteration"], local = [8], offset = [1], args = { count = "iteration" } },
  { kernel = "reduce", global = [8, 8], args = [{ local = "n" }], repeat = 2 }] }]
checks = [{ buffer = "x", equals = "y", ulp = 2 }, { buffer = "y", sum = "n", abs = 0.5 }]
)",
                                               R"(
buffers.x = { type = "float3", values = [[1, 2, 3], [4, 5, 6]] }
buffers.l = { type = "Lamp", values = [{ kind = 1, weights = [2, 3], colour = { x = 4 } }] }
buffers.m = { type = "Lamp", shape = [2], fields = { kind = { random = [0, 9] }, "colour.x" = { formula = "i" } } }
images.picture = { order = "rgba", channel = "unorm_int8", shape = [4, 8], fill = [1, 2, 3, 4] }
steps = [{ kernel = "points", global = [2] },
  { kernel = "shine", global = [1], args = { lamp = { kind = 2 }, tint = [1, 2, 3] } },
  { kernel = "sample", global = [8, 4], args = { sampler = { filter = "linear" } } }]
checks = [{ buffer = "l", field = "weights", values = [2, 3] }]
)"};
        for (const std::string& sample : samples)
            QVERIFY(test::planOf(sample).plan);
        fuzz(samples, 4000, [](const std::string& text) {
            const Planning planning = test::planOf(text);
            QVERIFY(planning.plan || hasErrors(planning.diagnostics));
            if (!planning.plan)
                return;
            const Plan& plan = *planning.plan;
            std::vector<std::byte> scratch;
            for (const BufferPlan& buffer : plan.buffers)
                QCOMPARE(buffer.contents.read(buffer.contents.count() - 1, 1, scratch).size(),
                         buffer.contents.type.size);
            if (const std::uint64_t launches = launchCount(plan.sequence); launches > 0) {
                const LaunchPosition last = positionOf(plan, launches - 1);
                QVERIFY(evaluateLaunch(plan, last.step, last.counters));
            }
        });
    }

    void editing() { fuzz(experimentSamples(), 2000, verifyEdits); }
};

CLYDE_TEST(ExperimentFuzzTest)
#include "experiment_fuzz_test.moc"
