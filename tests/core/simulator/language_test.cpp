// What the simulator runs. Each kernel is clean, and must give the values of a formula.

#include "core/simulator/experiments.h"
#include "support/test.h"

using namespace clyde;

namespace {

struct Feature {
    const char* name;
    /// Statements that see i, l and `in`, where in[i] is i, and that give `r` its value. Any text before a '@' is put
    /// before the kernel.
    std::string code;
    const char* formula;
    const char* options = "";
};

// 80 work-items, in groups of 40: each has a full sub-group, and one of 8. Formulas see only i.
const std::vector<Feature> features{
    {"half", "half h = (half)i / 2; half4 v = (half4)(h) * (half)4 + sqrt((half)9); r = convert_int(v.w);",
     "2 * i + 3"},
    {"double", "double d = 1 + i * 0x1p-40; r = (d - 1) * 0x1p40;", "i"},
    {"generic pointers",
     "int get(int* p) { return *p; } @ local int s[40]; s[l] = 1; int own = 2; r = get(in + i) + get(s + l) + "
     "get(&own);",
     "i + 3"},
    {"address spaces",
     "int kind(int* p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); } @ local int s[1]; int own; "
     "r = 100 * kind(in) + 10 * kind(s) + kind(&own);",
     "124"},
    {"program variables",
     "global int table[3] = {5, 6, 7}; global int* global last = &table[2]; @ r = table[i % 2] + *last;", "12 + i % 2"},
    {"constant tables",
     "typedef struct { char c; float3 v; } P; constant P ps[2] = {{1, (float3)(1, 2, 3)}, {2, (float3)(4, 5, 6)}}; @ r "
     "= ps[i % 2].c + ps[i % 2].v.z;",
     "i % 2 ? 8 : 4"},
    {"structs by value",
     "typedef struct { int a[3]; long b; } S; S next(S s) { s.a[1] += s.b; return s; } @ S s = {{0, i}, 2}; r = "
     "next(next(s)).a[1] + s.a[1];",
     "2 * i + 4"},
    {"unions", "union { float f; uchar b[4]; } u; u.f = 1; r = u.b[3];", "63"},
    {"switch and goto",
     "switch (i % 3) { case 0: r = 1; break; case 1: goto two; default: r = 3; } if (0) { two: r = 2; }", "i % 3 + 1"},
    {"components",
     "int8 v = 0; v.s13 = (int2)(i, 1); v[i % 2 + 4] = 7; v.hi.odd += 1; r = v.s1 + v.s3 + v.s4 + v.s5 + v.s7;",
     "i + 10"},
    {"a kernel that calls a kernel", "kernel void other(global int* p) { *p += 1; } @ other(in + i); r = in[i];",
     "i + 1"},
    {"clang's built-ins",
     "int sum; __builtin_assume(i >= 0); r = __builtin_popcount(i) - popcount(i) + __builtin_expect(i, 0) + "
     "__builtin_add_overflow(i, INT_MAX, &sum) + __builtin_clz(1) + __builtin_fabsf(-2.f) + __builtin_tanhf(i * 0.0f) "
     "+ "
     "(__builtin_bswap32(1) >> 24);",
     "i + 34 + (i > 0)"},
    {"C11 atomics",
     "local atomic_int n; if (l == 0) atomic_init(&n, 2); barrier(CLK_LOCAL_MEM_FENCE); atomic_fetch_add_explicit(&n, "
     "l, memory_order_relaxed, memory_scope_work_group); barrier(CLK_LOCAL_MEM_FENCE); int seen = 0; r = "
     "atomic_compare_exchange_strong(&n, &seen, 1) + seen;",
     "782"},
    {"atomics of 1.2",
     "local uint m[2]; if (l < 2) m[l] = 7; barrier(CLK_LOCAL_MEM_FENCE); atomic_max(m, l); atomic_xor(m + 1, l); "
     "barrier(CLK_LOCAL_MEM_FENCE); r = m[0] + m[1];",
     "46"},
    {"async copies",
     "local int s[40]; event_t e = async_work_group_copy(s, in + i - l, 40, 0); wait_group_events(1, &e); r = s[39 - "
     "l];",
     "i / 40 * 40 + 39 - i % 40"},
    {"work-group reductions",
     "r = work_group_reduce_add(l) + work_group_reduce_max((float)l) + work_group_all(l < 40) + work_group_any(l > "
     "40);",
     "820"},
    {"work-group scans",
     "r = work_group_scan_inclusive_add(1) + 100 * work_group_scan_exclusive_add(1) + work_group_broadcast(l, 7);",
     "101 * (i % 40) + 8"},
    {"sub-group shape",
     "r = get_sub_group_size() + 100 * get_sub_group_id() + 1000 * get_num_sub_groups() + get_sub_group_local_id();",
     "2000 + (i % 40 < 32 ? 32 + i % 40 : 76 + i % 40)"},
    {"sub-group arithmetic",
     "r = sub_group_reduce_add(1) + sub_group_scan_exclusive_add(2) + sub_group_reduce_min(l) + sub_group_broadcast(l, "
     "1);",
     "i % 40 < 32 ? 33 + 2 * (i % 40) : 9 + 2 * (i % 40)"},
    {"shuffles",
     "r = sub_group_shuffle_xor(i, 1) + sub_group_shuffle(l, 0); int up = sub_group_shuffle_up(l, 1); if "
     "(get_sub_group_local_id() > 0) r += up - l;",
     "(i ^ 1) + (i % 40 < 32 ? 0 : 32) - (i % 40 % 32 > 0)"},
    {"ballots",
     "uint4 odd = sub_group_ballot(l & 1); r = sub_group_ballot_bit_count(odd) + sub_group_ballot_find_lsb(odd) + "
     "sub_group_inverse_ballot(odd);",
     "(i % 40 < 32 ? 17 : 5) + i % 2"},
    {"lanes that part",
     "if (l % 4 == 1) r = sub_group_non_uniform_reduce_add(1) + 100 * sub_group_elect(); else r = "
     "sub_group_non_uniform_all_equal(l);",
     "i % 4 != 1 ? 0 : (i % 40 < 32 ? 8 : 2) + 100 * (i % 40 % 32 == 1)"},
    {"lanes that meet again",
     "r = 0; for (int k = 0; k < l % 3; ++k) r += sub_group_non_uniform_any(0); r += sub_group_reduce_add(1);",
     "i % 40 < 32 ? 32 : 8"},
    {"clusters", "r = sub_group_clustered_reduce_add(l, 4);", "i % 40 / 4 * 16 + 6"},
    {"sub-group barriers", "local int s[40]; s[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); r = s[l ^ 1];", "i ^ 1"},
    {"Intel's sub-groups",
     "r = intel_sub_group_shuffle_xor((int2)(0, i), 2).y + intel_sub_group_block_read((global uint*)in);",
     "(i ^ 2) + i % 40 % 32"},
    {"dot products", "r = dot_acc_sat_4x8packed_ss_int(0xFF02, i * 0x100 + 3, 1) + dot((uchar4)2, (uchar4)i);",
     "7 + 7 * i"},
    {"OpenCL C 1.2", "r = __OPENCL_C_VERSION__;", "120", "-cl-std=CL1.2"},
    {"OpenCL C 2.0", "r = __OPENCL_C_VERSION__ + get_local_linear_id() + get_enqueued_local_size(0);", "240 + i % 40",
     "-cl-std=CL2.0"},
    {"C++ for OpenCL",
     "template <class T> struct Box { T held; Box(T given) : held(given) {} T twice() const { return 2 * held; } }; @ "
     "Box<int> box(i); auto more = [&](int by) { return box.twice() + by; }; int& same = r; same = more(1);",
     "2 * i + 1", "-cl-std=CLC++2021"},
};

} // namespace

class LanguageTest : public QObject {
    Q_OBJECT

private slots:
    void runsAndIsClean_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Feature& feature : features)
            QTest::newRow(feature.name) << index++;
    }

    void runsAndIsClean()
    {
        QFETCH(int, index);
        const Feature& feature = features[index];
        const std::size_t split = feature.code.find('@') + 1;
        const Request request = m_experiments.write(
            fmt::format(
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{}\nkernel void k(global int* in, global int* out) {{\n"
                "int i = get_global_id(0), l = get_local_id(0), r;\n{}\nout[i] = r; }}",
                feature.code.substr(0, split > 0 ? split - 1 : 0), feature.code.substr(split)),
            fmt::format("options = '{}'\nbuffers.in = {{ type = 'int', shape = [80], formula = 'i' }}\n"
                        "buffers.out = {{ type = 'int', shape = [80] }}\nsteps = [{{ kernel = 'k', global = [80], "
                        "local = [40] }}]\n"
                        "checks = [{{ buffer = 'out', formula = '{}' }}]",
                        feature.options, feature.formula));
        const Report checked = m_experiments.check(request).report;
        CLYDE_VERIFY_REPORT(checked, Status::Ok);
        const Report run = m_experiments.run(request);
        CLYDE_VERIFY_REPORT(run, Status::Ok);
        QCOMPARE(run.run->checks.size(), 1U);
    }

    void subGroupsHaveTheSizeAskedFor()
    {
        const auto sizeWith = [this](const char* attribute, std::optional<std::uint64_t> size) {
            Request request =
                m_experiments.write(fmt::format("kernel {} void k(global int* out) {{ int n = sub_group_reduce_add(1); "
                                                "if (!get_global_id(0)) *out = n; }}",
                                                attribute),
                                    "buffers.out = { type = 'int', shape = [1] }\nsteps = [{ kernel = 'k', global = "
                                    "[128], local = [128] }]");
            request.subGroupSize = size;
            return test::resultOf<int>(m_experiments.run(request), "out").front();
        };
        QCOMPARE(sizeWith("", {}), 32);
        QCOMPARE(sizeWith("", 64), 64);
        QCOMPARE(sizeWith("__attribute__((intel_reqd_sub_group_size(16)))", 64), 16);
    }

    void lastGroupsMayBeSmallerFromOpenClC2()
    {
        const auto checkWith = [this](const char* options) {
            return m_experiments
                .check(m_experiments.write(R"(
kernel void k(global int* out)
{
    local int n;
    if (get_local_linear_id() == 0) n = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&n);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_linear_id()] = n + 100 * get_local_size(0) + 1000 * get_enqueued_local_size(0);
})",
                                           fmt::format(R"(options = '{}'
buffers.out = {{ type = 'int', shape = [5, 10] }}
steps = [{{ kernel = 'k', global = [10, 5], local = [4, 3] }}]
checks = [{{ buffer = 'out', formula = '4000 + (i % 10 < 8 ? 4 : 2) * (i < 30 ? 103 : 102)' }}])",
                                                       options)))
                .report;
        };
        const Report uneven = checkWith("-cl-std=CL3.0");
        CLYDE_VERIFY_REPORT(uneven, Status::Ok);
        for (const char* options : {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"})
            CLYDE_VERIFY_CONTAINS(test::describe(checkWith(options).diagnostics),
                                  "10 is not a multiple of local size 4");
    }

    void anImageMayBeABuffer()
    {
        for (const char* device : {"simulator", "cpu"}) {
            const Report report = m_experiments.run(m_experiments.write(R"(
kernel void k(read_only image1d_buffer_t in, write_only image1d_buffer_t out)
{
    int i = get_global_id(0);
    write_imagef(out, i, read_imagef(in, i) + 20000);
})",
                                                                        R"(
images.in = { order = 'rgba', channel = 'float', shape = [20000], formula = 'i' }
images.out = { order = 'rgba', channel = 'float', shape = [20000] }
steps = [{ kernel = 'k', global = [20000] }]
checks = [{ buffer = 'out', formula = 'i + 20000' }])",
                                                                        device));
            CLYDE_VERIFY_REPORT(report, Status::Ok);
        }
    }

    void whatItLacksStopsOnlyTheKernelsThatUseIt_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("cause");
        QTest::newRow("assembly") << R"(__asm__ volatile("nop");)"
                                  << "it does not run assembly";
        QTest::newRow("the stack") << "*out = (size_t)__builtin_frame_address(0);"
                                   << "built-in function 'frameaddress'";
        QTest::newRow("alloca") << "*out = (size_t)__builtin_alloca(*out);"
                                << "allocated while a kernel runs";
        QTest::newRow("a function of the host") << R"(int __libc_system(constant char*); __libc_system("true");)"
                                                << "the function '__libc_system'";
        QTest::newRow("an unknown intrinsic") << R"(long now(void) __asm__("llvm.readcyclecounter"); *out = now();)"
                                              << "'readcyclecounter'";
    }

    void whatItLacksStopsOnlyTheKernelsThatUseIt()
    {
        QFETCH(QString, statement);
        QFETCH(QString, cause);
        const auto run = [&](const char* kernel) {
            return m_experiments.run(m_experiments.write(
                fmt::format("kernel void plain(global int* out) {{}}\nkernel void odd(global int* out) {{\n{}\n}}",
                            statement.toStdString()),
                fmt::format(
                    "buffers.out = {{ type = 'int', shape = [1] }}\nsteps = [{{ kernel = '{}', global = [1] }}]",
                    kernel)));
        };
        const Report plain = run("plain");
        CLYDE_VERIFY_REPORT(plain, Status::Ok);
        const std::string refusal = test::describe(run("odd").diagnostics);
        CLYDE_VERIFY_CONTAINS(refusal, "error 3: the simulator cannot run kernel 'odd'");
        CLYDE_VERIFY_CONTAINS(refusal, cause.toStdString());
    }

    void aForgedPointerReachesNothing()
    {
        const Report report = m_experiments.run(m_experiments.write(
            R"(
kernel void k(global ulong* out)
{
    for (ulong address = 4096; address != 0; address *= 2)
        *(global ulong*)(address + 64) = *(global ulong*)(address + 128);
})",
            "buffers.out = { type = 'ulong', shape = [1] }\nsteps = [{ kernel = 'k', global = [1] }]"));
        CLYDE_VERIFY_REPORT(report, Status::FaultsFound);
    }

private:
    test::Experiments m_experiments;
};

CLYDE_TEST(LanguageTest)
#include "language_test.moc"
