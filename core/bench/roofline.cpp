#include "bench/roofline.h"

#include "plan/launches.h"

#include <bit>

namespace clyde {
namespace {

constexpr std::uint64_t multiplyAddsPerItem = 4096;
constexpr std::uint64_t readsPerItem = 16;

constexpr auto ceilingKernels = R"(
#define TIMES_4(work) work work work work

float total(VECTOR value)
{
    float sum = 0;
    for (int lane = 0; lane < vec_step(VECTOR); ++lane)
        sum += ((float*)&value)[lane];
    return sum;
}

kernel void read_memory(global const VECTOR* in, global float* out)
{
    in += get_group_id(0) * get_local_size(0) * READS + get_local_id(0);
    VECTOR sum = 0;
    #pragma unroll
    for (int i = 0; i < READS; ++i)
        sum += in[i * get_local_size(0)];
    out[get_global_id(0) % OUTPUTS] = total(sum);
}

kernel void one_chain(global const VECTOR* in, global float* out, float gain)
{
    VECTOR x = in[get_local_id(0)];
    for (int i = 0; i < CHAIN / 64; ++i) {
        TIMES_4(TIMES_4(TIMES_4(x = mad(x, gain, gain);)))
    }
    out[get_global_id(0) % OUTPUTS] = total(x);
}

kernel void eight_chains(global const VECTOR* in, global float* out, float gain)
{
    VECTOR a = in[get_local_id(0)], b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7;
    for (int i = 0; i < MULTIPLY_ADDS / 32; ++i) {
        TIMES_4(a = mad(a, gain, gain); b = mad(b, gain, gain); c = mad(c, gain, gain); d = mad(d, gain, gain);
                e = mad(e, gain, gain); f = mad(f, gain, gain); g = mad(g, gain, gain); h = mad(h, gain, gain);)
    }
    out[get_global_id(0) % OUTPUTS] = total(a + b + c + d + e + f + g + h);
}
)";

constexpr auto ceilingExperiment = R"(format = 1
sources = ["ceilings.cl"]
params = {{ gain = 0.5 }}
defines = {{ VECTOR = "float{width}", READS = {reads}, MULTIPLY_ADDS = {multiplyAdds}, CHAIN = {chain}, OUTPUTS = 65536 }}
buffers.in = {{ type = "float{width}", shape = [{vectors}], fill = 1 }}
buffers.out = {{ type = "float", shape = ["OUTPUTS"] }}
steps = [
    {{ kernel = "read_memory", global = ["{vectors} / READS"], local = [{local}] }},
    {{ kernel = "one_chain", global = ["{items} * MULTIPLY_ADDS / CHAIN"], local = [{local}] }},
    {{ kernel = "eight_chains", global = [{items}], local = [{local}] }},
]
)";

} // namespace

Outcome<Ceilings> measureCeilings(Session& session, const DeviceInfo& device, Timeout timeout)
{
    if (device.type == DeviceType::Other)
        return tl::unexpected(Refusal{Status::Invalid, {"it is a simulator, or no kind of processor that has any"}});

    // Far more bytes than any cache holds, and enough work-items that a launch takes milliseconds.
    const bool isCpu = device.type == DeviceType::Cpu;
    const std::uint64_t width = isCpu ? 16 : 4;
    const std::uint64_t local = std::bit_floor(std::min<std::uint64_t>(256, device.maxWorkGroupSize));
    const std::uint64_t items = device.computeUnits * local * (isCpu ? 4 : 64);
    // A CPU overlaps the chains of neighbouring work-items, so their length matters. This is clpeak's.
    const std::uint64_t chain = isCpu ? 2048 / width : multiplyAddsPerItem;
    const std::uint64_t bytes = std::bit_floor(
        std::min({std::uint64_t(isCpu ? 512 : 1024) << 20, device.maxAllocSize / 2, device.globalMemSize / 4}));

    const std::string folder = "/clyde-ceilings/"; // these files exist only in the request
    Request request{.files = {folder + "ceilings.toml"}, .device = device.id, .timeout = timeout};
    request.wantedData.emplace();
    request.unsaved[folder + "ceilings.cl"] = ceilingKernels;
    request.unsaved[request.files.front()] =
        fmt::format(ceilingExperiment, fmt::arg("width", width), fmt::arg("reads", readsPerItem),
                    fmt::arg("multiplyAdds", multiplyAddsPerItem), fmt::arg("vectors", bytes / (width * sizeof(float))),
                    fmt::arg("chain", chain), fmt::arg("local", local), fmt::arg("items", items));
    const Report prepared = prepareExperiment(session, request);
    if (!prepared.plan)
        return tl::unexpected(Refusal{prepared.status, {prepared.diagnostics.front().message}});

    ExecuteRequest execution{.plan = *prepared.plan,
                             .wantedData = std::vector<bool>(prepared.plan->buffers.size()),
                             .endLaunch = launchCount(prepared.plan->sequence),
                             .timesOnly = true};
    execution.repeats = {.warmUpNs = 100'000'000, .leastRepeats = 5, .mostRepeats = 200, .budgetNs = 400'000'000};
    const ExecuteAnswer answer = CLYDE_TRY(session.execute(device, std::move(execution), timeout).answer);
    if (answer.samples.totalNs.empty())
        return tl::unexpected(Refusal{Status::DriverError, {"its driver wrote outside a buffer"}});

    // A ceiling is what the device can do, so the fastest repeat counts.
    const auto rate = [&answer](std::size_t step, std::uint64_t amount) {
        return double(amount) / double(std::max<std::uint64_t>(std::ranges::min(answer.samples.stepNs[step]), 1));
    };
    const std::uint64_t operations = 2 * multiplyAddsPerItem * width * items;
    return Ceilings{rate(0, bytes), rate(1, operations), rate(2, operations)};
}

} // namespace clyde
