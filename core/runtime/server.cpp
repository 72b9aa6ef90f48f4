#include "runtime/server.h"

#include "base/overloaded.h"
#include "diagnostics/opencl_errors.h"
#include "protocol/memory_allowance.h"
#include "runtime/code_ahead.h"
#include "runtime/execution.h"
#include "runtime/printf_capture.h"
#include "runtime/simulation.h"
#include "system/memory_limit.h"

namespace clyde {
namespace {

/// What outlasts a request on one device.
struct DeviceState {
    DeviceState(const FoundDevice& found, const std::string& cacheFolder) : device(found), programs(device, cacheFolder)
    {
    }

    OpenDevice device;
    ProgramStore programs;
    ResidentMemory resident;
};

class Server {
public:
    Server(Channel& channel, std::string cacheFolder)
        : m_channel(channel), m_cacheFolder(std::move(cacheFolder)),
          m_printf([this](const Printed& printed) { send(printed); })
    {
    }

    void serveOne()
    {
        const Result<RunnerRequest> request = decodeRunnerRequest(m_channel.receive());
        m_lastAnswer.reset();
        m_lastAnswer = request ? answerTo(*request) : Refusal{Status::Crashed, request.error()};
        m_printf.finishRequest();
        if (!request || !std::holds_alternative<WarmUp>(*request))
            send(*m_lastAnswer);
    }

private:
    void send(const RunnerMessage& message) { m_channel.send(encode(message)); }

    RunnerMessage answerTo(const RunnerRequest& request)
    {
        try {
            if (!m_found)
                m_found = findDevices();
            const Result<std::uint64_t> allowance = allowanceFor(request);
            if (!allowance)
                return Refusal{Status::Invalid, allowance.error()};
            const MemoryLimit limit(*allowance);
            return std::visit([this](const auto& held) -> RunnerMessage { return handle(held); }, request);
        } catch (const cl::Error& error) {
            return Refusal{Status::DriverError, explainOpenClError(error.what(), error.err())};
        } catch (const std::exception& error) {
            return Refusal{Status::DriverError,
                           {fmt::format("the process that hosts the driver failed: {}", error.what())}};
        }
    }

    Result<std::uint64_t> allowanceFor(const RunnerRequest& request)
    {
        const auto anything = []() -> Result<std::uint64_t> { return UINT64_MAX; };
        return std::visit(
            Overloaded{
                [&](const ListDevices&) { return anything(); }, [&](const WarmUp&) { return anything(); },
                [this](const ExecuteRequest& run) { return runAllowance(run, stateOf(run.device).device.info); },
                [this](const BodiesRequest& read) { return buildAllowance(read.program, stateOf(0).device.info); },
                [this](const auto& build) { return buildAllowance(build.program, stateOf(build.device).device.info); }},
            request);
    }

    DeviceState& stateOf(int device)
    {
        if (device >= std::ssize(m_found->devices))
            throw cl::Error(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
        return m_states.try_emplace(device, m_found->devices[device], m_cacheFolder).first->second;
    }

    DeviceAnswer handle(const ListDevices& /*request*/)
    {
        DeviceAnswer answer{m_found->platforms};
        for (const FoundDevice& device : m_found->devices)
            answer.devices.push_back(device.info);
        return answer;
    }

    /// A link error takes the compiler through its whole start-up, and leaves nothing in the driver's cache.
    BuildAnswer handle(const WarmUp& request)
    {
        const OpenDevice& device = stateOf(request.device).device;
        const SourceFile unlinkable{{}, "void absent(void); kernel void warm_up(void) { absent(); }"};
        return compileProgram(device, {.source = {.sources = {unlinkable}}}).answer;
    }

    BuildAnswer handle(const BuildRequest& request)
    {
        m_codeAhead.keepOnly(request.program);
        ProgramStore& programs = stateOf(request.device).programs;
        programs.setInteractive(request.isInteractive);
        const auto program = programs.get(request.program);
        BuildAnswer answer = program->answer;
        program->answer.cached = true;
        return answer;
    }

    BinaryAnswer handle(const BinaryRequest& request)
    {
        DeviceState& state = stateOf(request.device);
        return {binaryOf(state.programs.get(request.program)->program, state.device.info)};
    }

    BodiesAnswer handle(const BodiesRequest& request)
    {
        const auto program = stateOf(0).programs.get(request.program, ProgramStore::Keeping::InMemory);
        return {program->answer.failed() ? KernelBodies() : readBodies(program->program, request.kernels)};
    }

    RunnerMessage handle(const ExecuteRequest& request)
    {
        DeviceState& state = stateOf(request.device);
        const auto program = state.programs.get(request.plan.program, ProgramStore::Keeping::InMemory);
        if (program->answer.failed())
            return Refusal{Status::BuildFailed, {"the program does not build", {}, program->answer.logs.back().text}};
        if (request.onlyPrepares) {
            m_codeAhead.start(program, request.plan, state.device.info);
            return ExecuteAnswer{};
        }
        m_codeAhead.finish(program, request.plan, state.device.info);
        const RunContext run{state.device, state.programs, request, request.plan,
                             [this](const RunnerMessage& notice) { send(notice); }};
        Result<ExecuteAnswer> answer = execute(run, state.resident);
        if (request.observation)
            state.resident.clear();
        if (!answer)
            return Refusal{Status::Invalid, answer.error()};
        return std::move(*answer);
    }

    Channel& m_channel;
    std::string m_cacheFolder;
    PrintfCapture m_printf;
    std::optional<FoundDevices> m_found;
    std::map<int, DeviceState> m_states;
    CodeAhead m_codeAhead;
    std::optional<RunnerMessage> m_lastAnswer; ///< keeps its shared memory until the parent has mapped it
};

} // namespace

void serveRunnerRequests(Channel& channel, const std::string& cacheFolder)
{
    Server server(channel, cacheFolder);
    for (;;)
        server.serveOne();
}

} // namespace clyde
