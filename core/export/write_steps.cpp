#include "base/overloaded.h"
#include "diagnostics/builtins.h"
#include "export/host_writer.h"
#include "plan/bind_arguments.h"
#include "plan/element_values.h"
#include "plan/image_formats.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

constexpr std::uint64_t mostQueuedPasses = 4096;

class StepWriter {
public:
    explicit StepWriter(Writer& writer) : m_writer(writer), m_out(writer.body) {}

    void writeKernels()
    {
        for (const KernelStep& step : m_writer.plan.steps) {
            if (m_kernels.contains(step.kernel))
                continue;
            const std::string& name = m_kernels[step.kernel] = m_writer.names.variable(step.kernel + "_kernel");
            const Builtin* namesake = findBuiltin(step.kernel);
            m_out.say(namesake && namesake->kind == Builtin::Kind::Function
                          ? Phrase{"cl::Kernel {} = find_kernel(program, {});", "{} = find_kernel(program, {})"}
                          : Phrase{"cl::Kernel {}(program, {});", "{} = cl.Kernel(program, {})"},
                      name, stringLiteral(step.kernel));
        }
    }

    void writeGroup(const std::vector<StepSpec>& specs, const std::vector<Sequence>& sequences)
    {
        for (std::size_t i = 0; i < specs.size(); ++i) {
            m_out.blankLine();
            writeSequence(specs[i], sequences[i]);
        }
    }

private:
    void writeSequence(const StepSpec& spec, const Sequence& sequence)
    {
        const std::string outer = m_writer.iteration;
        if (sequence.step)
            writeLooks(m_writer, *sequence.step, Look::Before, false);
        const std::string isDone = sequence.until ? declareTruths(m_writer, "done", {}) : "";
        if (spec.repeat) {
            std::string passes = m_writer.translator.whole(spec.repeat->expression);
            if (m_out.isCpp() && passes.find_first_of("<>=?&|^") != std::string::npos)
                passes = '(' + passes + ')';
            m_writer.iteration = m_writer.names.variable(spec.counter ? sequence.counter : "iteration");
            if (spec.counter)
                m_writer.counters[sequence.counter] = m_writer.iteration;
            m_out.open({"for (std::int64_t {0} = 0; {0} < {1}; ++{0}) {{", "for {0} in range({1}):"},
                       m_writer.iteration, passes);
        }
        if (sequence.step) {
            writeLooks(m_writer, *sequence.step, Look::Before, true);
            writeLaunch(spec, m_writer.plan.steps[*sequence.step]);
            writeLooks(m_writer, *sequence.step, Look::After, true);
        } else {
            writeGroup(spec.steps, sequence.group);
        }
        if (!sequence.swap.empty())
            m_out.say({"std::swap({0}, {1});", "{0}, {1} = {1}, {0}"}, m_writer.onDevice[sequence.swap[0]],
                      m_writer.onDevice[sequence.swap[1]]);
        if (sequence.until)
            writeUntil(*sequence.until, isDone);
        else if (sequence.repeat > mostQueuedPasses)
            m_out.say({"if ({} % {} == 0) // or the queue would fill the memory\n    queue.finish();",
                       "if {} % {} == 0:  # or the queue would fill the memory\n    queue.finish()"},
                      m_writer.iteration, mostQueuedPasses);
        if (spec.repeat)
            m_out.close();
        if (sequence.until)
            m_out.say({"if (!{}[0])\n    std::puts({});", "if not {}[0]:\n    print({})"}, isDone,
                      stringLiteral(fmt::format("warning: '{}' never held", sequence.until->text)));
        m_writer.counters.erase(sequence.counter);
        if (sequence.step)
            writeLooks(m_writer, *sequence.step, Look::After, false);
        m_writer.iteration = outer;
    }

    void writeUntil(const Formula& until, const std::string& isDone)
    {
        Counters counters;
        for (const auto& [name, variable] : m_writer.counters)
            counters.named.push_back({name});
        writeCondition(m_writer, isDone, until, 1, &counters);
        m_out.say({"if ({}[0])\n    break;", "if {}[0]:\n    break"}, isDone);
    }

    void writeLaunch(const StepSpec& spec, const KernelStep& step)
    {
        const std::string& kernel = m_kernels[step.kernel];
        const KernelInfo& info = *std::ranges::find(m_writer.program.kernels, step.kernel, &KernelInfo::name);
        for (std::size_t i = 0; i < step.arguments.size(); ++i) {
            const ParameterInfo& parameter = info.parameters[i];
            const Value implicit{.kind = Value::Kind::Text, .text = parameter.name};
            const Value* given = givenArgument(spec, i, parameter.name);
            const std::string value = argument(step.arguments[i], parameter, given ? *given : implicit);
            m_out.addLines(m_out.format({"{}.setArg({}, {});", "{}.set_arg({}, {})"}, kernel, i, value) +
                           (parameter.name.empty() ? "" : m_out.format({" // {}", "  # {}"}, parameter.name)));
        }
        const std::string offset = range(step.offset);
        const std::string global = range(step.global);
        m_out.say({"queue.enqueueNDRangeKernel({0}, {1}, {2}, {3});",
                   step.offset.empty() ? "cl.enqueue_nd_range_kernel(queue, {0}, {2}, {3})"
                                       : "cl.enqueue_nd_range_kernel(queue, {0}, {2}, {3}, {1})"},
                  kernel, offset, global, range(step.local));
        if (m_writer.plan.outOfOrder)
            m_out.say({"queue.enqueueBarrierWithWaitList(); // or later commands might overtake it",
                       "cl.enqueue_barrier(queue)  # or later commands might overtake it"});
    }

    std::string range(const std::vector<Expression>& sizes)
    {
        std::vector<std::string> texts;
        texts.reserve(sizes.size());
        for (const Expression& size : sizes)
            texts.push_back(m_writer.translator.whole(size));
        return m_out.format(sizes.empty() ? Phrase{"cl::NullRange", "None"} : Phrase{"cl::NDRange({0})", "({0}{1})"},
                            fmt::format("{}", fmt::join(texts, ", ")), sizes.size() == 1 ? "," : "");
    }

    std::string argument(const Argument& bound, const ParameterInfo& parameter, const Value& given)
    {
        return std::visit(Overloaded{[&](const NullArgument&) {
                                         return m_out.format({"sizeof(cl_mem), nullptr", "np.uintp(0)"});
                                     },
                                     [&](const BufferArgument& buffer) { return m_writer.onDevice[buffer.buffer]; },
                                     [&](const LocalArgument& local) { return localMemory(local, given); },
                                     [&](const SamplerArgument& settings) { return sampler(settings); },
                                     [&](const ValueArgument&) { return byValue(parameter, given); }},
                          bound);
    }

    std::string localMemory(const LocalArgument& local, const Value& given)
    {
        const std::string count = expressionOf(given.children[0]).text();
        const auto bytes =
            Expression::parse(local.elementSize == 1 ? count : fmt::format("({}) * {}", count, local.elementSize));
        return m_out.format({"cl::Local({})", "cl.LocalMemory({})"},
                            m_writer.translator.whole(bytes.value_or(local.count)));
    }

    /// Setting an argument does not keep a sampler alive, so it gets a variable.
    std::string sampler(const SamplerArgument& settings)
    {
        const auto nameIn = [](std::span<const NamedConstant> modes, std::uint32_t code) {
            return upperCase(std::ranges::find(modes, code, &NamedConstant::code)->name);
        };
        const std::string name = m_writer.names.variable("sampler");
        m_out.say({"const cl::Sampler {0}(context, CL_{1}, CL_ADDRESS_{3}, CL_FILTER_{4});",
                   "{0} = cl.Sampler(context, {2}, cl.addressing_mode.{3}, cl.filter_mode.{4})"},
                  name, settings.normalized ? "TRUE" : "FALSE", settings.normalized ? "True" : "False",
                  nameIn(addressingModes(), settings.addressing), nameIn(filterModes(), settings.filter));
        return name;
    }

    std::optional<ElementType> findType(const std::string& name) const
    {
        const auto own = m_writer.program.types.find(name);
        return own != m_writer.program.types.end() ? own->second : builtinType(name);
    }

    std::string byValue(const ParameterInfo& parameter, const Value& given)
    {
        const std::optional<ElementType> declared = findType(parameter.type);
        const Value* inner = declared && declared->isStruct() ? nullptr : given.find("value");
        const ElementType type = declared ? *declared : *findType(given.find("type")->text);
        ElementValues values(type, m_writer.plan.scope);
        const std::vector<ColumnValue> matches = *values.match(inner ? *inner : given);
        if (!type.isStruct() && type.width == 1)
            return m_writer.number(type.scalar, expressionOf(*matches[0].value), true);

        const std::string name = m_writer.names.variable(parameter.name.empty() ? "value" : parameter.name + "_value");
        m_out.say({"{0} {1}{{}};", "{1} = np.zeros(1, {0})"}, m_writer.types.nameOf(type), name);
        const std::vector<std::string> paths = m_writer.types.pathsOf(type);
        for (const ColumnValue& match : matches)
            m_out.say({"{}{} = {};", "{}[0]{} = {}"}, name, paths[match.column],
                      m_writer.number(values.columns()[match.column].scalar, expressionOf(*match.value)));
        return name;
    }

    Writer& m_writer;
    Text& m_out;
    std::map<std::string, std::string> m_kernels; ///< their variables
};

} // namespace

void writeSteps(Writer& writer)
{
    if (writer.plan.steps.empty())
        return;
    writer.body.heading("For each launch: set the arguments, then enqueue it with its global and local sizes.");
    StepWriter steps(writer);
    steps.writeKernels();
    steps.writeGroup(writer.experiment.steps, writer.plan.sequence.group);
}

} // namespace clyde::host
