// The simulator's built-in functions against PoCL's, on generated inputs that begin with each type's edge values.

#include "core/simulator/experiments.h"
#include "support/test.h"

#include <fmt/ranges.h>

#include <random>

using namespace clyde;

namespace {

constexpr std::size_t inputCount = 1536;

/// It sees the values a, b and c of type T, the ints n, and the variables t and e for what is written through a
/// pointer.
struct Call {
    std::string expression;
    double ulps = 0; ///< what the specification allows
};

struct Format {
    const char* name;
    int bits;
    int mantissaBits = 0; ///< 0 for an integer
};

constexpr Format halfFormat{"half", 16, 10};
constexpr Format floatFormat{"float", 32, 23};
constexpr Format doubleFormat{"double", 64, 52};
constexpr std::array integerFormats{Format{"char", 8}, Format{"uchar", 8}, Format{"short", 16}, Format{"ushort", 16},
                                    Format{"int", 32}, Format{"uint", 32}, Format{"long", 64},  Format{"ulong", 64}};

int biasOf(const Format& format)
{
    return (1 << (format.bits - format.mantissaBits - 2)) - 1;
}

std::vector<std::uint64_t> edgesOf(const Format& format)
{
    const std::uint64_t sign = std::uint64_t(1) << (format.bits - 1);
    if (format.mantissaBits == 0)
        return {0, 1, 2, 31, sign - 1, sign, sign + 1, 2 * sign - 1, 2 * sign - 2, sign >> (format.bits / 2)};
    const std::uint64_t unit = std::uint64_t(1) << format.mantissaBits;
    const std::uint64_t one = biasOf(format) * unit;
    std::vector<std::uint64_t> edges{sign - 1}; // NaN
    // Zero, the least, the least normal, a half, one, one and a half, two, three, the greatest and infinity.
    for (const std::uint64_t size : {std::uint64_t(0), std::uint64_t(1), unit, one - unit, one, one + unit / 2,
                                     one + unit, one + unit + unit / 2, sign - unit - 1, sign - unit})
        edges.insert(edges.end(), {size, sign | size});
    return edges;
}

/// The bytes of a, b and c. Every pair of edges meets; then come any bits, and numbers of everyday size.
std::string generateInputs(const Format& format)
{
    std::mt19937_64 random(format.bits);
    const std::vector<std::uint64_t> edges = edgesOf(format);
    std::string bytes;
    for (std::size_t operand = 0; operand < 3; ++operand) {
        for (std::size_t i = 0; i < inputCount; ++i) {
            std::uint64_t bits = random();
            if (i < edges.size() * edges.size())
                bits = edges[(operand == 0 ? i : operand == 1 ? i / edges.size() : bits) % edges.size()];
            else if (i % 4 != 0 && format.mantissaBits > 0)
                bits = (bits & 1) << (format.bits - 1) | (biasOf(format) - 4 + random() % 10) << format.mantissaBits |
                       bits >> (64 - format.mantissaBits);
            else if (i % 4 == 1)
                bits >>= random() % 64;
            bytes.append(reinterpret_cast<const char*>(&bits), format.bits / 8);
        }
    }
    return bytes;
}

double ulpsBetween(double value, double exact, const Format& format)
{
    const double greatest = std::ldexp(2 - std::ldexp(1.0, -format.mantissaBits), biasOf(format));
    if (std::isnan(value) || std::isnan(exact))
        return std::isnan(value) == std::isnan(exact) ? 0 : INFINITY;
    if (std::isinf(value) || std::abs(exact) > greatest) // near the end of the range, either side of it will do
        return std::abs(value) > 0.99 * greatest && std::abs(exact) > 0.99 * greatest && (value > 0) == (exact > 0)
                   ? 0
                   : INFINITY;
    return std::abs(value - exact) /
           std::ldexp(1.0, std::max(std::ilogb(exact), 1 - biasOf(format)) - format.mantissaBits);
}

std::vector<Call> approximateFunctions()
{
    std::vector<Call> calls{{"atan2(a, b)", 6},        {"atan2pi(a, b)", 6}, {"hypot(a, b)", 4},  {"pow(a, b)", 16},
                            {"powr(a, b)", 16},        {"pown(a, n)", 16},   {"rootn(a, n)", 16}, {"sincos(a, &t)", 4},
                            {"(sincos(a, &t), t)", 4}, {"a / b", 2.5},       {"fdim(a, b)", 0.5}, {"ldexp(a, n)", 0.5},
                            {"fma(a, b, c)", 0.5}};
    const std::map<double, std::vector<const char*>> unary{
        {2, {"cbrt", "log1p", "rsqrt", "degrees", "radians"}},
        {3, {"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "sqrt"}},
        {4, {"acos", "acosh", "asin", "asinh", "cos", "cosh", "cospi", "sin", "sinh", "sinpi"}},
        {5, {"acospi", "asinpi", "atan", "atanh", "atanpi", "tan", "tanh"}},
        {6, {"tanpi"}},
        {16, {"erf", "erfc", "tgamma"}}};
    for (const auto& [ulps, names] : unary)
        for (const char* name : names)
            calls.push_back({fmt::format("{}(a)", name), ulps});
    return calls;
}

std::vector<Call> exactly(const QString& expressions)
{
    std::vector<Call> calls;
    for (const QString& expression : expressions.split("; "))
        calls.push_back({expression.toStdString()});
    return calls;
}

/// Those whose results are the same in a wider type.
constexpr const char* exactFunctions =
    "ceil(a); floor(a); rint(a); round(a); trunc(a); fabs(a); copysign(a, b); fmax(a, b); fmin(a, b); maxmag(a, b); "
    "minmag(a, b); fmod(a, b); remainder(a, b); remquo(a, b, &e); logb(a); modf(a, &t); (modf(a, &t), t); frexp(a, "
    "&e); "
    "sign(a); step(a, b)";

} // namespace

class BuiltinsTest : public QObject {
    Q_OBJECT

private slots:
    void mathsIsWithinTheUlpsOfTheSpecification_data()
    {
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("width");
        QTest::newRow("half") << 16 << 1;
        QTest::newRow("half4") << 16 << 4;
        QTest::newRow("float") << 32 << 1;
        QTest::newRow("float3") << 32 << 3;
        QTest::newRow("double") << 64 << 1;
    }

    /// PoCL works in double. For the simulator's doubles, each of the two may be off by what is allowed.
    void mathsIsWithinTheUlpsOfTheSpecification()
    {
        QFETCH(int, bits);
        QFETCH(int, width);
        const Format& format = bits == 16 ? halfFormat : bits == 32 ? floatFormat : doubleFormat;
        std::vector<Call> calls = approximateFunctions();
        std::ranges::copy(exactly(exactFunctions), std::back_inserter(calls));
        const auto simulated = evaluate<double>("simulator", format, format.name, width, calls);
        const auto expected = evaluate<double>("cpu", format, "double", 1, calls);
        std::string failures;
        for (std::size_t call = 0; call < calls.size(); ++call) {
            const double allowed =
                bits == 16 ? std::min(calls[call].ulps, 2.0) : calls[call].ulps * (bits == 64 ? 2 : 1);
            for (std::size_t at = call * inputCount; at < (call + 1) * inputCount; ++at) {
                if (ulpsBetween(simulated[at], expected[at], format) <= allowed * 1.0001)
                    continue;
                failures += fmt::format("{} of input {} is {}, not {}\n", calls[call].expression, at % inputCount,
                                        simulated[at], expected[at]);
                break;
            }
        }
        QVERIFY2(failures.empty(), failures.c_str());
    }

    void floatsAreTakenApartAndComparedExactly_data() { addWidths(); }
    void floatsAreTakenApartAndComparedExactly()
    {
        QFETCH(int, width);
        for (const Format& format : {floatFormat, doubleFormat})
            compareExactly<double>(
                format, width,
                exactly("nextafter(a, b); fract(a, &t); (fract(a, &t), t); (frexp(a, &e), e); "
                        "isequal(a, b); isnotequal(a, b); isgreater(a, b); isgreaterequal(a, b); isless(a, b); "
                        "islessequal(a, b); islessgreater(a, b); isfinite(a); isinf(a); isnan(a); isnormal(a); "
                        "isordered(a, b); isunordered(a, b); signbit(a); bitselect(a, b, c); a < b ? a : c"));
    }

    void integerFunctionsAreExact_data() { addWidths(); }
    void integerFunctionsAreExact()
    {
        QFETCH(int, width);
        for (const Format& format : integerFormats)
            compareExactly<std::int64_t>(
                format, width,
                exactly(
                    "abs(a); abs_diff(a, b); add_sat(a, b); sub_sat(a, b); hadd(a, b); rhadd(a, b); clz(a); ctz(a); "
                    "clamp(a, min(b, c), max(b, c)); mad_hi(a, b, c); mad_sat(a, b, c); mul_hi(a, b); rotate(a, b); "
                    "popcount(a); bitselect(a, b, c); select(a, b, c); a >> b"));
    }

    void conversionsRoundAndSaturateAsAsked()
    {
        std::vector<Call> toIntegers;
        std::vector<Call> toFloats;
        for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
            for (const Format& format : integerFormats)
                toIntegers.push_back({fmt::format("convert_{}_sat{}(a)", format.name, rounding)});
            for (const char* type : {"float", "double"})
                toFloats.push_back({fmt::format("convert_{}{}(a)", type, rounding)});
        }
        for (const Format& format :
             {floatFormat, doubleFormat, integerFormats[4], integerFormats[5], integerFormats[6], integerFormats[7]}) {
            compareExactly<std::int64_t>(format, 1, toIntegers);
            compareExactly<double>(format, 1, toFloats);
        }
        for (const Format& format : {floatFormat, doubleFormat})
            compareExactly<double>(format, 1, exactly("HALF(); HALF(_rte); HALF(_rtz); HALF(_rtp); HALF(_rtn)"));
    }

    void geometryAgreesOnEverydayNumbers()
    {
        const std::string source = R"(
kernel void k(global float4* in, global float4* out)
{
    int i = get_global_id(0);
    float4 a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
    out += 7 * i;
    out[0] = (float4)(dot(a, b), dot(a.xyz, b.xyz), length(a), distance(a.xy, b.xy));
    out[1] = (float4)(fast_length(a), fast_distance(a, b), length(a.x), any(a < b) + 2 * all(a < b));
    out[2] = normalize(a) + 2 * fast_normalize(b);
    out[3] = cross(a, b) + (float4)(cross(b.xyz, c.xyz), 0);
    out[4] = mix(a, b, fabs(c) / 4) + smoothstep(-1.0f, 2.0f, c) + clamp(a, -1.0f, 0.5f) + mad(a, b, c);
    out[5] = shuffle(a, as_uint4(b)) + shuffle2(a, b, as_uint4(c));
    out[6] = lgamma(a * a + 3) + native_exp(b) + half_sqrt(c * c) + native_divide(a, b * b + 1) + native_recip(c * c + 1);
})";
        const auto run = [&](const char* device) {
            return m_experiments.run(m_experiments.write(source, R"(
buffers.in = { type = 'float4', shape = [600], random = [-4, 4] }
buffers.out = { type = 'float4', shape = [1400] }
steps = [{ kernel = 'k', global = [200] }])",
                                                         device));
        };
        verifyClose(run("simulator"), run("cpu"), 1e-3);
    }

    void imagesAreSampledAlike_data()
    {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("place");
        QTest::newRow("image1d_t") << "[8]"
                                   << "at.x";
        QTest::newRow("image1d_array_t") << "[3, 8]"
                                         << "(float2)(at.x, layer)";
        QTest::newRow("image2d_t") << "[4, 8]"
                                   << "at.xy";
        QTest::newRow("image2d_array_t") << "[3, 4, 8]"
                                         << "(float4)(at.xy, layer, 0)";
        QTest::newRow("image3d_t") << "[2, 4, 8]"
                                   << "at";
    }

    void imagesAreSampledAlike()
    {
        QFETCH(QString, shape);
        QFETCH(QString, place);
        const std::string source = fmt::format(R"(
kernel void k(read_only {} in, sampler_t how, global float4* places, float scale, global float4* out)
{{
    int i = get_global_id(0);
    float4 at = places[i] * scale;
    int layer = scale > 1 ? i % 5 - 1 : i % 2 * 4 - 1; // PoCL wrongly scales it too, where coordinates are normalised
    out[i] = read_imagef(in, how, {});
}})",
                                               QTest::currentDataTag(), place.toStdString());
        for (const char* format : {"order = 'rgba', channel = 'float', random = [-1, 1]",
                                   "order = 'bgra', channel = 'unorm_int8', random = [0, 255]"}) {
            for (const std::string addressing : {"clamp", "clamp_to_edge", "repeat", "mirrored_repeat"}) {
                for (const char* filter : {"nearest", "linear"}) {
                    const bool isNormalised = addressing != "clamp";
                    const std::string experiment = fmt::format(R"(
images.in = {{ shape = {}, {} }}
buffers.places = {{ type = 'float4', shape = [300], random = [-0.6, 1.6] }}
buffers.out = {{ type = 'float4', shape = [300] }}
steps = [{{ kernel = 'k', global = [300], args = {{ scale = {}, how = {{ normalized = {}, address = '{}', filter = '{}' }} }} }}])",
                                                               shape.toStdString(), format, isNormalised ? 1 : 5,
                                                               isNormalised, addressing, filter);
                    verifyClose(m_experiments.run(m_experiments.write(source, experiment)),
                                m_experiments.run(m_experiments.write(source, experiment, "cpu")), 1e-4);
                    QVERIFY2(!QTest::currentTestFailed(), experiment.c_str());
                }
            }
        }
    }

    void channelsAreStoredAndReadAlike()
    {
        const std::map<std::string, std::vector<const char*>> channels{
            {"float", {"half_float", "unorm_int8", "unorm_int16", "snorm_int8", "snorm_int16"}},
            {"int", {"signed_int8", "signed_int16", "signed_int32"}},
            {"uint", {"unsigned_int8", "unsigned_int16", "unsigned_int32"}}};
        for (const auto& [type, names] : channels) {
            const std::string source = fmt::format(R"(
#define AT (int2)(get_global_id(0), 1)
kernel void put(global {0}4* in, write_only image2d_t image) {{ write_image{1}(image, AT, in[AT.x] * in[AT.x] * in[AT.x]); }}
kernel void get(read_only image2d_t image, global float4* out) {{ out[AT.x] = convert_float4(read_image{1}(image, AT)); }})",
                                                   type, type == "uint" ? "ui" : type.substr(0, 1));
            for (const char* channel : names) {
                const std::string experiment = fmt::format(R"(
images.image = {{ order = 'rgba', channel = '{}', shape = [2, 200] }}
buffers.in = {{ type = '{}4', shape = [200], random = {} }}
buffers.out = {{ type = 'float4', shape = [200] }}
steps = [{{ kernel = 'put', global = [200] }}, {{ kernel = 'get', global = [200] }}])",
                                                           channel, type,
                                                           type == "float" ? "[-1.2, 1.2]"
                                                           : type == "int" ? "[-50, 50]"
                                                                           : "[0, 50]");
                verifyClose(m_experiments.run(m_experiments.write(source, experiment)),
                            m_experiments.run(m_experiments.write(source, experiment, "cpu")), 1e-3);
                QVERIFY2(!QTest::currentTestFailed(), channel);
            }
        }
    }

    void printsAsPoclDoes()
    {
        const auto run = [&](const char* device) {
            return m_experiments
                .run(m_experiments.write(R"(
kernel void k()
{
    printf("%d|%5u|%-4x|%+.2f|%8.3e|%c|%s|%%|%ld|%hd\n", -3, 7u, 255, 1.5f, 1234.5f, 'z', "text", 1L << 40, (short)-2);
    printf("%v4hld %.1v2hlf %v3hhu\n", (int4)(1, -2, 3, 4), (float2)(0.5f, 2), (uchar3)(1, 2, 255));
})",
                                         "steps = [{ kernel = 'k', global = [1] }]", device))
                .output;
        };
        QCOMPARE(run("simulator"),
                 "-3|    7|ff  |+1.50|1.234e+03|z|text|%|1099511627776|-2\n1,-2,3,4 0.5,2.0 1,2,255\n");
        QCOMPARE(run("simulator").substr(0, 20), run("cpu").substr(0, 20));
    }

private:
    static void addWidths()
    {
        QTest::addColumn<int>("width");
        QTest::newRow("scalars") << 1;
        QTest::newRow("vectors") << 4;
    }

    static void verifyClose(const Report& simulated, const Report& expected, double tolerance)
    {
        CLYDE_VERIFY_REPORT(simulated, Status::Ok);
        CLYDE_VERIFY_REPORT(expected, Status::Ok);
        const auto values = test::resultOf<float>(simulated, "out");
        const auto right = test::resultOf<float>(expected, "out");
        for (std::size_t i = 0; i < values.size(); ++i)
            QVERIFY2(std::abs(values[i] - right[i]) <= tolerance * std::max(std::abs(right[i]), 1.0F),
                     fmt::format("scalar {} is {}, not {}", i, values[i], right[i]).c_str());
    }

    /// Each call's result for each input of `format`, worked out in vectors of `type`.
    template <typename Result>
    std::vector<Result> evaluate(const char* device, const Format& format, const char* type, int width,
                                 const std::vector<Call>& calls)
    {
        const char* result = std::is_same_v<Result, double> ? "double" : "long";
        const std::string lanes = width > 1 ? std::to_string(width) : "";
        const bool widensHalf = format.bits == 16 && format.mantissaBits > 0 && type != std::string("half");
        std::string source =
            fmt::format(R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#define vload(i, from) (from)[i]
#define vstore(value, i, to) (to)[i] = value
#define HALF(rounding) (vstore_half##rounding(a, 0, (private half*)&e), vload_half(0, (private half*)&e))
#define LOAD(k) convert_{1}{2}({4}(i, in + k * {5}))
kernel void k(global {0}* in, global int* exponents, global {3}* out)
{{
    int i = get_global_id(0);
    {1}{2} a = LOAD(0), b = LOAD(1), c = LOAD(2), t;
    int{2} n = vload{2}(i, exponents), e;
)",
                        format.name, type, lanes, result, widensHalf ? "vload_half" : "vload" + lanes, inputCount);
        for (std::size_t call = 0; call < calls.size(); ++call)
            source += fmt::format("    vstore{0}(convert_{1}{0}({2}), i, out + {3});\n", lanes, result,
                                  calls[call].expression, call * inputCount);
        m_experiments.folder().write("in.bin", generateInputs(format));
        const Report report = m_experiments.run(
            m_experiments.write(source + '}',
                                fmt::format(R"(
buffers.in = {{ type = '{0}', shape = [3, {1}], file = 'in.bin' }}
buffers.exponents = {{ type = 'int', shape = [{1}], random = [-6, 6] }}
buffers.out = {{ type = '{2}', shape = [{3}, {1}] }}
steps = [{{ kernel = 'k', global = [{4}] }}])",
                                            format.name, inputCount, result, calls.size(), inputCount / width),
                                device));
        if (!report.run)
            qFatal("%s on %s: %s", format.name, device, test::describe(report.diagnostics).c_str());
        return test::resultOf<Result>(report, "out");
    }

    template <typename Result>
    void compareExactly(const Format& format, int width, const std::vector<Call>& calls)
    {
        const auto simulated = evaluate<Result>("simulator", format, format.name, width, calls);
        const auto expected = evaluate<Result>("cpu", format, format.name, width, calls);
        std::map<std::string, std::string> failures;
        for (std::size_t at = 0; at < simulated.size(); ++at)
            if (simulated[at] != expected[at] && !(std::isnan(simulated[at]) && std::isnan(expected[at])))
                failures.try_emplace(
                    calls[at / inputCount].expression,
                    fmt::format("{} {} gives {}, not {}", format.name, at % inputCount, simulated[at], expected[at]));
        QVERIFY2(failures.empty(), fmt::format("{}", failures).c_str());
    }

    test::Experiments m_experiments;
};

CLYDE_TEST(BuiltinsTest)
#include "builtins_test.moc"
