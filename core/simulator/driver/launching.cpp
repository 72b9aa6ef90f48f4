#include "simulator/driver/launching.h"

#include "base/units.h"
#include "simulator/machine/group_pool.h"
#include "simulator/machine/launch_observer.h"

namespace clyde::sim {
namespace {

constexpr std::uint64_t mostPrivateMemoryOfGroup = 256 << 20;

/// A buffer that is passed twice is one memory, with the allocation that can do most.
std::uint32_t allocationForBuffer(const Kernel& kernel, const std::vector<GivenArgument>& arguments, std::uint32_t own)
{
    const _cl_mem* memory = arguments[*kernel.allocations[own].parameter].memory;
    for (const AddressSpace space : {AddressSpace::Global, AddressSpace::Constant})
        for (std::uint32_t index = 1; index < kernel.allocations.size(); ++index)
            if (const Allocation& other = kernel.allocations[index];
                other.parameter && other.space == space && arguments[*other.parameter].memory == memory)
                return index;
    return own;
}

/// Returns the allocation that the parameter points to.
std::uint32_t bindParameter(KernelLaunch& launch, std::vector<GivenArgument>& arguments, std::uint32_t index)
{
    const Allocation& allocation = launch.kernel.allocations[index];
    GivenArgument& given = arguments[*allocation.parameter];
    Memory& memory = launch.memories[index];
    if (given.memory == nullptr) {
        memory.data = given.value.data();
        memory.size = std::max<std::uint64_t>(given.value.size(), given.localSize);
        return memory.size > 0 ? index : 0;
    }
    const std::uint32_t shared = allocationForBuffer(launch.kernel, arguments, index);
    launch.uses[shared].add(allocation.use);
    if (shared != index) {
        launch.uses[index] = {};
        return shared;
    }
    memory.data = given.memory->contents.data();
    memory.size = given.memory->contents.size();
    if (given.memory->image) {
        memory.image = &*given.memory->image;
        launch.uses[index].add({.grain = 1U << std::countr_zero(memory.image->pixelSize | 4)});
    }
    return index;
}

KernelLaunch prepareLaunch(Kernel& kernel, std::vector<GivenArgument>& arguments, TracedLaunch range)
{
    KernelLaunch launch{kernel, std::move(range), std::vector<ArgumentSlot>(arguments.size())};
    for (std::size_t position = 0; position < arguments.size(); ++position)
        std::copy_n(arguments[position].value.begin(), std::min(arguments[position].value.size(), largestValue),
                    launch.arguments[position].begin());
    for (const Allocation& allocation : kernel.allocations) {
        const bool isPrivate = allocation.space == AddressSpace::Private && !launch.memories.empty();
        launch.memories.push_back({.data = allocation.data,
                                   .size = allocation.isUsed ? allocation.size : 0,
                                   .frameMask = isPrivate ? ~std::uint64_t() : 0,
                                   .isWritable = allocation.space != AddressSpace::Constant});
        launch.uses.push_back(allocation.use);
    }
    for (std::uint32_t index = 1; index < kernel.allocations.size(); ++index) {
        if (const std::optional<std::size_t> position = kernel.allocations[index].parameter) {
            const Address address = addressOf(bindParameter(launch, arguments, index));
            std::memcpy(launch.arguments[*position].data(), &address, sizeof address);
        }
    }
    return launch;
}

std::optional<CodeError> findObstacle(const KernelOrError& kernel, const TracedLaunch& range)
{
    if (!kernel)
        return kernel.error();
    if ((*kernel)->waits && (*kernel)->frameSize * volumeOf(range.local) > mostPrivateMemoryOfGroup)
        return CodeError{
            fmt::format("the private variables of one work-group take over {}", formatBytes(mostPrivateMemoryOfGroup))};
    return std::nullopt;
}

} // namespace

std::optional<cl_ulong> launchKernel(Program& program, const llvm::Function& source,
                                     std::vector<GivenArgument>& arguments, TracedLaunch range)
{
    LaunchObserver* observer = LaunchObserver::current();
    KernelVariant variant;
    if (observer != nullptr) {
        const ObservedLaunch& expected = observer->expected();
        std::tie(range.number, range.step, range.iteration) =
            std::tie(expected.number, expected.position.step, expected.position.counters.iteration);
        variant.instrumentation = observer->instrumentation();
        variant.watchesNumbers = observer->watchesNumbers();
        variant.mayReadUnwrittenBuffers = variant.instrumentation == Instrumentation::Values &&
                                          std::ranges::any_of(observer->plan().buffers, &BufferPlan::uninitialized);
    }
    const KernelOrError& kernel = program.kernel(source, variant);
    if (const std::optional<CodeError> obstacle = findObstacle(kernel, range)) {
        if (observer != nullptr)
            observer->refuse(Status::DriverError,
                             {fmt::format("the simulator cannot run kernel '{}': {}", range.kernel, obstacle->message),
                              observer->locate(obstacle->place)});
        return std::nullopt;
    }
    KernelLaunch launch = prepareLaunch(**kernel, arguments, std::move(range));
    const cl_ulong start = deviceTime();
    if (observer != nullptr)
        observer->carryOut(launch);
    else
        runGroups(launch, {.isInOrder = !gainsFromThreads(launch)});
    return start;
}

} // namespace clyde::sim
