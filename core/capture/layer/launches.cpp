#include "base/hash.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/layer/memories.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <thread>

namespace clyde::layer {
namespace {

using recording::Launch;
using namespace std::chrono_literals;

struct Recorder {
    recording::Spool spool;
    CaptureFilter filter;
    std::shared_ptr<recording::Ledger> ledger;
    std::set<std::pair<std::string, std::string>> toldObstacles; ///< under the lock of objects()
};

Recorder* recorder = nullptr;

struct Enqueueing {
    cl_command_queue queue;
    cl_kernel kernel;
    std::span<const cl_event> waits;
};

/// Adds to a count that several processes share, unless that would pass `limit`.
bool reserve(std::atomic<std::uint64_t>& count, std::uint64_t amount, std::uint64_t limit)
{
    for (std::uint64_t old = count; amount <= limit - old;)
        if (count.compare_exchange_weak(old, old + amount))
            return true;
    return false;
}

Result<std::uint64_t> makeEntry()
{
    const std::uint64_t entry = recorder->ledger->entries++;
    std::error_code error;
    if (std::filesystem::create_directory(recorder->spool.entryFolder(entry), error); error)
        return fail("cannot make a folder: {}", error.message());
    return entry;
}

/// Counts a failure to write. Of its message, it keeps the cause, since the spool's paths mean nothing to the user.
Result<> noteIfUnwritten(const Result<>& written)
{
    if (written)
        return {};
    const std::string& message = written.error().message;
    const std::string cause(trimmed(message.substr(message.rfind(':') + 1)));
    if (recording::Ledger& ledger = *recorder->ledger; ledger.launchesUnwritten++ == 0)
        cause.copy(ledger.whyUnwritten.data(), ledger.whyUnwritten.size() - 1);
    return fail("it could not be written: {}", cause);
}

/// Once for each kernel and reason, and for few enough that these notes need no share of the disk.
void tellObstacle(const std::string& kernel, std::uint64_t number, const std::string& obstacle)
{
    constexpr std::size_t mostTold = 100;
    if (const std::scoped_lock lock(objects().mutex);
        recorder->toldObstacles.size() >= mostTold || !recorder->toldObstacles.emplace(kernel, obstacle).second)
        return;
    if (const Result<std::uint64_t> entry = makeEntry())
        std::ignore = recorder->spool.writeLaunch(*entry, {kernel, number, obstacle});
}

/// The program may be about to do what its commands wait for, and cannot while it is held here. So this gives up.
Result<> awaitEarlierCommands(const Enqueueing& call)
{
    if (isInCallback())
        return fail("it was enqueued from an event's callback, which must not wait for the device");
    for (cl_event event : call.waits)
        if (auto* queue = info<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
            next.clFlush(queue);
    cl_event marker = nullptr;
    if (next.clEnqueueMarkerWithWaitList(call.queue, cl_uint(call.waits.size()),
                                         call.waits.empty() ? nullptr : call.waits.data(), &marker) != CL_SUCCESS)
        return fail("the driver refused its queue or its wait list");
    next.clFlush(call.queue);

    const auto hasOpenUserEvents = [] {
        const std::scoped_lock lock(objects().mutex);
        return !objects().openUserEvents.empty();
    };
    const auto status = [marker] {
        return info<cl_int>(next.clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS);
    };
    // A program that holds up all its launches with user events must not lose a second on each.
    static std::atomic<bool> hasWaitedInVain;
    const std::chrono::milliseconds patience = hasWaitedInVain ? 20ms : 1s;
    const auto start = std::chrono::steady_clock::now();
    while (status() > CL_COMPLETE && std::chrono::steady_clock::now() - start < (hasOpenUserEvents() ? patience : 600s))
        std::this_thread::sleep_for(200us);
    const cl_int reached = status();
    next.clReleaseEvent(marker);
    if (reached < CL_COMPLETE)
        return fail("a command before it failed");
    if (reached == CL_COMPLETE)
        return {};
    hasWaitedInVain = true;
    return fail("{}", hasOpenUserEvents() ? "it may wait for a user event that the program has not set yet"
                                          : "the commands before it took more than ten minutes");
}

Result<> checkArguments(const KernelState& kernel)
{
    using Kind = recording::Argument::Kind;
    if (kernel.usesSharedMemory ||
        std::ranges::count(kernel.arguments, Kind::SharedPointer, &recording::Argument::kind) > 0)
        return fail("it uses shared virtual memory, which an experiment cannot hold");
    if (const auto unset = std::ranges::find(kernel.arguments, Kind::Unset, &recording::Argument::kind);
        unset != kernel.arguments.end())
        return fail("argument {} was not set with clSetKernelArg", unset - kernel.arguments.begin() + 1);
    return {};
}

std::uint64_t sizeOnDisk(const recording::Program& program)
{
    constexpr std::uint64_t block = 4096;
    std::uint64_t size = program.module.size() + 4 * block;
    for (const auto* files : {&program.source.sources, &program.source.headers})
        for (const SourceFile& file : *files)
            size += file.text.size() + block;
    return size;
}

/// One launch on its way into the spool. Unless it gets there, it gives back what it reserved.
class Snapshot {
public:
    Snapshot(const Enqueueing& call, Launch launch) : m_call(call), m_launch(std::move(launch)) {}
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    ~Snapshot()
    {
        if (m_queue != nullptr)
            next.clReleaseCommandQueue(m_queue);
        recorder->ledger->bytesKept -= m_reserved - (m_isKept ? m_used : 0);
        if (m_isKept)
            return;
        --recorder->ledger->launchesKept;
        if (std::error_code ignored; m_entry)
            std::filesystem::remove_all(recorder->spool.entryFolder(*m_entry), ignored);
    }

    /// It is on disk after this, so a launch that crashes the program is captured too.
    Result<> takeInputs()
    {
        auto* device = info<cl_device_id>(next.clGetCommandQueueInfo, m_call.queue, CL_QUEUE_DEVICE);
        m_launch.device = infoText(next.clGetDeviceInfo, device, CL_DEVICE_NAME);
        m_launch.program = CLYDE_TRY(
            describeProgram(info<cl_program>(next.clGetKernelInfo, m_call.kernel, CL_KERNEL_PROGRAM), device));
        m_sources = CLYDE_TRY(findMemories(m_launch));
        CLYDE_TRY(reserveDisk());
        CLYDE_TRY(awaitEarlierCommands(m_call));

        // On a queue of its own, reads wait for nothing else that the program has enqueued.
        m_queue = next.clCreateCommandQueue(
            info<cl_context>(next.clGetCommandQueueInfo, m_call.queue, CL_QUEUE_CONTEXT), device, 0, nullptr);
        CLYDE_TRY(noteIfUnwritten(makeEntry().map([this](std::uint64_t entry) { m_entry = entry; })));
        for (std::size_t i = 0; i < m_sources.size(); ++i) {
            const Bytes bytes = CLYDE_TRY(readMemory(m_queue, m_sources[i], m_launch.memories[i]));
            m_hashes.push_back(hashHex(bytes.text()));
            CLYDE_TRY(store(recorder->spool.dataPath(*m_entry, i, false), bytes));
        }
        return noteIfUnwritten(recorder->spool.writeLaunch(*m_entry, m_launch));
    }

    Result<> takeOutputs(cl_event launched)
    {
        m_launch.finished = next.clWaitForEvents(1, &launched) == CL_SUCCESS;
        for (std::size_t i = 0; m_launch.finished && i < m_sources.size(); ++i) {
            if (!m_sources[i].mayChange)
                continue;
            const Bytes bytes = CLYDE_TRY(readMemory(m_queue, m_sources[i], m_launch.memories[i]));
            m_launch.memories[i].changed = hashHex(bytes.text()) != m_hashes[i];
            if (m_launch.memories[i].changed)
                CLYDE_TRY(store(recorder->spool.dataPath(*m_entry, i, true), bytes));
        }
        CLYDE_TRY(noteIfUnwritten(recorder->spool.writeLaunch(*m_entry, m_launch)));
        m_isKept = true;
        return {};
    }

private:
    Result<> reserveDisk()
    {
        std::uint64_t most = m_used = sizeOnDisk(m_launch.program);
        for (std::size_t i = 0; i < m_sources.size(); ++i)
            most += m_launch.memories[i].size * (m_sources[i].mayChange ? 2 : 1);
        if (!reserve(recorder->ledger->bytesKept, most, recorder->filter.mostBytes))
            return fail("it may take {}, more than is left of the limit of {} on disk use", formatBytes(most),
                        formatBytes(recorder->filter.mostBytes));
        m_reserved = most;
        return {};
    }

    Result<> store(const std::string& path, const Bytes& bytes)
    {
        m_used += bytes.size();
        return noteIfUnwritten(writeFile(path, bytes.text()));
    }

    const Enqueueing& m_call;
    Launch m_launch;
    std::vector<MemorySource> m_sources;
    std::vector<std::string> m_hashes;
    cl_command_queue m_queue = nullptr;
    std::optional<std::uint64_t> m_entry;
    std::uint64_t m_reserved = 0;
    std::uint64_t m_used = 0;
    bool m_isKept = false;
};

/// Counts a launch, and gives its number if the filter takes it.
std::optional<std::uint64_t> countLaunch(const std::string& kernel)
{
    const std::scoped_lock lock(objects().mutex);
    const std::uint64_t number = ++objects().launchCounts[kernel];
    ++recorder->ledger->launchesSeen;
    if (!recorder->filter.takes(kernel, number))
        return std::nullopt;
    ++recorder->ledger->launchesChosen;
    return number;
}

/// Calls `enqueue` exactly once, and returns what it does.
template <typename Enqueue>
cl_int captureAround(const Enqueueing& call, Launch launch, cl_event* event, Enqueue enqueue)
{
    std::unique_lock lock(objects().mutex);
    const KernelState& kernel = objects().kernels[call.kernel];
    lock.unlock(); // OpenCL forbids other threads to change a kernel meanwhile
    const std::optional<std::uint64_t> number = countLaunch(kernel.name);
    if (!number || !reserve(recorder->ledger->launchesKept, 1, recorder->filter.mostLaunches))
        return enqueue(event);

    launch.kernel = kernel.name;
    launch.number = *number;
    launch.arguments = kernel.arguments;
    Snapshot snapshot(call, std::move(launch));
    Result<> taken = checkArguments(kernel).and_then([&] { return snapshot.takeInputs(); });
    cl_event own = nullptr;
    cl_event* launched = event != nullptr || !taken ? event : &own;
    const cl_int code = enqueue(launched);
    if (taken && code != CL_SUCCESS)
        taken = fail("the driver refused it with OpenCL error {}", code);
    if (taken)
        taken = snapshot.takeOutputs(*launched);
    if (!taken)
        tellObstacle(kernel.name, *number, taken.error().message);
    if (own != nullptr)
        next.clReleaseEvent(own);
    return code;
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint waitCount, const cl_event* waits,
                    cl_event* event)
{
    const auto enqueue = [&](cl_event* launched) {
        return next.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, waitCount, waits, launched);
    };
    if (kernel == nullptr || axes < 1 || axes > 3 || global == nullptr || (waitCount > 0 && waits == nullptr))
        return enqueue(event);
    const auto sizes = [axes](const std::size_t* given) {
        return given != nullptr ? std::vector<std::uint64_t>(given, given + axes) : std::vector<std::uint64_t>();
    };
    return captureAround({queue, kernel, {waits, waitCount}},
                         {.global = sizes(global), .local = sizes(local), .offset = sizes(offset)}, event, enqueue);
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waits, cl_event* event)
{
    const auto enqueue = [&](cl_event* launched) {
        return next.clEnqueueTask(queue, kernel, waitCount, waits, launched);
    };
    if (kernel == nullptr || (waitCount > 0 && waits == nullptr))
        return enqueue(event);
    return captureAround({queue, kernel, {waits, waitCount}}, {.global = {1}, .local = {1}}, event, enqueue);
}

template <typename... Args>
cl_int enqueueNative(Args... args)
{
    if (const auto number = countLaunch("native_kernel"))
        tellObstacle("native_kernel", *number, "it is a function of the host program, not OpenCL C");
    return next.clEnqueueNativeKernel(args...);
}

} // namespace

void watchLaunches(cl_icd_dispatch& table, const recording::Spool& spool, const CaptureFilter& filter,
                   const std::shared_ptr<recording::Ledger>& ledger)
{
    recorder = new Recorder{spool, filter, ledger};
    table.clEnqueueNDRangeKernel = enqueueRange;
    table.clEnqueueTask = enqueueTask;
    table.clEnqueueNativeKernel = enqueueNative;
}

} // namespace clyde::layer
