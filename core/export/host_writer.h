#pragma once

#include "export/host_expressions.h"
#include "export/host_types.h"
#include "plan/check_sources.h"

namespace clyde::host {

/// The variables that watch one input of a reference.
struct HostWatch {
    WatchedInput input;
    std::string variable;
    std::string answerVariable; ///< if there is a WatchedInput::answer
};

/// What the parts of a host program share while they are written. The experiment gives the expressions, so that the
/// program follows its params; the plan gives all that was decided about them.
struct Writer {
    Writer(const Experiment& experiment, const Plan& plan, const BuiltProgram& program, HostLanguage language);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    /// A number for a place that holds `scalar`. With `cast`, or where C++ needs it, it has that very type.
    std::string number(Scalar scalar, const Expression& value, bool cast = false);
    /// A vector from its components, or a lone scalar.
    std::string element(const ElementType& type, std::span<const Value* const> components);
    /// The sizes of a buffer's axes.
    std::vector<Expression> shapeOf(std::size_t buffer) const;
    Expression countOf(std::size_t buffer) const;
    /// Adds a file under a path that no other has, and returns that as a string literal.
    std::string addFile(const std::string& stem, std::string_view extension, Bytes contents);

    const Experiment& experiment;
    const Plan& plan;
    const BuiltProgram& program;

    Names names;
    Types types;
    Translator translator;
    Text constants; ///< the params that were used, each after those that it uses
    Text body;
    std::vector<HostFile> files;

    std::vector<std::string> onHost; ///< the variables of each buffer
    std::vector<std::string> onDevice;
    std::vector<HostWatch> watches;
    std::string iteration;                       ///< the variable of the innermost loop, if there is one
    std::map<std::string, std::string> counters; ///< the variables of the named loops that are open
    std::string prelude; ///< code that puts the defines that are no options before a source, ending in " + "

private:
    std::optional<Variable> lookUp(const std::string& name);
    std::string definitionOf(const std::string& name, const Number& value);

    std::map<std::string, Variable> m_variables;
};

Expression expressionOf(const Value& value);

void writeBuild(Writer& writer);
Result<> writeContents(Writer& writer);
void writeUploads(Writer& writer);
void writeSteps(Writer& writer);
void writeDownloads(Writer& writer);
void writeDownload(Writer& writer, std::size_t index);

/// The variables that one check needs. Each may be empty.
struct Expectation {
    std::string values;   ///< what it compares with, unless it is a sum
    std::string declared; ///< the bytes that its buffer held at the start
};

std::vector<Expectation> writeExpectations(Writer& writer);
void writeChecks(Writer& writer, const std::vector<Expectation>& expected);

enum class Look { Before, After };

void declareWatches(Writer& writer);
/// What the watches need to see around a step's own loop, or around the launch inside it.
void writeLooks(Writer& writer, std::size_t step, Look look, bool isInLoop);
/// Tells the variable `check` what the watches of a check saw.
void writeSpoilage(Writer& writer, std::size_t check);

/// Declares `variable` like a buffer, with the values of a short `list`, else those of `stored`, else zeros.
void declareArray(Writer& writer, const std::string& variable, std::size_t like, const Value* list,
                  const Bytes& stored);
/// Sets `variable`, which is like buffer `like`, by a formula.
void writeFormula(Writer& writer, const std::string& variable, std::size_t like, const Formula& formula);
/// Declares bytes for a condition's truths, as many as buffer `like` has elements, or one. Gives their variable.
std::string declareTruths(Writer& writer, std::string_view wish, std::optional<std::size_t> like);
/// Sets them from what the device holds now. `counters` are those of a loop, or null.
void writeCondition(Writer& writer, const std::string& truths, const Formula& formula, std::uint64_t count,
                    const Counters* counters);

} // namespace clyde::host
