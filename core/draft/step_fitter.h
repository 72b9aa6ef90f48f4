#pragma once

#include "draft/writer.h"
#include "experiment/step_argument.h"

namespace clyde::drafting {

/// Fits the arguments of one step of an experiment to a kernel's signature.
class StepFitter {
public:
    StepFitter(ExperimentDocument& experiment, TomlPath step, const KernelInfo& kernel, const BuiltProgram& program);

    /// `before` is the signature that the step was written for, if that is known.
    Result<> followSignature(const KernelInfo* before);
    /// For a step that was written for another kernel, or is new.
    Result<> takeOver();
    Result<> resetArgument(std::size_t parameter);

private:
    using Parameter = std::size_t;

    const Value* argumentOf(const std::string& name) const;
    bool declares(const ParameterInfo& parameter, const std::string& name) const;
    bool isBound(const ParameterInfo& parameter) const;
    std::string memoryOf(const ParameterInfo& parameter) const;
    bool suits(const ParameterInfo& parameter, const Value& argument) const;
    std::vector<std::string> strayArguments() const;
    bool isPassed(const std::string& memory) const;

    Result<> nameArguments(const KernelInfo& signature);
    Result<> listArguments();
    Result<> followRenames(const KernelInfo& before);
    Result<> guessRenames();
    Result<> followTypes(const KernelInfo& before);
    Result<> retype(Parameter index, const ParameterInfo& before);
    Result<> bindSpareBuffers();
    Result<> addDefaults(const std::vector<Parameter>& parameters, bool withLaunch = false);
    void teachSizes(DraftWriter& writer) const;

    ExperimentDocument& m_experiment;
    TomlPath m_step;
    TomlPath m_args;
    const KernelInfo& m_kernel;
    const BuiltProgram& m_program;
};

} // namespace clyde::drafting
