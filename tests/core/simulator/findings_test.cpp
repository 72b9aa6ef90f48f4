// Undefined behaviour besides bad addresses and races, and code that only looks like a fault.

#include "core/simulator/experiments.h"
#include "support/test.h"

using namespace clyde;

namespace {

struct Sample {
    const char* name;
    std::string code;    ///< line 2 of a kernel with i, l, `in`, where in[i] is i, and `out`; in two groups of 32
    std::string finding; ///< the start of the only one; empty for none
};

const std::string release =
    "atomic_store_explicit((global atomic_int*)in, 1, memory_order_release, memory_scope_device)";
const std::string acquire = "atomic_load_explicit((global atomic_int*)in, memory_order_acquire, memory_scope_device)";

std::string message(const std::string& store, const std::string& load)
{
    return fmt::format("if (i == 0) {{ out[0] = 7; {}; }} if (i == 40 && {} == 1) out[1] = out[0];", store, load);
}

std::string with(std::string text, const char* old, const char* replacement)
{
    return text.replace(text.find(old), std::strlen(old), replacement);
}

const std::vector<Sample> samples{
    {"a lane that is never used", "float4 v; v.xyz = i; float4 w = 2 * v; out[i] = w.x + w.z;", ""},
    {"a lane that is used", "float4 v; v.xyz = i; float4 w = 2 * v; out[i] = w.w;",
     "error 2: work-item 0 reads a part of v, which is uninitialised"},
    {"a copy that is dropped", "local int s[32]; int v = s[l]; out[i] = i < 0 ? v : 1;", ""},
    {"a lane that a select drops",
     "int2 v; v.x = 1; int2 w = select(v, (int2)(0), (int2)(0, -1)); w += (int2)(1, 0) > 0 ? v : 0; out[i] = w.x + "
     "w.y;",
     ""},
    {"an unset value in a branch", "int v; if (i > 0) v = 1; if (v) out[i] = 1;",
     "error 2: work-item 0 reads v, which is uninitialised"},
    {"an unset value in an address", "int v[2]; v[0] = 0; out[i] = in[v[l == 3]];",
     "error 2: work-item 3 reads v[1], which is uninitialised"},
    {"an unset value that passes through local memory",
     "local int s[32]; int v; s[l] = v; barrier(CLK_LOCAL_MEM_FENCE); if (l == 0) out[i] = s[5];",
     "error 2: work-item 5 reads v"},
    {"a vector divided by zero", "out[i] = ((int2)(8) / (int2)(1, in[i])).y;",
     "error 2: work-item 0 divides an integer by zero"},
    {"a quotient that is dropped", "int2 by = (int2)(1, in[i]); out[i] = (by != 0 ? (int2)(8) / by : 0).y;", ""},
    {"the lowest int divided by -1", "out[i] = (INT_MIN + in[i]) / (in[0] - 1);",
     "error 2: work-item 0 divides the lowest"},
    {"an index that overflows", "out[i] = in[in[i] * in[32] * 0x8000000];",
     "error 2: work-item 1 computes an index that overflows an int"},
    {"a hash that wraps", "out[i] = in[i * 2654435761u % 64];", ""},
    {"clamp", "out[i] = clamp(1, in[i], 62);", "error 2: work-item 63 calls clamp with a minimum that is greater"},
    {"mul24", "out[i] = mul24(in[i] << 18, 2);", "error 2: work-item 32 calls mul24 with a factor that does not fit"},
    {"smoothstep", "out[i] = smoothstep(1.0f, (float)in[i], 0.5f);", "error 2: work-item 0 calls smoothstep"},
    {"a false assumption", "__builtin_assume(in[i] != 9);", "error 2: work-item 9 finds that the condition"},
    {"unreachable code", "if (in[i] == 9) __builtin_unreachable();",
     "error 2: work-item 9 reaches code that must never run"},
    {"printf", R"(if (i == 0) { constant char* form = "%s"; printf(form, 1.0f); })",
     "error 2: work-item 0 gives printf's '%s' a float"},
    {"a reduction that not all reach", "if (l < 9) out[i] = work_group_reduce_add(1);",
     "error 2: divergent work_group_reduce_add: only 9 of the 32"},
    {"a sub-group's reduction that not all reach", "if (l < 9) out[i] = sub_group_reduce_add(1);",
     "error 2: divergent sub_group_reduce_add"},
    {"a shuffle from outside", "out[i] = sub_group_shuffle_down(i, 1);",
     "error 2: work-item 31 gets a value from sub_group_shuffle_down"},
    {"a shuffle whose edge is dropped", "int v = sub_group_shuffle_down(i, 1); if (l < 31) out[i] = v;", ""},
    {"lock step taken for granted", "local int s[32]; s[l] = i; if (l > 0) out[i] = s[l - 1];", "error 2: data race"},
    {"a lock in a group", "while (atomic_cmpxchg(in, 0, 1) != 0) {} atomic_inc(out); atomic_xchg(in, 0);",
     "warning 2: this loop can hang a GPU"},
    {"a lock for each group", "if (l == 0) { while (atomic_xchg(in, 1)) {} atomic_inc(out); atomic_xchg(in, 0); }", ""},
    {"a lock that its loop releases",
     "for (bool done = false; !done;) if (!atomic_xchg(in, 1)) { atomic_inc(out); atomic_xchg(in, 0); done = true; }",
     ""},
    {"a loop that retries a sum",
     "int old = 0, seen; while ((seen = atomic_cmpxchg(out, old, old + 1)) != old) old = seen;", ""},
    {"a wait for another work-item", "if (i == 0) while (atomic_add(out, 0) == 0) {} else if (i == 9) atomic_inc(out);",
     ""},
    {"a compare-and-swap that fails", "atomic_cmpxchg(in + 5, -1, 0); out[i] = in[5];", ""},
    {"a compare-and-swap that succeeds", "atomic_cmpxchg(in + 5, 5, 6); out[i] = in[5];", "error 2: data race"},
    {"release and acquire", message(release, acquire), ""},
    {"a relaxed load", message(release, with(acquire, "acquire", "relaxed")), "error 2: data race"},
    {"a relaxed store", message(with(release, "release", "relaxed"), acquire), "error 2: data race"},
    {"fences",
     message("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device); " +
                 with(release, "release", "relaxed"),
             acquire),
     ""},
};

constexpr const char* twoGroups = R"(
buffers.in = { type = 'int', shape = [64], formula = 'i' }
buffers.out = { type = 'int', shape = [64], fill = 0 }
steps = [{ kernel = 'k', global = [64], local = [32] }])";

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void findsFaultsAndNothingElse_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Sample& sample : samples)
            QTest::newRow(sample.name) << index++;
    }

    void findsFaultsAndNothingElse()
    {
        QFETCH(int, index);
        const Sample& sample = samples[index];
        const auto [report, summary] = m_experiments.check(m_experiments.write(
            "kernel void k(global int* in, global int* out) { int i = get_global_id(0), l = get_local_id(0);\n" +
                sample.code + "\n}",
            twoGroups));
        CLYDE_VERIFY_REPORT(report, sample.finding.starts_with("error") ? Status::FaultsFound : Status::Ok);
        QVERIFY(summary.isComplete);
        QCOMPARE(summary.verdict() == "No faults found", sample.finding.empty());
        const std::string found = test::describe(report.diagnostics);
        QVERIFY2(found.starts_with(sample.finding) && report.diagnostics.size() == (sample.finding.empty() ? 0 : 1),
                 found.c_str());
    }

    void holdsSamplersAndChannelsToTheirRules_data()
    {
        QTest::addColumn<QString>("read");
        QTest::addColumn<QString>("sampler");
        QTest::addColumn<QString>("finding");
        const auto add = [](const char* name, const char* read, const char* sampler, const char* finding) {
            QTest::newRow(name) << read << sampler << finding;
        };
        add("right", "read_imagei(in, how, (int2)(9, 0))", "CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", "");
        add("normalised", "read_imagei(in, how, (int2)0)",
            "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", "need an unnormalised sampler");
        add("channel", "read_imagef(in, how, (int2)0)", "CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", "needs read_imagei");
        add("sign", "read_imageui(in, how, (int2)0)", "CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", "needs read_imagei");
        add("filtered integers", "read_imagei(in, how, (float2)1)", "CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR",
            "error 4:");
        add("repeating", "read_imagei(in, how, (float2)1)", "CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST", "error 4:");
        add("outside", "read_imagei(in, how, (int2)(9, 0))", "CLK_ADDRESS_NONE | CLK_FILTER_NEAREST", "error 4:");
    }

    void holdsSamplersAndChannelsToTheirRules()
    {
        QFETCH(QString, read);
        QFETCH(QString, sampler);
        QFETCH(QString, finding);
        const Report report =
            m_experiments
                .check(m_experiments.write(
                    QString("kernel void k(read_only image2d_t in, global int* out)\n{\nconst sampler_t how = "
                            "%1;\n*out = %2.x;\n}")
                        .arg(sampler, read)
                        .toStdString(),
                    "images.in = { order = 'rgba', channel = 'signed_int32', shape = [4, 4] }\n"
                    "buffers.out = { type = 'int', shape = [1] }\nsteps = [{ kernel = 'k', global = [1] }]"))
                .report;
        CLYDE_VERIFY_REPORT(report, finding.isEmpty() ? Status::Ok : Status::FaultsFound);
        CLYDE_VERIFY_CONTAINS(test::describe(report.diagnostics), finding.toStdString());
    }

    void takesTheBranchThatTheDeviceTakes()
    {
        const std::string source = R"(
#define NEWER (__clang_major__ * 100 + __OPENCL_C_VERSION__)
kernel void k(global int* in, global int* out)
{
#ifdef cl_intel_subgroups
    out[0] = 1;
#endif
#if defined(POCL_DEVICE_ADDRESS_BITS) && POCL_DEVICE_ADDRESS_BITS == 64
    out[1] = 1;
#endif
#if NEWER > 1900
    out[2] = 1;
#endif
#if defined cl_khr_fp16 || defined(DEBUG)
    out[3] = 1;
#endif
#ifdef FLT_MAX
    out[4] = FLT_MAX > 1e38f;
#endif
    out[5] = __OPENCL_C_VERSION__;
})";
        const auto branches = [](const Report& report) { return test::resultOf<int>(report, "out"); };
        const Request onDevice = m_experiments.write(source, twoGroups, "cpu");
        const Report checked = m_experiments.check(onDevice).report;
        CLYDE_VERIFY_REPORT(checked, Status::Ok);
        QCOMPARE(branches(checked), branches(m_experiments.run(onDevice)));
        QCOMPARE(branches(checked).at(1), 1);
        const std::vector<int> own = branches(m_experiments.check(m_experiments.write(source, twoGroups)).report);
        QCOMPARE(std::vector(own.begin(), own.begin() + 6), std::vector({1, 0, 1, 1, 1, 300}));
    }

    void usesAndNamesTheLocalSizeThatTheDriverChooses()
    {
        const Request request = m_experiments.write(R"(
#define SIDE(axis) get_local_size(axis)
int side(int axis) { return SIDE(axis); }
kernel void k(global int* out, int pass) { if (get_global_id(0) + get_global_id(1) == 0) vstore2((int2)(side(0), side(1)), pass, out); }
kernel void free(global int* out) {})",
                                                    R"(
buffers.out = { type = 'int', shape = [4] }
steps = [{ kernel = 'k', global = ['48 + 100 * iteration', 48], repeat = 2, args.pass = 'iteration' }, { kernel = 'free', global = [48] }])",
                                                    "cpu");
        const Report run = m_experiments.run(request);
        const Report checked = m_experiments.check(request).report;
        const std::vector<int> sizes = test::resultOf<int>(run, "out");
        QCOMPARE(test::resultOf<int>(checked, "out"), sizes);
        for (const Report* report : {&run, &checked}) {
            QCOMPARE(report->diagnostics.size(), 1U);
            CLYDE_VERIFY_CONTAINS(report->diagnostics.front().message,
                                  fmt::format("the driver, which chose {} x {}", sizes[0], sizes[1]));
        }
    }

    void aSmallerSizeIsNotOfferedForDataFromAFile()
    {
        m_experiments.folder().write("in.bin", std::string(4 << 16, 0));
        const auto offerWith = [this](const char* contents) {
            return suggestSmallerSize(*m_experiments
                                           .check(m_experiments.write(
                                               "kernel void k(global int* in) {}",
                                               fmt::format("params.n = 65536\nbuffers.in = {{ type = 'int', shape = "
                                                           "['n'], {} }}\nsteps = [{{ kernel = 'k', global = ['n'] }}]",
                                                           contents)))
                                           .report.plan);
        };
        QCOMPARE(offerWith("fill = 1").value_or(Define()).value, "4096");
        QVERIFY(!offerWith("file = 'in.bin'"));
    }

private:
    test::Experiments m_experiments;
};

CLYDE_TEST(FindingsTest)
#include "findings_test.moc"
