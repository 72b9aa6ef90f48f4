#include "runtime/launcher.h"

#include "base/overloaded.h"
#include "device/quirks.h"
#include "runtime/simulation.h"

namespace clyde {
namespace {

using Clock = std::chrono::steady_clock;

/// Enough to keep a device busy, and few enough that any number of iterations takes little memory.
constexpr std::size_t mostPendingLaunches = 256;
constexpr std::chrono::milliseconds progressInterval{50};

cl::NDRange rangeOf(const Sizes& sizes)
{
    switch (sizes.size()) {
    case 1:
        return {sizes[0]};
    case 2:
        return {sizes[0], sizes[1]};
    case 3:
        return {sizes[0], sizes[1], sizes[2]};
    default:
        return cl::NullRange;
    }
}

template <typename Visit>
void forEachMemory(const Launch& launch, const std::vector<std::size_t>& names, Visit visit)
{
    for (const Argument& argument : launch.arguments)
        if (const auto* bound = std::get_if<BufferArgument>(&argument))
            visit(names[bound->buffer], bound->mayWrite);
}

} // namespace

Launcher::Launcher(const RunContext& run, BufferSet& buffers, InputWatch& inputs, Timeline& timeline, RunResult& result)
    : m_run(run), m_buffers(buffers), m_inputs(inputs), m_timeline(timeline), m_result(result),
      m_queue(run.device.queue), m_launches(run.plan.steps.size()), m_hazards(run.plan.buffers.size())
{
    if (run.plan.outOfOrder)
        m_queue = cl::CommandQueue(run.device.context, run.device.handle,
                                   CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    m_result.steps.resize(run.plan.steps.size());
    restartProgram();
}

void Launcher::restartProgram()
{
    m_program = m_run.plan.hasVariables ? m_run.programs.makeUnusedCopy(m_run.plan.program)
                                        : m_run.programs.get(m_run.plan.program, ProgramStore::Keeping::InMemory);
}

Result<> Launcher::launchAgain(std::uint64_t first, std::uint64_t end)
{
    ++m_repeatsDone;
    m_isRepeating = true;
    Result<> done = launch(first, end);
    m_isRepeating = false;
    return done;
}

Result<> Launcher::launch(std::uint64_t first, std::uint64_t end)
{
    m_result.launchesDone = first;
    const std::unique_ptr<RunObserver> observer = startObserver(m_run);
    std::uint64_t number = first;
    const LaunchVisitor visitor{
        [&](const LaunchPosition& position, const std::vector<std::size_t>& names) -> Result<bool> {
            if (number >= end || (observer && observer->isDone()))
                return false;
            return launchNext(observer.get(), number++, position, names).map([] { return true; });
        },
        [&](const Formula& until, const Counters& counters, const std::vector<std::size_t>& names) {
            if (observer)
                observer->setPaused(true);
            Result<bool> hasHeld = holds(until, counters, names);
            if (observer)
                observer->setPaused(false);
            return hasHeld;
        }};
    Result<std::optional<Sequence>> settled = visitLaunches(m_run.plan, first, visitor);
    drain();
    if (observer)
        observer->finish();
    m_result.settled = CLYDE_TRY(std::move(settled));
    return watchInputs(end);
}

Result<> Launcher::launchNext(RunObserver* observer, std::uint64_t number, const LaunchPosition& position,
                              const std::vector<std::size_t>& names)
{
    CLYDE_TRY(watchInputs(number));
    const Launch& launch = *CLYDE_TRY(launchAt(position));
    if (observer)
        launchObserved(*observer, {number, position, launch, names});
    else if (position.isFirstPass && !m_isRepeating && !m_run.plan.outOfOrder)
        launchAlone(position.step, launch, names);
    else
        enqueue(position.step, launch, names);
    if (m_pending.size() >= mostPendingLaunches)
        drain();
    return {};
}

Result<bool> Launcher::holds(const Formula& until, const Counters& counters, const std::vector<std::size_t>& names)
{
    if (m_run.plan.outOfOrder || !m_conditions.contains(&until))
        drain();
    if (!m_conditions.contains(&until)) {
        FormulaKernel kernel = generateConditionKernel(until, 1, m_run.plan, m_run.device.info, &counters);
        const Bytes answer = CLYDE_TRY(Bytes::allocate(1, Bytes::Sharing::Private));
        m_conditions.emplace(&until, CLYDE_TRY(FormulaLaunch::prepare(m_run, until, std::move(kernel), answer, 1)));
        m_announcedSteps.clear();
    }
    FormulaLaunch& condition = m_conditions.at(&until);
    std::vector<Bytes> copies;
    const auto inputOf = [&](std::size_t name) -> Result<cl::Memory> {
        const BufferPlan& buffer = m_run.plan.buffers[name];
        DeviceMemory& memory = m_buffers.memory(names[name]);
        if (!buffer.image && buffer.access != Access::WriteOnly)
            return memory.handle();
        return condition.lend(copies.emplace_back(CLYDE_TRY(memory.peek())));
    };
    CLYDE_TRY(condition.compute(inputOf, &counters));
    return *condition.output().data() != std::byte();
}

Result<> Launcher::watchInputs(std::uint64_t launchesDone)
{
    if (m_isRepeating || !m_inputs.isDue(launchesDone))
        return {};
    drain();
    return m_inputs.look(launchesDone);
}

Result<const Launch*> Launcher::launchAt(const LaunchPosition& position)
{
    std::optional<Launch>& launch = m_launches[position.step];
    if (!launch || variesWithCounters(m_run.plan.steps[position.step]))
        launch = CLYDE_TRY(evaluateLaunch(m_run.plan, position.step, position.counters));
    return &*launch;
}

/// With nothing else on the device, a crash or an overrun is this step's, and so is any cost of code generation.
void Launcher::launchAlone(std::size_t step, const Launch& launch, const std::vector<std::size_t>& names)
{
    drain();
    m_announcedSteps.clear();
    const Clock::time_point start = Clock::now();
    enqueue(step, launch, names);
    const std::uint64_t kernelTime = drain();
    const std::uint64_t wallTime = std::chrono::nanoseconds(Clock::now() - start).count();
    m_result.steps[step].firstLaunchCostNs = std::max(wallTime, kernelTime) - kernelTime;
    forEachMemory(launch, names, [this, step](std::size_t memory, bool mayWrite) {
        if (mayWrite)
            m_buffers.watchGuards(memory, step);
    });
}

void Launcher::launchObserved(RunObserver& observer, ObservedLaunch observed)
{
    if (observed.launch.local.empty())
        observed.launch.local = typicalLocalSize(observed.launch.global);
    observer.expect(observed);
    if (m_announcedSteps != std::vector{observed.position.step})
        m_announcedSteps.clear();
    enqueue(observed.position.step, observed.launch, observed.names);
    drain();
}

void Launcher::enqueue(std::size_t step, const Launch& launch, const std::vector<std::size_t>& names)
{
    if (std::ranges::find(m_announcedSteps, step) == m_announcedSteps.end()) {
        m_announcedSteps.push_back(step);
        announce();
    }
    cl::Kernel& kernel = m_program->kernels.at(m_run.plan.steps[step].kernel);
    for (cl_uint position = 0; position < launch.arguments.size(); ++position)
        setArgument(kernel, position, launch.arguments[position], names);
    const std::vector<cl::Event> dependencies = dependenciesOf(launch, names);
    const bool lacksTimer = quirks::lacksTimer(m_run.device.info);
    const auto start = [&] {
        cl::Event event;
        m_queue.enqueueNDRangeKernel(kernel, rangeOf(launch.offset), rangeOf(launch.global), rangeOf(launch.local),
                                     &dependencies, &event);
        if (lacksTimer)
            m_queue.finish();
        return event;
    };
    m_pending.emplace_back(step, lacksTimer ? timeOnHost(start) : TimedEvent{start()});
    if (m_run.plan.outOfOrder)
        noteHazards(launch, names, m_pending.back().second.event);
}

void Launcher::setArgument(cl::Kernel& kernel, cl_uint position, const Argument& argument,
                           const std::vector<std::size_t>& names)
{
    const auto set = Overloaded{
        [&](const NullArgument&) { kernel.setArg(position, cl::Buffer()); },
        [&](const BufferArgument& bound) { kernel.setArg(position, m_buffers.memory(names[bound.buffer]).handle()); },
        [&](const ValueArgument& value) { kernel.setArg(position, value.bytes.size(), value.bytes.data()); },
        [&](const LocalArgument& local) {
            const auto count = static_cast<std::size_t>(*local.count.evaluate({})->toWhole());
            kernel.setArg(position, cl::Local(count * local.elementSize));
        },
        [&](const SamplerArgument& wanted) {
            const auto sampler =
                m_samplers.try_emplace({wanted.normalized, wanted.addressing, wanted.filter}, m_run.device.context,
                                       wanted.normalized, wanted.addressing, wanted.filter);
            kernel.setArg(position, sampler.first->second);
        },
    };
    std::visit(set, argument);
}

std::vector<cl::Event> Launcher::dependenciesOf(const Launch& launch, const std::vector<std::size_t>& names) const
{
    std::vector<cl::Event> events;
    forEachMemory(launch, names, [&](std::size_t memory, bool mayWrite) {
        const Hazards& hazards = m_hazards[memory];
        events.insert(events.end(), hazards.write.begin(), hazards.write.end());
        if (mayWrite)
            events.insert(events.end(), hazards.readsSince.begin(), hazards.readsSince.end());
    });

    const auto handleOf = [](const cl::Event& event) { return event(); };
    std::ranges::sort(events, {}, handleOf);
    const auto isSame = [](const cl::Event& a, const cl::Event& b) { return a() == b(); };
    events.erase(std::unique(events.begin(), events.end(), isSame), events.end());
    return events;
}

void Launcher::noteHazards(const Launch& launch, const std::vector<std::size_t>& names, const cl::Event& event)
{
    forEachMemory(launch, names, [&](std::size_t memory, bool mayWrite) {
        if (mayWrite)
            m_hazards[memory] = {.write = {event}};
        else
            m_hazards[memory].readsSince.push_back(event);
    });
}

void Launcher::announce()
{
    m_run.notify(Progress{.phase = Progress::Phase::Launching,
                          .steps = m_announcedSteps,
                          .launchesDone = m_result.launchesDone,
                          .repeatsDone = m_repeatsDone});
    m_announcedAt = Clock::now();
}

std::uint64_t Launcher::drain()
{
    m_queue.finish();
    std::uint64_t time = 0;
    for (const auto& [step, launch] : m_pending) {
        // clFinish succeeds even where a launch has failed.
        if (const cl_int status = launch.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
            throw cl::Error(status, "clFinish");
        time = m_timeline.addLaunch(m_result.launchesDone, step, m_run.plan.steps[step].kernel, launch);
        ++m_result.launchesDone;
    }
    if (!m_pending.empty() && Clock::now() - m_announcedAt > progressInterval)
        announce();
    m_pending.clear();
    std::ranges::fill(m_hazards, Hazards{});
    return time;
}

} // namespace clyde
