#pragma once

#include "support/paths.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcessEnvironment>

#include <functional>
#include <string>
#include <vector>

namespace clyde::test {

/// What one run of the `clyde` program gave.
struct CliResult {
    int exitCode = -1;
    std::string out;
    std::string err;
    QJsonObject json; ///< `out`, if that is one JSON object

    std::string status() const;
    /// Each diagnostic's message and help, a line each.
    std::string messages() const;
    QJsonObject firstError() const;
    /// The printed values of a buffer.
    std::vector<double> values(const QString& buffer) const;
};

/// The tests' environment, with only the named drivers ("pocl", "simulator" or a library's path) registered.
QProcessEnvironment withDrivers(const QStringList& drivers);

/// Runs `clyde` in `folder`, on PoCL unless told otherwise. `inChild` runs in its process first.
CliResult runClyde(
    const ScratchFolder& folder, const QStringList& arguments,
    const QProcessEnvironment& environment = withDrivers({"pocl"}), const std::function<void()>& inChild = [] {});

/// Writes k.cl and k.toml, whose text gets the `format` and `sources` lines, and runs that with --json.
CliResult runKernel(const ScratchFolder& folder, std::string_view source, std::string_view experiment,
                    const QStringList& arguments = {}, const QProcessEnvironment& environment = withDrivers({"pocl"}));

} // namespace clyde::test

/// Fails, showing all that the program printed, unless it reported this status.
#define CLYDE_VERIFY_STATUS(result, expected)                                                                          \
    do {                                                                                                               \
        const clyde::test::CliResult& verified = (result);                                                             \
        QVERIFY2(verified.status() == (expected), (verified.out + verified.err).c_str());                              \
    } while (false)
