#pragma once

#include "support/drivers.h"
#include "support/paths.h"
#include "support/test.h"
#include "teaching/grade_sheets.h"

namespace clyde::test {

/// Judges kernels, with PoCL as the device.
class TeachingFixture {
public:
    TeachingFixture() { qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8()); }

    Verdict judge(const std::string& experiment, std::string_view answer)
    {
        return judgeGoals(session, {.files = {experiment}}, folder.write("class/answer.cl", answer));
    }

    /// Writes k.cl and k.toml, whose text gets the `sources` line.
    std::string writeExercise(std::string_view source, std::string_view experiment) const
    {
        folder.write("k.cl", source);
        return folder.write("k.toml", "sources = ['k.cl']\n" + std::string(experiment));
    }

    Session session;
    ScratchFolder folder;
};

/// The first goal of this kind that fails. Ends the test program if there is none.
inline const Goal& failedGoal(const Verdict& verdict, Goal::Kind kind)
{
    for (const Goal& goal : verdict.goals)
        if (goal.kind == kind && goal.state == Goal::State::Fails)
            return goal;
    qFatal("no such goal fails:\n%s%s", feedbackOf(verdict).c_str(), verdict.reason().c_str());
}

/// y = 2 * x over ten random numbers, in one group of 16.
constexpr std::string_view doublingKernel = "kernel void k(global const int* x, global int* y, int n)\n"
                                            "{ int i = get_global_id(0); if (i < n) y[i] = 2 * x[i]; }\n";
constexpr std::string_view doublingLaunch = "params.n = 10\n"
                                            "buffers.x = { type = 'int', shape = ['n'], random = [1, 999] }\n"
                                            "buffers.y = { type = 'int', shape = ['n'] }\n"
                                            "steps = [{ kernel = 'k', global = ['round_up(n, 16)'], local = [16] }]\n"
                                            "checks = [{ buffer = 'y', formula = '2 * x[i]' }]\n";

} // namespace clyde::test

/// Fails, showing the feedback, unless the verdict has this status.
#define CLYDE_VERIFY_VERDICT(verdict, expected)                                                                        \
    QVERIFY2((verdict).status == (expected), (feedbackOf(verdict) + (verdict).reason()).c_str())
