#pragma once

// What the layer, inside another program, and Clyde say to each other through the files of a spool folder.

#include "plan/program_plan.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

namespace clyde {

/// Both ends are included. Each kernel's launches count from 1.
struct LaunchRange {
    std::uint64_t first = 1;
    std::uint64_t last = UINT64_MAX;
};

struct CaptureFilter {
    std::vector<std::string> kernels;  ///< shell patterns; none for all
    std::vector<LaunchRange> launches; ///< none for all
    std::uint64_t mostLaunches = 100;
    std::uint64_t mostBytes = 1 << 30;

    bool takes(const std::string& kernel, std::uint64_t number) const;
};

namespace recording {

/// Names the spool folder in the program's environment.
constexpr const char* spoolVariable = "CLYDE_CAPTURE_SPOOL";

/// Counts that all of the program's processes share, in a mapped file that starts as zeros.
struct Ledger {
    std::atomic<std::uint64_t> processes; ///< that loaded the layer
    std::atomic<std::uint64_t> launchesSeen;
    std::atomic<std::uint64_t> launchesChosen;
    std::atomic<std::uint64_t> launchesKept;
    std::atomic<std::uint64_t> bytesKept;
    std::atomic<std::uint64_t> entries; ///< folders made in the spool, which are named 0, 1, ...
    /// Launches that could not be written, as to a full disk, where no note about them would fit either.
    std::atomic<std::uint64_t> launchesUnwritten;
    std::array<char, 128> whyUnwritten; ///< of the first; it ends with a zero
};

struct Program {
    ProgramPlan::Kind kind = ProgramPlan::Kind::Binary;
    ProgramSource source; ///< its sources have no paths, and its options are unfiltered
    std::string module;
    std::vector<std::string> builtinKernels;
};

struct Image {
    std::uint32_t order = 0;
    std::uint32_t channel = 0;
    std::vector<std::uint64_t> shape; ///< slowest axis first
};

/// An image, or the stretch of a buffer that some arguments cover.
struct Memory {
    std::uint64_t size = 0;
    std::optional<Image> image;
    bool changed = false;
};

struct Argument {
    /// With no signature at hand, a value that equals a live object's handle is taken for that object.
    enum class Kind { Unset, Value, SizeAlone, Memory, Sampler, SharedPointer };

    Kind kind = Kind::Unset;
    std::string bytes; ///< as passed
    std::uint64_t size = 0;
    std::size_t memory = 0;   ///< index into Launch::memories
    std::uint64_t offset = 0; ///< bytes into that
    bool normalized = false;
    std::uint32_t addressing = 0;
    std::uint32_t filter = 0;
};

struct Launch {
    std::string kernel;
    std::uint64_t number = 0;
    std::string obstacle; ///< why nothing more was recorded
    std::string device;
    Program program;
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<std::uint64_t> offset;
    std::vector<Argument> arguments;
    std::vector<Memory> memories;
    bool finished = false;
};

/// The files of a spool folder.
class Spool {
public:
    explicit Spool(std::string folder) : m_folder(std::move(folder)) {}

    /// Writes the filter, and a ledger of zeros.
    Result<> prepare(const CaptureFilter& filter) const;
    Result<CaptureFilter> readFilter() const;
    /// It stays mapped while the pointer lives.
    Result<std::shared_ptr<Ledger>> mapLedger() const;

    std::string entryFolder(std::uint64_t entry) const;
    std::string dataPath(std::uint64_t entry, std::size_t memory, bool isAfter) const;
    Result<> writeLaunch(std::uint64_t entry, const Launch& launch) const;
    Result<Launch> readLaunch(std::uint64_t entry) const;

private:
    std::string m_folder;
};

} // namespace recording
} // namespace clyde
