// `clyde trace` on launches of a million work-items: the whole process, and the most memory that it or a helper held.

#include "support/paths.h"

#include <QProcess>

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>

using namespace clyde;

namespace {

/// Prints the median of three runs, after one that fills the caches.
void measure(std::string_view name, const std::string& experiment, const QStringList& arguments)
{
    std::vector<double> seconds;
    while (seconds.size() < 4) {
        const auto start = std::chrono::steady_clock::now();
        QProcess process;
        process.start(QString::fromStdString(test::buildPath("bin/clyde")),
                      QStringList{"trace", QString::fromStdString(test::sourcePath(experiment))} + arguments);
        if (!process.waitForFinished(-1) || process.exitCode() != 0)
            qFatal("clyde trace failed: %s", process.readAllStandardError().constData());
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    const double first = seconds.front();
    std::sort(seconds.begin() + 1, seconds.end());
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    fmt::print("{:<56}{:6.2f} s (first {:.2f} s; largest process so far {} MiB)\n", name, seconds[2], first,
               usage.ru_maxrss / 1024);
}

} // namespace

int main()
{
    const std::string saxpy = "resources/examples/saxpy/saxpy.clyde.toml";
    const std::string transpose = "tests/data/trace/transpose.toml";
    fmt::print("Tracing one group of a million work-items; the aim is about 2 s\n");
    measure("saxpy, --item", saxpy, {"--set", "n=1000000", "--item", "765432"});
    measure("saxpy, --element", saxpy, {"--set", "n=1000000", "--element", "y[765432]"});
    measure("tiled transpose after two steps, --item", transpose,
            {"--set", "n=1024", "--item", "700,900", "--step", "tiled"});
    measure("tiled transpose, --element through three steps", transpose,
            {"--set", "n=1024", "--element", "again[700, 900]", "--depth", "4"});
}
