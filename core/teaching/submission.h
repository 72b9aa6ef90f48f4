#pragma once

#include "teaching/confinement.h"
#include "teaching/exercise.h"

namespace clyde {

/// What came of one trial. Its diagnostics are errors alone, and have the submission's own path.
struct TrialOutcome {
    Report report;          ///< has a plan only if the submission builds and fits the exercise
    Diagnostics faults;     ///< why it has no plan, or else what it did wrong or why it did not finish
    Diagnostics mismatches; ///< one for each failed check
    std::optional<ElementQuery> firstMismatch;
    std::string pattern; ///< as describePattern() gives it
};

/// A kernel file in the place of an exercise's source. Its program has no reference steps, its plan has no checks and
/// no expected values, and it can include nothing but the exercise's headers.
class Submission {
public:
    Submission(const Exercise& exercise, std::string path, std::string_view text);

    TrialOutcome run(Session& session, const ModelRun& model) const;

    /// Gives a diagnostic about the confined copy the submission's own path.
    Diagnostic relocated(Diagnostic diagnostic) const;

private:
    Diagnostics errorsAmong(const Diagnostics& diagnostics) const;
    Result<Plan> fitToModel(Plan plan, const Plan& model) const;

    const Exercise& m_exercise;
    std::string m_path;
    std::string m_copyPath;
    ConfinedText m_confined;
    Request m_request;
};

} // namespace clyde
