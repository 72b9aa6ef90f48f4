#pragma once

#include "runtime/compiler.h"
#include "system/process.h"

#include <memory>

namespace clyde {

/// The local size that PoCL gives a launch that has none, for the usual global sizes. A wrong guess only costs time.
Sizes guessPoclLocalSize(Sizes global, const DeviceInfo& device, std::uint64_t preferredMultiple);

/// Has PoCL put the machine code of a plan's launches into its cache, in child processes, with no launch.
class CodeAhead {
public:
    CodeAhead() = default;
    ~CodeAhead() { abandon(); }
    CodeAhead(const CodeAhead&) = delete;
    CodeAhead& operator=(const CodeAhead&) = delete;

    /// Does not wait. Work for anything else is abandoned.
    void start(const std::shared_ptr<CompiledProgram>& program, const Plan& plan, const DeviceInfo& device);
    /// Waits for work that this plan needs and abandons any other, so that nothing compiles while kernels run.
    void finish(const std::shared_ptr<CompiledProgram>& program, const Plan& plan, const DeviceInfo& device);
    /// Abandons work unless it is for `program`.
    void keepOnly(const ProgramPlan& program);

    /// One kernel's code for one kind of launch.
    struct Version {
        std::size_t kernel = 0; ///< its position in the program
        std::string shape;      ///< as PoCL names it: "8-8-1-goffs0-smallgrid"

        bool operator==(const Version&) const = default;
    };

private:
    void abandon();
    void reap();

    std::shared_ptr<CompiledProgram> m_program;
    ProgramPlan m_source;
    std::vector<Version> m_versions;
    std::vector<ProcessId> m_children;
};

} // namespace clyde
