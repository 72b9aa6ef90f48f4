#include "script/python_script.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/units.h"
#include "data/formats/data_file.h"
#include "experiment/suggestion.h"
#include "script/script_inputs.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

constexpr std::array<std::string_view, 1> hostCode{
#include "script_host.inc"
};

constexpr std::size_t mostPrinted = 1 << 20;

template <typename T>
Outcome<T> orInvalidScript(Result<T> result)
{
    return std::move(result).map_error([](Error error) { return Refusal{Status::Invalid, std::move(error)}; });
}

ScriptCall::Facts paramsOf(const Experiment& experiment, const Scope& scope)
{
    ScriptCall::Facts params;
    const auto add = [&](const Word& name) {
        if (const auto value = scope.find(name.text); value != scope.end())
            params[name.text] =
                value->second.isInteger() ? value->second.toString() : fmt::format("{:#}", value->second.toDouble());
    };
    std::ranges::for_each(experiment.params, add, &ParamSpec::name);
    std::ranges::for_each(experiment.defines, add, &DefineSpec::name);
    return params;
}

/// A small array is copied, which spares a file descriptor.
Result<Bytes> takeArray(const nlohmann::json& shared, int process)
{
    constexpr std::uint64_t leastShared = 64 << 10;
    if (shared.is_string())
        return fail("{}", shared.get<std::string>());
    const Bytes npy = CLYDE_TRY(Bytes::attach({process, shared.at(0), 0, shared.at(1)}));
    return npy.size() < leastShared ? Bytes::copyOf(npy.span()) : npy;
}

} // namespace

/// One call of a function.
class PythonScript::Caller {
public:
    Caller(PythonScript& script, const Scope& scope, const Plan* plan)
        : m_script(script), m_setting(script.m_setting), m_plan(plan), m_params(paramsOf(m_setting.experiment, scope)),
          m_function(plan ? "expected" : "inputs"),
          m_key(fmt::format("{} {} {} {} {}", m_function, script.m_inputs != nullptr, m_setting.experiment.seed,
                            hashHex(m_setting.file.text), m_setting.file.path))
    {
        if (plan != nullptr)
            m_buffers = namesOf(plan->buffers, &BufferPlan::name);
    }

    ScriptCallPointer findEarlier()
    {
        const auto isSameParam = [this](const auto& fact) { return param(fact.first) == fact.second; };
        const auto isSameInput = [this](const auto& fact) { return versionOfInput(fact.first) == fact.second; };
        return findScriptCall(m_key, [&](const ScriptCall& call) {
            return call.allNames.value_or(allNames()) == allNames() && std::ranges::all_of(call.params, isSameParam) &&
                   std::ranges::all_of(call.inputs, isSameInput);
        });
    }

    Outcome<ScriptCallPointer> call()
    {
        m_script.m_session.control().progressed(fmt::format("Running {}", fileNameOf(m_setting.file.path)), -1);
        HelperProcess& python = m_script.m_session.python(hostCode[0]);
        const nlohmann::json request{{"function", m_function},
                                     {"path", m_setting.file.path},
                                     {"text", m_setting.file.text},
                                     {"seed", m_setting.experiment.seed},
                                     {"params", m_params},
                                     {"buffers", m_buffers},
                                     {"follows_inputs", m_script.m_inputs != nullptr}};
        python.send(request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        Outcome<ScriptCallPointer> answer = await(python);
        if (!answer && python.isAlive() && m_isMidCall)
            python.kill();
        return answer;
    }

    const std::string& printed() const { return m_printed; }

private:
    std::string param(const std::string& name) const { return m_params.contains(name) ? m_params.at(name) : ""; }

    std::size_t indexOf(const std::string& buffer) const
    {
        return std::ranges::find(m_buffers, buffer) - m_buffers.begin();
    }

    const std::string& versionOfInput(const std::string& name)
    {
        const auto [known, isNew] = m_versions.try_emplace(name);
        if (isNew && indexOf(name) < m_buffers.size())
            known->second = versionOfContents(*m_plan, indexOf(name), m_setting.device);
        return known->second;
    }

    std::string allNames() const
    {
        return fmt::format("{} {}", namesOf(m_params, &ScriptCall::Facts::value_type::first), m_buffers);
    }

    Outcome<ScriptCallPointer> await(HelperProcess& python)
    {
        const QDeadlineTimer deadline =
            m_setting.timeout ? QDeadlineTimer(*m_setting.timeout) : QDeadlineTimer(QDeadlineTimer::Forever);
        for (Bytes lent;;) {
            const auto payload = python.receive(deadline);
            if (!payload)
                return tl::unexpected(explain(payload.error()));
            const nlohmann::json message = nlohmann::json::parse(*payload, nullptr, false);
            if (message.contains("printed")) {
                addPrinted(message["printed"]);
            } else if (message.contains("need")) {
                lent = CLYDE_TRY(orInvalidScript(sharedNpyOf(CLYDE_TRY(startingContents(
                    m_script.m_session, m_setting.device, *m_plan, indexOf(message["need"]), m_setting.timeout)))));
                python.send(
                    fmt::format(R"("/proc/{}/fd/{}")", lent.sharedHandle()->process, lent.sharedHandle()->descriptor));
            } else if (message.is_object()) {
                m_isMidCall = false;
                if (const std::string unframed = python.errorOutput(); !unframed.empty())
                    addPrinted(unframed + '\n');
                if (!message.contains("error"))
                    return recordOf(message, python.id());
                return tl::unexpected(Refusal{
                    Status::Invalid, {message["error"], {m_setting.file.path, message["line"]}, message["advice"]}});
            }
        }
    }

    void addPrinted(const std::string& text)
    {
        if (m_printed.size() >= mostPrinted)
            return;
        m_printed += text.substr(0, mostPrinted);
        if (m_printed.size() >= mostPrinted)
            m_printed += "\n[the script's output is cut here]\n";
    }

    ScriptCallPointer recordOf(const nlohmann::json& message, int process)
    {
        static std::atomic<std::uint64_t> calls = 0;
        ScriptCall call{.key = m_key, .returned = {fmt::format("script {}", ++calls)}, .printed = m_printed};
        for (const std::string name : message["params"])
            call.params[name] = param(name);
        for (const std::string name : message["inputs"])
            call.inputs[name] = versionOfInput(name);
        if (message["lists_names"])
            call.allNames = allNames();
        for (const std::string path : message["files"])
            call.files[path] = stampOf(path);
        for (const auto& [name, shared] : message["arrays"].items())
            call.returned.arrays.emplace(name, takeArray(shared, process));
        return std::make_shared<const ScriptCall>(std::move(call));
    }

    Refusal explain(const HelperEnd& end) const
    {
        using Cause = HelperEnd::Cause;
        const SourceLocation& place = m_setting.experiment.script->location;
        if (end.cause == Cause::NotStarted)
            return {Status::Invalid,
                    {fmt::format("the script needs Python, which could not be started ({})", end.lastWords), place,
                     "Install python3-numpy, or set CLYDE_PYTHON to a Python that has NumPy."}};
        const std::string subject = fmt::format("the script's {}()", m_function);
        if (end.cause == Cause::TimedOut)
            return {Status::TimedOut,
                    {fmt::format("{} did not end within {}", subject,
                                 formatDuration(1e6 * double(m_setting.timeout->count()))),
                     place, "Look for an endless loop, or allow more time with --timeout."}};
        return {end.cause == Cause::Stopped ? Status::Stopped : Status::Invalid,
                {fmt::format("{} {}", subject, end.description()), place, end.lastWords}};
    }

    PythonScript& m_script;
    const Setting& m_setting;
    const Plan* m_plan;
    const ScriptCall::Facts m_params;
    const std::string m_function;
    const std::string m_key;
    std::vector<std::string> m_buffers;
    ScriptCall::Facts m_versions;
    std::string m_printed;
    bool m_isMidCall = true;
};

Result<ScriptArrays> PythonScript::inputs(const Scope& scope)
{
    return resultOf(m_inputs, scope, nullptr);
}

Result<ScriptArrays> PythonScript::expected(const Plan& plan)
{
    return resultOf(m_expected, plan.scope, &plan);
}

Result<ScriptArrays> PythonScript::resultOf(ScriptCallPointer& known, const Scope& scope, const Plan* plan)
{
    if (known)
        return known->returned;
    if (m_failure)
        return tl::unexpected(m_failure->error);
    Caller caller(*this, scope, plan);
    Outcome<ScriptCallPointer> call = caller.findEarlier();
    m_wasHeldBack = !*call && !m_setting.mayRun;
    if (m_wasHeldBack)
        call = tl::unexpected(Refusal{Status::Invalid,
                                      {fmt::format("{} makes data for this experiment, and runs only when you say so",
                                                   fileNameOf(m_setting.file.path)),
                                       m_setting.experiment.script->location, "Press Run if you trust it."}});
    else if (!*call)
        call = caller.call();
    m_printed += call ? (*call)->printed : caller.printed();
    if (!call) {
        m_failure = call.error();
        return tl::unexpected(m_failure->error);
    }
    keepScriptCall(known = *call);
    for (const auto& [path, stamp] : known->files)
        m_filesRead.push_back(path);
    return known->returned;
}

} // namespace clyde
