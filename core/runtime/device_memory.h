#pragma once

#include "protocol/runner_messages.h"
#include "runtime/devices.h"
#include "runtime/guard_zone.h"
#include "runtime/timeline.h"

#include <memory>

namespace clyde {

/// Inaccessible addresses on each side of memory that kernels use in place: all that a 32-bit index of floats spans.
constexpr std::uint64_t fenceSize = std::uint64_t(16) << 30;

/// A buffer or image on the device, with its copy on the host. A buffer lies between guard zones.
class DeviceMemory {
public:
    struct Layout {
        std::uint64_t excess = 0; ///< bytes by which the guard zone after it is longer; see excessFor()
        Bytes::Sharing sharing = Bytes::Sharing::Private;
        Access access = Access::ReadWrite;
        bool isGuarded = true; ///< guard zones would hide overruns from the simulator
        bool isSparse = false; ///< most of it may never be touched
    };

    /// Room for a launch that takes one element for each of its work-items, within a limit.
    static std::uint64_t excessFor(const Array& contents, std::uint64_t workItems);

    /// The host copy starts as zeros.
    static Result<std::unique_ptr<DeviceMemory>> create(const OpenDevice& device, const BufferPlan& buffer,
                                                        const Layout& layout);

    const cl::Memory& handle() const { return m_handle; }
    const Bytes& contents() const { return m_contents; }
    /// Bytes that a transfer moves: none where kernels work on the host copy.
    std::uint64_t transferSize() const { return m_inPlace ? 0 : m_contents.size(); }

    /// Both wait until the transfer is done.
    TimedEvent upload();
    TimedEvent download();
    /// What the device holds now, until the next launch. It leaves alone what save() has kept.
    Result<Bytes> peek();
    /// Remembers what the device holds now, for restore(): in device memory if there is room, else in the host copy.
    void save(bool hasRoom);
    void restore();
    void forgetSaved();
    /// What has been written into the guard zones. `buffer` and `step` are left for the caller.
    std::vector<Overrun> findOverruns();

private:
    DeviceMemory(const OpenDevice& device, std::uint64_t elementSize);
    Result<> createImage(const BufferPlan& buffer, cl_mem_flags flags);
    void createBuffer(const std::string& name, cl_mem_flags flags);
    TimedEvent transferContents(TransferDirection direction);
    cl::Event transferImage(TransferDirection direction);
    cl::Event transfer(TransferDirection direction, std::span<std::byte> part);
    TimedEvent transferPinned(TransferDirection direction);
    /// Any kind of image takes a region in three dimensions.
    cl::Image3D asImage() const { return cl::Image3D(m_handle(), true); }
    std::size_t contentsOffset() const { return m_contents.data() - m_host.data(); }

    const OpenDevice& m_device;
    std::uint64_t m_elementSize;
    bool m_inPlace = false;
    Bytes m_host; ///< with the guard zones; outlives the objects below, which may point into it
    Bytes m_contents;
    GuardZone m_before;
    GuardZone m_after;
    cl::Buffer m_whole;
    cl::Memory m_handle;
    Bytes m_savedHost; ///< in place of m_saved, where kernels work in place
    cl::Buffer m_saved;
    std::optional<std::array<std::size_t, 3>> m_imageRegion;
};

} // namespace clyde
