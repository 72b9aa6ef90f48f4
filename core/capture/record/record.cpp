#include "capture/record/record.h"

#include "protocol/codec.h"
#include "system/file_system.h"

#include <cstring>

namespace clyde {

CLYDE_FIELDS(LaunchRange, first, last)
CLYDE_FIELDS(CaptureFilter, kernels, launches, mostLaunches, mostBytes)

bool CaptureFilter::takes(const std::string& kernel, std::uint64_t number) const
{
    const auto names = [&](const std::string& pattern) { return matchesGlob(pattern, kernel); };
    const auto holds = [&](const LaunchRange& range) { return range.first <= number && number <= range.last; };
    return (kernels.empty() || std::ranges::any_of(kernels, names)) &&
           (launches.empty() || std::ranges::any_of(launches, holds));
}

namespace recording {

CLYDE_FIELDS(Program, kind, source, module, builtinKernels)
CLYDE_FIELDS(Image, order, channel, shape)
CLYDE_FIELDS(Memory, size, image, changed)
CLYDE_FIELDS(Argument, kind, bytes, size, memory, offset, normalized, addressing, filter)
CLYDE_FIELDS(Launch, kernel, number, obstacle, device, program, global, local, offset, arguments, memories, finished)

namespace {

// These do without the protocol's library, most of which the layer must not carry into other programs.

template <typename Record>
Result<> writeRecord(const std::string& path, const Record& record)
{
    std::string bytes;
    Json::to_cbor(Json(record), bytes);
    return writeFile(path, bytes);
}

template <typename Record>
Result<Record> readRecord(const std::string& path)
{
    const std::string bytes = CLYDE_TRY(readFile(path, UINT64_MAX));
    try {
        return Json::from_cbor(bytes).get<Record>();
    } catch (const Json::exception& error) {
        return fail("cannot read '{}': {}", path, error.what());
    }
}

} // namespace

Result<> Spool::prepare(const CaptureFilter& filter) const
{
    CLYDE_TRY(writeFile(m_folder + "/ledger", std::string(sizeof(Ledger), '\0')));
    return writeRecord(m_folder + "/filter", filter);
}

Result<CaptureFilter> Spool::readFilter() const
{
    return readRecord<CaptureFilter>(m_folder + "/filter");
}

Result<std::shared_ptr<Ledger>> Spool::mapLedger() const
{
    return std::reinterpret_pointer_cast<Ledger>(
        CLYDE_TRY(mapFile(m_folder + "/ledger", sizeof(Ledger), MapFor::Writing)));
}

std::string Spool::entryFolder(std::uint64_t entry) const
{
    return fmt::format("{}/{}", m_folder, entry);
}

std::string Spool::dataPath(std::uint64_t entry, std::size_t memory, bool isAfter) const
{
    return fmt::format("{}/{}.{}", entryFolder(entry), memory, isAfter ? "after" : "before");
}

Result<> Spool::writeLaunch(std::uint64_t entry, const Launch& launch) const
{
    return writeRecord(entryFolder(entry) + "/launch", launch);
}

Result<Launch> Spool::readLaunch(std::uint64_t entry) const
{
    return readRecord<Launch>(entryFolder(entry) + "/launch");
}

} // namespace recording
} // namespace clyde
