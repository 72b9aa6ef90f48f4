#pragma once

#include "plan/buffer_use.h"
#include "plan/formula_source.h"
#include "runtime/device_memory.h"
#include "runtime/run_context.h"
#include "runtime/timeline.h"

#include <map>

namespace clyde {

/// Device memory that was given a buffer's declared contents.
struct FilledMemory {
    std::unique_ptr<DeviceMemory> memory;
    Array declared;
    std::uint64_t declaredChecksum = 0;
    std::optional<Statistics> declaredStatistics;
    bool isOnDevice = false;
    bool isSpoilt = false;         ///< a run has written it since
    bool hasDeclaredSaved = false; ///< `memory` can restore the declared contents
};

/// The last run's memory, by key. The next run neither fills nor uploads what is still as declared.
using ResidentMemory = std::map<std::string, FilledMemory>;

/// The buffers and images of one run. Memory is indexed like Plan::buffers, as the names stood before any swap.
class BufferSet {
public:
    BufferSet(const RunContext& run, ResidentMemory& resident, Timeline& timeline);

    /// Gives every host copy its declared contents.
    Result<> fill();
    /// What `formula` gives for buffer `target`. Call between fill() and upload().
    Result<Array> evaluate(const Formula& formula, std::size_t target);
    /// Sends the device what it does not have, starting from the resumed contents where there are any.
    void upload();

    DeviceMemory& memory(std::size_t index) { return *m_buffers[index].memory; }
    /// Looks for overruns of a memory that `step` has just had the chance to write.
    void watchGuards(std::size_t index, std::size_t step);
    bool hasOverrun() const;

    /// Remembers what the device now holds in the chosen memories, for restore() to bring back. Declared contents
    /// outlast forgetSaved(), since the next run with repeats starts from them too.
    void save(const std::vector<bool>& chosen, bool isBeforeLaunches);
    void restore();
    void forgetSaved();

    /// Downloads everything, and keeps what is unchanged resident. Returns each name's final contents, which last
    /// as long as this object. `names` are as namesAfter() gives them.
    Result<std::vector<Array>> collect(ExecuteAnswer& answer, const std::vector<std::size_t>& names);

private:
    struct Recipe {
        std::string key; ///< stands for everything that decides the declared contents
        DeviceMemory::Layout layout;
        std::vector<FormulaKernel> kernels; ///< for each of the buffer's formulas
    };

    Result<> planRecipe(std::size_t index, std::vector<std::size_t>& path);
    Result<> fillOne(std::size_t index);
    void reuseSaved(FilledMemory& filled) const;
    std::vector<Bytes> hostCopies() const;
    Result<BufferResult> readBack(std::size_t name, std::size_t index);
    Array contentsOf(std::size_t name, std::size_t index);
    bool isWorthSendingEarly(std::size_t name) const;
    void keepResident(const std::vector<std::size_t>& names, const std::vector<BufferResult>& results);

    const RunContext& m_run;
    ResidentMemory& m_resident;
    Timeline& m_timeline;
    std::vector<BufferUse> m_uses;
    std::vector<Recipe> m_recipes;
    std::vector<std::size_t> m_fillOrder; ///< a formula's inputs before its buffer
    std::vector<FilledMemory> m_buffers;
    std::vector<std::size_t> m_saved;
    std::vector<std::optional<std::size_t>> m_overrunBy;
};

} // namespace clyde
