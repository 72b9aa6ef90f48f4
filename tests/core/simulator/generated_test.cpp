// Random kernels, with and without a planted fault.

#include "core/simulator/experiments.h"
#include "support/test.h"

#include <QRegularExpression>

#include <random>

using namespace clyde;

namespace {

constexpr const char* launch = R"(
buffers.in = { type = 'uint', shape = [4096], random = [0, 1000] }
buffers.out = { type = 'uint', shape = [4096] }
steps = [{ kernel = 'k', global = [4096], local = [16] }])";

struct PlantedFault {
    const char* statement;
    const char* finding;
};

constexpr std::array faults{
    PlantedFault{"a += in[i + 1];", "work-item 4095 reads in[4096]"},
    PlantedFault{"own[l] = a;", "work-item 4 writes own[4]"},
    PlantedFault{"out[i % 4000] = i;", "data race"},
    PlantedFault{"tile[l / 2] = l; barrier(CLK_LOCAL_MEM_FENCE);", "data race"},
    PlantedFault{"{ uint unset; if (i != 77) unset = 0; if (unset) ++a; }", "work-item 77 reads unset"},
    PlantedFault{"a /= i - 9;", "work-item 9 divides an integer by zero"}};

/// Writes a correct kernel, a statement on each line.
class KernelWriter {
public:
    explicit KernelWriter(unsigned seed) : m_random(seed) {}

    std::vector<std::string> lines()
    {
        std::vector<std::string> lines{
            "uint mixed(uint x, uint* y) { *y += 3; return x % 2 ? x ^ *y : x + 1; }",
            "kernel void k(global uint* in, global uint* out) { uint i = get_global_id(0), l = get_local_id(0);",
            "local uint tile[16]; uint a = in[i], b = l, own[4] = {1, 2}; uint4 v = (uint4)(a, b, 2, 3);"};
        for (int count = 0; count < 8; ++count)
            lines.push_back(statement(2, true));
        lines.emplace_back("out[i] = a + b + own[0] + own[3] + v.x + v.y + v.z + v.w; }");
        return lines;
    }

    unsigned below(std::size_t count) { return m_random() % count; }

private:
    std::string value(int depth = 2)
    {
        constexpr std::array leaves{"a", "b", "i", "l", "7u", "v.y", "v.w"};
        constexpr std::array forms{"({} + {})",        "({} * {})",      "({} ^ {} >> 3)",       "({} / ({} | 1))",
                                   "min({}, {})",      "rotate({}, {})", "(in[{} % 4096] - {})", "own[({} + {}) % 4]",
                                   "({} % 3 ? {} : b)"};
        if (depth == 0)
            return leaves.at(below(leaves.size()));
        const std::string left = value(depth - 1);
        const std::string right = value(depth - 1);
        return fmt::format(fmt::runtime(forms.at(below(forms.size()))), left, right);
    }

    std::string statement(int depth, bool isUniform)
    {
        const std::string first = value();
        const std::string second = value();
        switch (below(depth == 0 ? 5 : isUniform ? 9 : 7)) {
        case 0:
            return fmt::format("a = {};", first);
        case 1:
            return fmt::format("own[{} % 4] += {};", first, second);
        case 2:
            return fmt::format("v.zx = (uint2)({}, {}); v += v.wzyx;", first, second);
        case 3:
            return fmt::format("{{ uint c = {}; a = mixed({}, &c); b ^= c; }}", first, second);
        case 4:
            return fmt::format("v = max(v, vload4({} % 1024, in));", first);
        case 5:
            return fmt::format("if ({} % 2) {{ {} }} else b = {};", first, statement(depth - 1, false), second);
        case 6:
            return fmt::format("for (uint n = {} % 4; n > 0; --n) {{ {} }}", first, statement(depth - 1, false));
        case 7:
            return fmt::format("for (int n = 0; n < 2; ++n) {{ {} }}", statement(depth - 1, true));
        default:
            return fmt::format(
                "tile[l] = {}; barrier(CLK_LOCAL_MEM_FENCE); b = tile[{} % 16]; barrier(CLK_LOCAL_MEM_FENCE);", first,
                second);
        }
    }

    std::mt19937 m_random;
};

std::string joined(const std::vector<std::string>& lines)
{
    return fmt::format("{}", fmt::join(lines, "\n"));
}

} // namespace

class GeneratedTest : public QObject {
    Q_OBJECT

private slots:
    void correctKernelsAreCleanAndAgreeWithPocl()
    {
        test::Experiments experiments;
        for (unsigned seed = 0; seed < 12; ++seed) {
            const std::string source = joined(KernelWriter(seed).lines());
            const Request request = experiments.write(source, launch, "cpu");
            const Report checked = experiments.check(request).report;
            CLYDE_VERIFY_REPORT(checked, Status::Ok);
            QVERIFY2(test::resultOf<unsigned>(checked, "out") ==
                         test::resultOf<unsigned>(experiments.run(request), "out"),
                     source.c_str());
        }
    }

    void aPlantedFaultIsFoundAlikeOnAnyNumberOfThreads()
    {
        std::map<unsigned, std::string> onOneThread;
        for (const char* threads : {"1", "7"}) {
            qputenv("CLYDE_SIMULATOR_THREADS", threads);
            test::Experiments experiments;
            for (unsigned seed = 0; seed < 48; ++seed) {
                KernelWriter writer(seed);
                std::vector<std::string> lines = writer.lines();
                const PlantedFault& fault = faults.at(seed % faults.size());
                const unsigned line = 4 + writer.below(lines.size() - 3);
                lines.insert(lines.begin() + line - 1, fault.statement);
                const std::string found =
                    test::describe(experiments.check(experiments.write(joined(lines), launch)).report.diagnostics);
                CLYDE_VERIFY_CONTAINS(found, fault.finding);
                QVERIFY2(QString::fromStdString(found).contains(
                             QRegularExpression(QString(R"((error|see line) %1\b)").arg(line))),
                         found.c_str());
                QCOMPARE(found, onOneThread.try_emplace(seed, found).first->second);
            }
        }
    }
};

CLYDE_TEST(GeneratedTest)
#include "generated_test.moc"
