#pragma once

#include "runtime/compiler.h"
#include "runtime/disk_cache.h"

#include <list>
#include <memory>

namespace clyde {

/// One device's programs, built at most once: recent ones stay in memory, and binaries are kept on disk.
class ProgramStore {
public:
    ProgramStore(const OpenDevice& device, const std::string& cacheFolder);

    /// InMemory still loads from the disk, but spends no time on a binary to store there.
    enum class Keeping { OnDisk, InMemory };

    std::shared_ptr<CompiledProgram> get(const ProgramPlan& plan, Keeping keeping = Keeping::OnDisk);
    /// A program that nothing has launched or asked for its binary, so that its variables have their initial values.
    std::shared_ptr<CompiledProgram> makeUnusedCopy(ProgramPlan plan);
    /// An interactive store asks for no binary that is costly to make.
    void setInteractive(bool interactive) { m_isInteractive = interactive; }

private:
    std::string keyOf(const ProgramPlan& plan) const;
    std::optional<CompiledProgram> restore(const std::string& entry) const;
    CompiledProgram loadOrCompile(const ProgramPlan& plan, const std::string& key, Keeping keeping) const;

    const OpenDevice& m_device;
    DiskCache m_disk;
    bool m_isInteractive = false;
    std::uint64_t m_copiesMade = 0;
    std::list<std::pair<std::string, std::shared_ptr<CompiledProgram>>> m_recent; ///< newest first
};

} // namespace clyde
