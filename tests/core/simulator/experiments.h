#pragma once

#include "support/paths.h"
#include "workflows/check.h"

namespace clyde::test {

/// Runs and checks k.cl with k.toml, whose text gets the `sources` line, in a folder and a session that last.
class Experiments {
public:
    Experiments();

    const ScratchFolder& folder() const { return m_folder; }
    /// `device` is as `--device` takes it.
    Request write(std::string_view source, std::string_view experiment, std::string device = "simulator") const;
    Report run(const Request& request) { return runExperiment(m_session, request); }
    CheckReport check(const Request& request) { return checkExperiment(m_session, request); }

private:
    ScratchFolder m_folder;
    Session m_session;
};

/// A line for each: "error 3: message | help".
std::string describe(const Diagnostics& diagnostics);

/// The scalars of a buffer after a run.
template <typename Scalar>
std::vector<Scalar> resultOf(const Report& report, std::string_view buffer)
{
    const auto index =
        std::ranges::find(report.plan->buffers, buffer, &BufferPlan::name) - report.plan->buffers.begin();
    const Array& array = *report.run->buffers.at(index).after;
    std::vector<Scalar> values(array.byteSize() / sizeof(Scalar));
    array.writeTo(std::as_writable_bytes(std::span(values)));
    return values;
}

} // namespace clyde::test

/// Fails, showing its diagnostics, unless the report has this status.
#define CLYDE_VERIFY_REPORT(report, expected)                                                                          \
    QVERIFY2((report).status == (expected), clyde::test::describe((report).diagnostics).c_str())
