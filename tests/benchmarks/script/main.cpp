// A run of the sparse example after a param has changed, against the time that its script takes by itself.

#include "support/paths.h"
#include "workflows/run.h"

#include <QCoreApplication>

#include <algorithm>
#include <chrono>

using namespace clyde;

namespace {

constexpr auto stopwatch = R"(
import time
def timed(function):
    def call(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        print(1000 * (time.perf_counter() - start))
        return result
    return call
inputs, expected = timed(inputs), timed(expected)
)";

struct Times {
    double whole = 0;
    double script = 0;
};

Times timeRun(Session& session, const std::string& experiment, int rows)
{
    const auto start = std::chrono::steady_clock::now();
    const Report report =
        runExperiment(session, {.files = {experiment}, .overrides = {.settings = {{"n", std::to_string(rows)}}}});
    Times times{std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()};
    if (report.status != Status::Ok)
        qFatal("the run failed: %s", report.diagnostics.front().message.c_str());
    for (const QString& line : QString::fromStdString(report.output).split('\n'))
        times.script += line.toDouble();
    return times;
}

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const test::ScratchFolder folder;
    folder.copyIn("resources/examples/sparse");
    folder.write("sparse_data.py", folder.read("sparse_data.py") + stopwatch);
    Session session;
    for (const int rows : {1000, 100'000, 1'000'000}) {
        std::vector<double> script, beyond, unchanged;
        for (int trial = 0; trial < 7; ++trial) {
            const Times changed = timeRun(session, folder.path("sparse.clyde.toml"), rows + trial);
            script.push_back(changed.script);
            beyond.push_back(changed.whole - changed.script);
            unchanged.push_back(timeRun(session, folder.path("sparse.clyde.toml"), rows + trial).whole);
        }
        fmt::print("{:>8} rows: script {:6.1f} ms, all the rest {:6.1f} ms; with nothing changed {:6.1f} ms\n", rows,
                   medianOf(script), medianOf(beyond), medianOf(unchanged));
    }
}
