#include "verdict_cases.h"

#include <QRegularExpression>
#include <QStringList>
#include <fmt/format.h>

namespace clyde::test {
namespace {

std::vector<VerdictCase> toleranceCases()
{
    const std::string tiny = "x = { type = 'float', random = [1e-9, 2e-9] }\ny = { type = 'float' }";
    const std::string ordinary = "x = { type = 'float', random = [1, 2] }\n";
    const std::string centred =
        "x = { type = 'float', random = [-1e6, 1e6] }\ny = { type = 'float' }\nz = { type = 'float' }";
    const std::string k = "k(global const float* x, global float* y) ";
    const std::string ref = "\nref(global const float* x, global float* z) ";
    const std::string twice = "buffer = 'y', formula = '2 * x[i]'";
    const std::string lanes = "k(global const float* x, global float2* y) ";
    const std::string ofLanes = "buffer = 'y', formula = '(float2)(100 * x[i], 1e-19f * x[i])'";
    const std::string ints = "y = { type = 'uchar', fill = 7 }";
    const std::string idle = "k(global const uchar* y) {}";
    return {
        {"tiny values, empty kernel", false, tiny, k + "{}", twice, "still holds"},
        {"tiny values, right", true, tiny, k + "{ y[i] = x[i] / 3 * 6; }", twice},
        {"tiny values, a thousandth off", false, tiny, k + "{ y[i] = 2.002f * x[i]; }", twice, "the default is abs"},
        {"tiny values, a tolerance of one's own", true, tiny, k + "{}", twice + ", abs = 1e-6"},
        {"tiny sum", false, tiny, k + "{ y[i] = 1e-12f; }", "buffer = 'y', sum = 3e-9"},
        {"tiny doubles", false, "y = { type = 'double', values = [1e-200, 0] }", "k(global const double* y) {}",
         "buffer = 'y', values = [1e-200, 3e-200]"},
        {"the least halves, empty kernel", false, "y = { type = 'half', values = [0, 0] }", "k(global half* y) {}",
         "buffer = 'y', values = [1e-7, 2e-7]", "still holds"},
        {"tiny values that were not cleared", false, "y = { type = 'float', fill = 1e-9 }", "k(global float* y) {}",
         "buffer = 'y', formula = '0'"},
        {"one large value among tiny ones", false, tiny, k + "{ y[i] = i == 5; }",
         "buffer = 'y', formula = 'i == 5 ? 1 : x[i]'"},
        {"a tiny lane, right", true, ordinary + "y = { type = 'float2' }",
         lanes + "{ y[i] = (float2)(100, 1e-19f) * (x[i] / 3 * 3); }", ofLanes},
        {"a tiny lane, left out", false, ordinary + "y = { type = 'float2' }", lanes + "{ y[i].x = 100 * x[i]; }",
         ofLanes, "].y is 0"},
        {"a lane of zeros beside a tiny one", false, ordinary + "y = { type = 'float2' }",
         lanes + "{ y[i] = 1e-9f * x[i]; }", "buffer = 'y', formula = '(float2)(1e-9f * x[i], 0)'"},
        {"a tiny field, left out", false, ordinary + "y = { type = 'Particle' }\nz = { type = 'Particle' }",
         "k(global const float* x, global Particle* y) { y[i] = (Particle){i, x[i], 0}; }\n"
         "ref(global const float* x, global Particle* z) { z[i] = (Particle){i, x[i], 1.6e-19f}; }",
         "buffer = 'y', equals = 'z'", ".charge is 0"},
        {"a small update, left out", false, ordinary + "y = { type = 'float', fill = 1 }", k + "{}",
         "buffer = 'y', formula = 'y[i] + 3e-6f * x[i]'"},
        {"large sums in another order", true, centred,
         k + "{ float s = 0; for (int j = 0; j < 200; ++j) s += x[(i + 7 * j) % 1024]; y[i] = s; }" + ref +
             "{ float s = 0; for (int j = 199; j >= 0; --j) s += x[(i + 7 * j) % 1024]; z[i] = s; }",
         "buffer = 'y', equals = 'z'"},
        {"rounding where there should be zeros", true, ordinary + "y = { type = 'float' }",
         k + "{ y[i] = i % 100 == 0 ? x[i] : 0; }",
         "buffer = 'y', formula = 'i % 100 == 0 ? x[i] : (i % 2 ? 1e-7f : -1e-7f) * x[i]'"},
        {"a residual of zero", true, ordinary + "y = { type = 'float' }", k + "{ y[i] = 1e-7f * x[i]; }",
         "buffer = 'y', formula = '0'"},
        {"a ramp that is one off", false, ordinary + "y = { type = 'float' }", k + "{ y[i] = 4096 * i + 1; }",
         "buffer = 'y', formula = '4096 * i'"},
        {"an error among sentinels", false, ordinary + "y = { type = 'float' }", k + "{ y[i] = i % 50 ? FLT_MAX : 0; }",
         "buffer = 'y', formula = 'i % 50 ? FLT_MAX : x[i]'"},
        {"integers within abs", true, ints, idle, "buffer = 'y', formula = '6 + i % 3', abs = 1"},
        {"integers beyond abs", false, ints, idle, "buffer = 'y', formula = '6 + i % 4', abs = 1.9"},
        {"integers with rel alone", false, ints, idle, "buffer = 'y', formula = '8', rel = 0.5"},
        {"a sum of integers within abs", true, ints, idle, "buffer = 'y', sum = 7170, abs = 2"},
        {"large integers, no abs", false, "y = { type = 'long', values = ['LONG_MAX', -5000000000] }",
         "k(global const long* y) {}", "buffer = 'y', values = ['LONG_MAX - 1', -5000000000]"},
    };
}

std::vector<VerdictCase> nanCases()
{
    const std::string buffers =
        "x = { type = 'float', random = [1, 2] }\ny = { type = 'float' }\nz = { type = 'float' }";
    const std::string root = "k(global const float* x, global float* y) { y[i] = sqrt(-x[i]); }";
    const std::string pair = "y = { type = 'float', values = [nan, nan] }";
    const std::string idle = "k(global const float* y) {}";
    return {
        {"a reference of all NaN", false, buffers,
         root + "\nref(global const float* x, global float* z) { z[i] = log(-x[i]); }", "buffer = 'y', equals = 'z'",
         "every expected value is NaN"},
        {"a formula of all NaN", false, buffers, root, "buffer = 'y', formula = 'log(-x[i])', abs = 1",
         "proves nothing"},
        {"a lane of all NaN", false, "y = { type = 'float2' }", "k(global float2* y) { y[i] = (float2)(i, NAN); }",
         "buffer = 'y', formula = '(float2)(i, sqrt(-1.0f - i))'", "value of 'y' is NaN"},
        {"NaN that no kernel replaced", false, "y = { type = 'float', fill = nan }\nz = { type = 'float', fill = nan }",
         "k(global float* y) {}\nref(global float* z) {}", "buffer = 'y', equals = 'z'", "proves nothing"},
        {"some NaN", true, buffers, "k(global float* y) { y[i] = sqrt(i - 1000.0f); }",
         "buffer = 'y', formula = 'sqrt(i - 1000.0f)'"},
        {"NaN in values", true, pair, idle, "buffer = 'y', values = [nan, nan]"},
        {"NaN in a file", true, pair, idle, "buffer = 'y', file = 'nan.bin'"},
        {"NaN in the values of another buffer", true, pair + "\nz = { type = 'float', values = [nan, nan] }", idle,
         "buffer = 'y', equals = 'z'"},
    };
}

std::vector<VerdictCase> referenceCases()
{
    const std::string buffers = "x = { type = 'float', random = [1, 2] }\nt = { type = 'float' }\ny = { type = 'float' "
                                "}\nz = { type = 'float' }";
    const std::string spoiler = "k(global float* x, global float* y) { x[i] = 0; }";
    const std::string inPlace = "k(global float* x, global float* y) { y[i] = 2 * x[i]; x[i] = 0; }";
    const std::string ref = "\nref(global const float* x, global float* z) { z[i] = 2 * x[i]; }";
    const std::string stage = "stage(global const float* x, global float* t) { t[i] = x[i] + 1; }\n";
    const std::string ofStage = "\nref(global const float* t, global float* z) { z[i] = 2 * t[i]; }";
    const std::string all = "(global float* x, global float* t, global float* y, global float* z) ";
    const std::string relax =
        "k(global const float* x, global float* t) { t[i] = x[i] / 2; } repeat = 4, swap = ['x', 't']";
    const std::string equal = "buffer = 'y', equals = 'z'";
    const std::string spoiled = "before the reference";
    return {
        {"a spoiled input", false, buffers, spoiler + ref, equal, spoiled},
        {"a spoiled input, sides exchanged", false, buffers, spoiler + ref, "buffer = 'z', equals = 'y'", spoiled},
        {"a spoiled input that is meant", true, buffers, spoiler + ref, equal + ", may_change = ['x']"},
        {"a spoiled input, with a timed reference", false, buffers,
         spoiler + "\nplain(global const float* x, global float* z) { z[i] = 2 * x[i]; }", equal, spoiled},
        {"an input spoiled through a cast", false, buffers,
         "k(global const float* x, global float* y) { ((global float*)x)[i] = 0; }" + ref, equal, spoiled},
        {"an input spoiled by the first of two passes", false, buffers,
         "first(global float* x, global float* t) { x[i] = 0; }\nk(global const float* t, global float* y) { y[i] = "
         "t[i]; }" +
             ref,
         equal, spoiled},
        {"an input spoiled before a reference of two steps", false, buffers,
         spoiler + "\nref1(global const float* x, global float* t) { t[i] = x[i]; }" + ofStage, equal, spoiled},
        {"an input spoiled in repeats", false, buffers, spoiler + " repeat = 3" + ref, equal, spoiled},
        {"a spoiled stage", false, buffers, stage + "k(global float* t, global float* y) { t[i] = 0; }" + ofStage,
         equal, spoiled},
        {"a kernel in place, whose result the reference reads", false, buffers,
         "k(global float* x) { x[i] = 0; }" + ref, "buffer = 'x', equals = 'z'", spoiled},
        {"a spoiled answer", false, buffers, spoiler, "buffer = 'y', equals = 'x'", "before the check compared"},
        {"one list of parameters, spoiled", false, buffers, "k" + all + "{ x[i] = 0; }\nref" + all + "{ z[i] = x[i]; }",
         equal, spoiled},
        {"swapped, and the reference reads the result", false, buffers,
         relax + "\nref(global const float* x, global float* z) { z[i] = x[i]; }", "buffer = 'x', equals = 'z'",
         spoiled},
        {"swapped, and the reference repeats the last pass", true, buffers,
         relax + "\nref(global const float* t, global float* z) { z[i] = t[i] / 2; }", "buffer = 'x', equals = 'z'"},
        {"one list of parameters, in stages", true, buffers,
         "stage" + all + "{ t[i] = x[i] += 1; }\nk" + all + "{ y[i] = t[i] + x[i]; }\nplain" + all +
             "{ z[i] = x[i] + t[i]; }",
         equal},
        {"an input that could be written", true, buffers,
         "k(global float* x, global float* y) { y[i] = 2 * x[i]; }" + ref, equal},
        {"a reference that comes first", true, buffers, ref + '\n' + inPlace, equal},
        {"an earlier stage's output", true, buffers,
         stage + "k(global float* t, global float* y) { y[i] = 2 * t[i]; }" + ofStage, equal},
        {"an earlier stage in place", true, buffers,
         "stage(global float* x) { x[i] += 1; }\nk(global float* x, global float* y) { y[i] = 2 * x[i]; }" + ref,
         equal},
        {"a second output", true, buffers,
         "k(global const float* x, global float* t, global float* y) { t[i] = x[i]; y[i] = 2 * x[i]; }" + ofStage,
         equal},
        {"an input that is put back", true, buffers,
         "ref_save(global const float* x, global float* t) { t[i] = x[i]; }\n" + inPlace +
             "\nref_restore(global const float* t, global float* x) { x[i] = t[i]; }" + ref,
         equal},
        {"a reference that changes its own input", true, buffers,
         "k(global float* x, global float* y) { y[i] = 2 * x[i]; }\nref(global float* x, global float* z) { z[i] = "
         "x[i] *= 2; }",
         equal},
        {"a solution that is multiplied back", true, buffers + "\nu = { type = 'float', fill = 1 }",
         "k(global float* x, global float* u) { u[i] = x[i] / 3; }\nref(global float* u, global float* z) { z[i] = "
         "3.00001f * u[i]; }",
         "buffer = 'x', equals = 'z'"},
    };
}

} // namespace

const std::vector<VerdictCase>& verdictCases()
{
    static const std::vector<VerdictCase> cases = [] {
        std::vector<VerdictCase> joined;
        for (const auto& part : {toleranceCases(), nanCases(), referenceCases()})
            joined.insert(joined.end(), part.begin(), part.end());
        return joined;
    }();
    return cases;
}

void writeVerdictCases(const ScratchFolder& folder)
{
    QString source = "typedef struct { int id; float mass; float charge; } Particle;\n#define i get_global_id(0)\n";
    QString buffers, steps, checks;
    for (std::size_t index = 0; index < verdictCases().size(); ++index) {
        const VerdictCase& one = verdictCases()[index];
        const QString suffix = QString("_%1").arg(index);
        const auto renamed = [&suffix](const std::string& text) {
            static const QRegularExpression name(R"((?<![.\w])([tuxyz])\b)");
            return QString::fromStdString(text).replace(name, "\\1" + suffix);
        };
        for (QString line : renamed(one.buffers).split('\n'))
            buffers += (line.contains("values") ? line : line.replace(" }", ", shape = [1024] }")) + '\n';
        for (const QString& line : renamed(one.steps).split('\n', Qt::SkipEmptyParts)) {
            const qsizetype open = line.indexOf('('), end = line.lastIndexOf('}') + 1;
            source += "kernel void " + line.left(open) + suffix + line.mid(open, end - open) + '\n';
            steps += QString("{ kernel = '%1', global = 1024, timed = %2%3 },\n")
                         .arg(line.left(open) + suffix, line.startsWith("ref") ? "false" : "true",
                              end < line.size() ? ',' + line.mid(end) : QString());
        }
        checks += "{ " + renamed(one.check) + " },\n";
    }
    folder.write("nan.bin", std::string(8, '\xff'));
    folder.write("k.cl", source.toStdString());
    folder.write("k.toml", fmt::format("sources = ['k.cl']\nchecks = [\n{}]\nsteps = [\n{}]\n[buffers]\n{}",
                                       checks.toStdString(), steps.toStdString(), buffers.toStdString()));
}

} // namespace clyde::test
