// Statistics and a histogram of 64 Mi floats against NumPy on the same values, and the other loops over bulk data.

#include "data/compare.h"
#include "data/formats/data_file.h"
#include "data/histogram.h"
#include "data/statistics.h"
#include "support/paths.h"
#include "support/test.h"

#include <QProcess>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <numeric>

using namespace clyde;
using clyde::test::valueOf;

namespace {

constexpr std::uint64_t floatCount = 64 << 20;

const char* const numpyScript = R"(
import sys, time, numpy as np
x = np.load(sys.argv[1])
def once():
    start = time.perf_counter()
    low, high, mean, nans = x.min(), x.max(), x.mean(), np.count_nonzero(np.isnan(x))
    counts = np.histogram(x, 256, (low, high))[0]
    return (time.perf_counter() - start) * 1e3, mean
print(*sorted(once() for _ in range(5))[2])
)";

/// Prints and returns the median of five, in milliseconds.
double report(std::string_view name, const std::function<void()>& work)
{
    std::vector<double> times;
    const std::clock_t processorStart = std::clock();
    while (times.size() < 5) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    fmt::print("{:<44}{:8.1f} ms ({:.0f} ms of processor time)\n", name, times[2],
               double(std::clock() - processorStart) * 200 / CLOCKS_PER_SEC);
    return times[2];
}

Array randomRecipe(const ElementType& type, const Shape& shape, Number high)
{
    return {type, shape, {}, {RandomFill{{0, static_cast<std::size_t>(type.width)}, 0, high, 1}}};
}

Array storedCopy(const Array& array)
{
    const Bytes bytes = valueOf(Bytes::allocate(array.byteSize(), Bytes::Sharing::Private));
    array.writeTo(bytes.span());
    return {array.type, array.shape, bytes};
}

void save(const std::string& path, const Array& array)
{
    if (const auto saved = writeDataFile(path, array); !saved)
        qFatal("%s", saved.error().message.c_str());
}

void reportImport(std::string_view name, const std::string& path, const Array& contents, const ElementType& type)
{
    save(path, contents);
    report(name, [&] { valueOf(readDataFile(path, {type})); });
}

} // namespace

int main()
{
    const test::ScratchFolder folder;
    const ElementType type = vectorType(Scalar::Float);
    const Array recipe = randomRecipe(type, {floatCount}, 1);
    const Array array = storedCopy(recipe);
    Statistics statistics;
    std::vector<std::uint64_t> counts;
    const double ours = report("Statistics and histogram of 64 Mi floats", [&] {
        statistics = computeStatistics(array);
        counts = computeHistogram(array, {}, {statistics.min.toDouble(), statistics.max.toDouble(), 256});
    });

    save(folder.path("values.npy"), array);
    QProcess python;
    python.start("/usr/bin/python3", {"-c", numpyScript, QString::fromStdString(folder.path("values.npy"))});
    python.waitForFinished(-1);
    const QByteArrayList answer = python.readAllStandardOutput().trimmed().split(' ');
    if (answer.size() != 2)
        qFatal("NumPy did not run; install python3-numpy. %s", python.readAllStandardError().constData());
    if (std::abs(answer[1].toDouble() - statistics.mean) > 1e-5 ||
        std::reduce(counts.begin(), counts.end()) != floatCount)
        qFatal("the results disagree");
    const double ratio = answer[0].toDouble() / ours;
    fmt::print("{:<44}{:8.1f} ms\n{:.1f}x faster; the target of 4x is {}\n\n", "The same in NumPy",
               answer[0].toDouble(), ratio, ratio >= 4 ? "met" : "missed");

    report("Statistics alone", [&] { computeStatistics(array); });
    report("Random fill of new memory", [&] { storedCopy(recipe); });
    const Array nearby = storedCopy(randomRecipe(type, {floatCount}, 1.000001));
    report("Comparison within a tolerance", [&] { compareArrays(array, nearby, {1e-6, 1e-5}); });
    reportImport("Import of 10 million CSV rows", folder.path("rows.csv"), randomRecipe(type, {10'000'000}, 1), type);
    reportImport("Import of an 8K PNG of noise as float4", folder.path("noise.png"),
                 randomRecipe(vectorType(Scalar::UChar, 3), {4320, 7680}, 255), vectorType(Scalar::Float, 4));
}
