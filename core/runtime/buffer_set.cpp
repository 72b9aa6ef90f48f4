#include "runtime/buffer_set.h"

#include "base/hash.h"
#include "device/simulator_device.h"
#include "plan/launches.h"
#include "runtime/formulas.h"
#include "system/parallel.h"

#include <cstring>

namespace clyde {
namespace {

/// Small results travel inside the answer. That costs no file descriptor, and leaves their memory for the next run.
Bytes::Sharing sharingFor(bool isWanted, std::uint64_t size)
{
    constexpr std::uint64_t leastShared = 32 << 10;
    return isWanted && size >= leastShared ? Bytes::Sharing::BetweenProcesses : Bytes::Sharing::Private;
}

Result<Bytes> copyToSend(const Bytes& bytes)
{
    Bytes copy = CLYDE_TRY(Bytes::allocate(bytes.size(), sharingFor(true, bytes.size())));
    copy.populate();
    copyOnAllCores(copy.span(), bytes.span());
    return copy;
}

void clearBytes(const Bytes& bytes)
{
    forEachChunk(bytes.size(), 8 << 20,
                 [&](std::uint64_t first, std::uint64_t count) { std::memset(bytes.data() + first, 0, count); });
}

Result<> applyEdits(const Array& array, const Bytes& memory)
{
    const std::vector<Column> columns = columnsOf(array.type);
    for (const CellEdit& edit : array.edits) {
        const Column& column = columns[edit.column];
        CLYDE_TRY(storeScalar(column.scalar, edit.value, memory.data() + edit.index * array.type.size + column.offset));
    }
    return {};
}

} // namespace

BufferSet::BufferSet(const RunContext& run, ResidentMemory& resident, Timeline& timeline)
    : m_run(run), m_resident(resident), m_timeline(timeline), m_uses(findBufferUses(run.plan)),
      m_recipes(m_uses.size()), m_buffers(m_uses.size()), m_overrunBy(m_uses.size())
{
}

Result<> BufferSet::fill()
{
    std::vector<std::size_t> path;
    for (std::size_t index = 0; index < m_buffers.size(); ++index)
        CLYDE_TRY(planRecipe(index, path));
    for (std::size_t index = 0; index < m_buffers.size() && !m_run.request.isSampled(); ++index)
        if (const auto kept = m_resident.find(m_recipes[index].key); kept != m_resident.end())
            m_buffers[index] = std::move(kept->second);
    m_resident.clear();
    for (FilledMemory& filled : m_buffers)
        if (filled.hasDeclaredSaved)
            reuseSaved(filled);
    for (const std::size_t index : m_fillOrder)
        if (!m_buffers[index].memory || m_buffers[index].isSpoilt)
            CLYDE_TRY(fillOne(index));
    return {};
}

void BufferSet::reuseSaved(FilledMemory& filled) const
{
    if (std::exchange(filled.isSpoilt, false)) {
        filled.memory->restore();
        filled.memory->download(); // formulas read the host copy
    }
    if (!m_run.request.repeats) {
        filled.memory->forgetSaved();
        filled.hasDeclaredSaved = false;
    }
}

Result<> BufferSet::planRecipe(std::size_t index, std::vector<std::size_t>& path)
{
    const BufferPlan& buffer = m_run.plan.buffers[index];
    Recipe& recipe = m_recipes[index];
    if (!recipe.key.empty())
        return {};
    if (std::ranges::find(path, index) != path.end())
        return failAt(buffer.formulas.front().location, "the formula of '{}' needs the contents of '{}' itself{}",
                      buffer.name, buffer.name,
                      path.back() == index ? "" : ", by way of '" + m_run.plan.buffers[path.back()].name + "'");

    const BufferUse& use = m_uses[index];
    const bool wanted = m_run.request.wantedData[index];
    recipe.layout = {.excess = DeviceMemory::excessFor(buffer.contents, use.mostWorkItems),
                     .sharing = sharingFor(wanted && use.mayBeWritten, buffer.contents.byteSize()),
                     .access = use.isSwapped ? Access::ReadWrite : buffer.access,
                     .isGuarded = !isSimulator(m_run.device.info),
                     .isSparse = m_run.request.fillsOnDemand(index)};
    std::string essence = fmt::format("{} {} {} {} {}", checksum(buffer.contents.stored.span()), recipe.layout.excess,
                                      wanted, use.isSwapped, fingerprint(buffer));
    path.push_back(index);
    for (const Formula& formula : buffer.formulas) {
        FormulaKernel kernel = generateFormulaKernel(formula, index, m_run.plan, m_run.device.info);
        essence += fingerprint(kernel.program);
        for (const FormulaKernel::Param& param : kernel.params)
            essence += std::to_string(checksum(param.value));
        for (const std::size_t input : kernel.inputs) {
            if (input == index && !formula.field.empty()) // one field may be made from the others
                continue;
            CLYDE_TRY(planRecipe(input, path));
            essence += m_recipes[input].key;
        }
        recipe.kernels.push_back(std::move(kernel));
    }
    path.pop_back();
    recipe.key = hashHex(essence);
    m_fillOrder.push_back(index);
    return {};
}

Result<> BufferSet::fillOne(std::size_t index)
{
    const BufferPlan& buffer = m_run.plan.buffers[index];
    const Recipe& recipe = m_recipes[index];
    FilledMemory& filled = m_buffers[index];
    if (filled.memory)
        clearBytes(filled.memory->contents());
    else
        filled.memory = CLYDE_TRY(DeviceMemory::create(m_run.device, buffer, recipe.layout));
    filled.isOnDevice = filled.isSpoilt = false;
    filled.declared = buffer.contents;
    if (recipe.layout.isSparse)
        return {};
    const Bytes& host = filled.memory->contents();
    buffer.contents.writeTo(host.span());
    if (!buffer.formulas.empty()) {
        for (std::size_t i = 0; i < buffer.formulas.size(); ++i)
            CLYDE_TRY(computeFormula(m_run, buffer.formulas[i], recipe.kernels[i], hostCopies(), host,
                                     buffer.contents.count()));
        CLYDE_TRY(applyEdits(buffer.contents, host));
        if (m_run.request.wantedData[index]) {
            filled.declared.stored = CLYDE_TRY(copyToSend(host));
            filled.declared.fills.clear();
        }
        m_run.notify(Progress{});
    }
    filled.declaredChecksum = checksum(host.span());
    return {};
}

std::vector<Bytes> BufferSet::hostCopies() const
{
    std::vector<Bytes> copies;
    copies.reserve(m_buffers.size());
    for (const FilledMemory& filled : m_buffers)
        copies.push_back(filled.memory ? filled.memory->contents() : Bytes());
    return copies;
}

Result<Array> BufferSet::evaluate(const Formula& formula, std::size_t target)
{
    const Array& like = m_run.plan.buffers[target].contents;
    Array values{like.type, like.shape};
    values.stored =
        CLYDE_TRY(Bytes::allocate(like.byteSize(), sharingFor(m_run.request.wantedData[target], like.byteSize())));
    values.stored.populate();
    const FormulaKernel kernel = generateFormulaKernel(formula, target, m_run.plan, m_run.device.info);
    CLYDE_TRY(computeFormula(m_run, formula, kernel, hostCopies(), values.stored, like.count()));
    return values;
}

void BufferSet::upload()
{
    const ExecuteRequest& request = m_run.request;
    const std::vector<std::size_t> names = namesAfter(m_run.plan, request.firstLaunch);
    for (std::size_t name = 0; name < names.size(); ++name) {
        FilledMemory& filled = m_buffers[names[name]];
        if (name < request.resumedContents.size() && request.resumedContents[name]) {
            clearBytes(filled.memory->contents());
            request.resumedContents[name]->writeTo(filled.memory->contents().span());
        } else if (filled.isOnDevice || m_run.plan.buffers[name].uninitialized) {
            continue;
        }
        m_timeline.addTransfer(CommandTiming::Kind::Upload, m_run.plan.buffers[name].name,
                               filled.memory->transferSize(), filled.memory->upload());
        filled.isOnDevice = true;
    }
}

void BufferSet::watchGuards(std::size_t index, std::size_t step)
{
    if (!m_overrunBy[index] && !memory(index).findOverruns().empty())
        m_overrunBy[index] = step;
}

bool BufferSet::hasOverrun() const
{
    return std::ranges::any_of(m_overrunBy, [](const auto& step) { return step.has_value(); });
}

void BufferSet::save(const std::vector<bool>& chosen, bool isBeforeLaunches)
{
    std::uint64_t needed = 0;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        needed += memory(index).contents().size() * (chosen[index] ? 2 : 1);
        if (chosen[index])
            m_saved.push_back(index);
    }
    // The driver and other programs need some of the device's memory too.
    const bool hasRoom = needed <= m_run.device.info.globalMemSize / 2;
    const bool isDeclared = isBeforeLaunches && m_run.request.resumedContents.empty();
    for (const std::size_t index : m_saved) {
        FilledMemory& filled = m_buffers[index];
        if (filled.hasDeclaredSaved && isDeclared)
            continue;
        filled.memory->forgetSaved();
        filled.memory->save(hasRoom);
        filled.hasDeclaredSaved = isDeclared && hasRoom && filled.isOnDevice;
    }
}

void BufferSet::restore()
{
    for (const std::size_t index : m_saved)
        memory(index).restore();
}

void BufferSet::forgetSaved()
{
    for (const std::size_t index : std::exchange(m_saved, {}))
        if (!m_buffers[index].hasDeclaredSaved)
            memory(index).forgetSaved();
}

Result<std::vector<Array>> BufferSet::collect(ExecuteAnswer& answer, const std::vector<std::size_t>& names)
{
    const std::optional<std::size_t> first = m_run.request.lookedAt;
    std::vector<BufferResult> results(names.size());
    if (first) {
        results.at(*first) = CLYDE_TRY(readBack(*first, names.at(*first)));
        if (isWorthSendingEarly(*first))
            m_run.notify(Progress{.phase = Progress::Phase::Collecting,
                                  .launchesDone = answer.run.launchesDone,
                                  .early = EarlyResult{*first, results[*first]}});
    }
    std::vector<Array> finalContents;
    for (std::size_t name = 0; name < names.size(); ++name) {
        const std::size_t index = names[name];
        if (name != first)
            results[name] = CLYDE_TRY(readBack(name, index));
        finalContents.push_back(contentsOf(name, index));
        for (Overrun overrun : memory(index).findOverruns()) {
            overrun.step = m_overrunBy[index];
            overrun.buffer = overrun.step ? index : name;
            answer.overruns.push_back(overrun);
        }
    }
    if (answer.overruns.empty())
        keepResident(names, results);
    if (!m_run.request.timesOnly)
        answer.run.buffers = std::move(results);
    return finalContents;
}

bool BufferSet::isWorthSendingEarly(std::size_t name) const
{
    constexpr std::uint64_t noticeableSize = 32 << 20;
    std::uint64_t rest = 0;
    for (std::size_t other = 0; other < m_buffers.size(); ++other)
        rest += other == name ? 0 : m_run.plan.buffers[other].contents.byteSize();
    return rest >= noticeableSize;
}

Array BufferSet::contentsOf(std::size_t name, std::size_t index)
{
    const Array& declared = m_buffers[name].declared;
    return {declared.type, declared.shape, memory(index).contents()};
}

/// A kernel can cast const away, so inputs are read back too. The timeline shows what a host would fetch.
Result<BufferResult> BufferSet::readBack(std::size_t name, std::size_t index)
{
    if (m_run.request.timesOnly && m_uses[name].mayBeWritten)
        return BufferResult{.changed = true};
    const TimedEvent transfer = memory(index).download();
    if (m_uses[name].mayBeWritten)
        m_timeline.addTransfer(CommandTiming::Kind::Download, m_run.plan.buffers[name].name,
                               memory(index).transferSize(), transfer);

    FilledMemory& filled = m_buffers[name];
    const Array contents = contentsOf(name, index);
    BufferResult result{.changed = checksum(contents.stored.span()) != filled.declaredChecksum};
    if (m_run.request.timesOnly)
        return result;
    if (!result.changed && !filled.declaredStatistics)
        filled.declaredStatistics = computeStatistics(contents);
    result.statistics = result.changed ? computeStatistics(contents) : *filled.declaredStatistics;
    if (result.changed)
        result.firstNotFinite = findNotFinite(contents, result.statistics);
    if (!m_run.request.wantedData[name])
        return result;
    result.before = filled.declared;
    result.after = result.changed ? contents : filled.declared;
    if (result.changed && !contents.stored.sharedHandle())
        result.after->stored = CLYDE_TRY(copyToSend(contents.stored));
    return result;
}

void BufferSet::keepResident(const std::vector<std::size_t>& names, const std::vector<BufferResult>& results)
{
    for (std::size_t name = 0; name < names.size(); ++name) {
        const std::size_t index = names[name];
        FilledMemory& filled = m_buffers[index];
        filled.isSpoilt = index != name || results[name].changed;
        // Memory that the report shares must never be written again, and unwritten memory must not hold old results.
        const bool canRefill = !filled.memory->contents().sharedHandle() && !m_run.plan.buffers[index].uninitialized;
        if (filled.isOnDevice && (!filled.isSpoilt || canRefill))
            m_resident[m_recipes[index].key] = std::move(filled);
    }
}

} // namespace clyde
