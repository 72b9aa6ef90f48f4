#include "runtime/program_store.h"

#include "base/frames.h"
#include "base/hash.h"
#include "device/quirks.h"

#include <chrono>

namespace clyde {
namespace {

constexpr std::uint64_t diskCapacity = 256 << 20;
constexpr std::size_t programsInMemory = 16;

} // namespace

ProgramStore::ProgramStore(const OpenDevice& device, const std::string& cacheFolder)
    : m_device(device), m_disk(quirks::lacksBinaries(device.info) ? "" : cacheFolder, diskCapacity)
{
}

std::shared_ptr<CompiledProgram> ProgramStore::get(const ProgramPlan& plan, Keeping keeping)
{
    const auto start = std::chrono::steady_clock::now();
    const std::string key = keyOf(plan);
    const auto found = std::ranges::find(m_recent, key, [](const auto& entry) { return entry.first; });
    if (found != m_recent.end()) {
        m_recent.splice(m_recent.begin(), m_recent, found);
        return found->second;
    }
    auto program = std::make_shared<CompiledProgram>(loadOrCompile(plan, key, keeping));
    program->answer.timeNs = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    m_recent.emplace_front(key, program);
    if (m_recent.size() > programsInMemory)
        m_recent.pop_back();
    return program;
}

std::shared_ptr<CompiledProgram> ProgramStore::makeUnusedCopy(ProgramPlan plan)
{
    if (quirks::keepsVariablesInKernelCode(m_device.info))
        plan.source.defines.push_back({"CLYDE_COPY", std::to_string(++m_copiesMade)});
    auto copy = std::make_shared<CompiledProgram>(loadOrCompile(plan, keyOf(plan), Keeping::InMemory));
    if (copy->answer.failed())
        throw cl::Error(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram");
    return copy;
}

std::string ProgramStore::keyOf(const ProgramPlan& plan) const
{
    const DeviceInfo& device = m_device.info;
    return hashHex(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", CLYDE_VERSION, device.platform, device.name,
                               m_device.handle.getInfo<CL_DEVICE_VERSION>(), device.driverVersion, fingerprint(plan)));
}

/// An entry is three frames: the answer, whose log and signatures a binary may not hold; the binary; and its options,
/// since what a binary does when it is built with others is up to the driver.
std::optional<CompiledProgram> ProgramStore::restore(const std::string& entry) const
{
    FrameReader frames;
    frames.append(entry);
    const Result<RunnerMessage> answer = decodeRunnerMessage(frames.next().value_or(""));
    const std::optional<std::string> binary = frames.next();
    const std::optional<std::string> options = frames.next();
    if (!answer || !binary || !options || !std::holds_alternative<BuildAnswer>(*answer))
        return std::nullopt;
    if (const auto& stored = std::get<BuildAnswer>(*answer); stored.failed())
        return CompiledProgram{.answer = stored};
    CompiledProgram program = compileProgram(
        m_device, {.kind = ProgramPlan::Kind::Binary, .source = {.options = {*options}}, .module = {{}, *binary}});
    if (program.answer.failed())
        return std::nullopt;
    program.answer = std::get<BuildAnswer>(*answer);
    program.answer.cached = true;
    return program;
}

CompiledProgram ProgramStore::loadOrCompile(const ProgramPlan& plan, const std::string& key, Keeping keeping) const
{
    if (plan.source.sources.empty())
        return compileProgram(m_device, plan);
    const std::optional<std::string> entry = m_disk.load(key);
    if (auto restored = entry && !entry->empty() ? restore(*entry) : std::nullopt)
        return std::move(*restored);

    CompiledProgram program = compileProgram(m_device, plan);
    if (plan.isMeantToFail && program.answer.failed())
        m_disk.store(key, toFrame(encode(program.answer)) + toFrame("") + toFrame(""));
    if (program.answer.failed() || program.kernels.empty() || keeping == Keeping::InMemory)
        return program;
    // Most texts are built once and then edited. Where a binary is costly, an empty entry notes the first build,
    // and only a text that comes back pays for one, and only if it has few kernels.
    if (quirks::binaryIsCostly(m_device.info) && (!entry || m_isInteractive || program.kernels.size() > 2))
        m_disk.store(key, "");
    else
        m_disk.store(key, toFrame(encode(program.answer)) + toFrame(binaryOf(program.program, m_device.info)) +
                              toFrame(program.options));
    return program;
}

} // namespace clyde
