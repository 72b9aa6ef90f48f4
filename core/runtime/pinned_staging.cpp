#include "runtime/pinned_staging.h"

#include "base/checked.h"
#include "system/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <thread>

namespace clyde {
namespace {

std::size_t lanesFor(std::size_t size)
{
    return std::min<std::size_t>(std::clamp(std::thread::hardware_concurrency(), 1U, 16U),
                                 divideUp(size, PinnedStaging::pieceSize));
}

} // namespace

PinnedStaging::~PinnedStaging()
{
    for (const Lane& lane : m_lanes)
        clEnqueueUnmapMemObject(m_queue(), lane.buffer(), lane.mapped, 0, nullptr, nullptr);
    clFinish(m_queue());
}

void PinnedStaging::reserve(std::size_t size)
{
    while (m_lanes.size() < lanesFor(size)) {
        const cl::Buffer buffer(m_queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                pieceSize);
        void* mapped = m_queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, pieceSize);
        m_lanes.push_back({buffer, static_cast<std::byte*>(mapped)});
    }
}

cl::Event PinnedStaging::transfer(TransferDirection direction, const cl::Buffer& buffer, std::size_t offset,
                                  std::span<std::byte> host)
{
    reserve(host.size());
    const std::size_t lanes = lanesFor(host.size());
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(lanes);
    cl::Event last;
    forEachChunk(lanes, 1, [&](std::uint64_t lane, std::uint64_t /*count*/) {
        try {
            for (std::size_t first = 0; (first = next.fetch_add(pieceSize)) < host.size();) {
                const auto piece = host.subspan(first, std::min(pieceSize, host.size() - first));
                cl::Event event = movePiece(direction, buffer, offset + first, piece, m_lanes[lane].mapped);
                if (first + piece.size() == host.size())
                    last = std::move(event);
            }
        } catch (const cl::Error&) {
            failures[lane] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
    return last;
}

cl::Event PinnedStaging::movePiece(TransferDirection direction, const cl::Buffer& buffer, std::size_t offset,
                                   std::span<std::byte> host, std::byte* pinned) const
{
    cl::Event event;
    if (direction == TransferDirection::ToDevice) {
        std::memcpy(pinned, host.data(), host.size());
        m_queue.enqueueWriteBuffer(buffer, CL_FALSE, offset, host.size(), pinned, nullptr, &event);
        event.wait();
    } else {
        m_queue.enqueueReadBuffer(buffer, CL_FALSE, offset, host.size(), pinned, nullptr, &event);
        event.wait();
        std::memcpy(host.data(), pinned, host.size());
    }
    return event;
}

} // namespace clyde
