#include "simulator/machine/fibres.h"

#include <boost/context/protected_fixedsize_stack.hpp>

#include <mutex>

namespace clyde::sim {
namespace {

namespace context = boost::context;

/// Mapping a stack and touching it takes as long as running a work-item, so stacks outlast their launch.
class RecycledStack {
public:
    explicit RecycledStack(std::size_t size) : m_size(size) {}

    context::stack_context allocate()
    {
        const std::scoped_lock lock(mutex);
        while (!unused.empty()) {
            context::stack_context stack = unused.back();
            unused.pop_back();
            if (stack.size >= m_size)
                return stack;
            context::protected_fixedsize_stack().deallocate(stack);
        }
        // Tops at the same offset in their pages would all compete for a few lines of the cache.
        context::stack_context stack = context::protected_fixedsize_stack(m_size + largestStagger).allocate();
        const std::size_t stagger = ++made * 256 * 5 % largestStagger;
        stack.sp = static_cast<char*>(stack.sp) - stagger;
        stack.size -= stagger;
        return stack;
    }

    void deallocate(context::stack_context& stack)
    {
        const std::scoped_lock lock(mutex);
        unused.push_back(stack);
    }

private:
    static constexpr std::size_t largestStagger = 4096;
    static inline std::mutex mutex;
    static inline std::vector<context::stack_context> unused;
    static inline std::size_t made = 0;

    std::size_t m_size;
};

} // namespace

Fibres::Fibres(std::size_t count, std::size_t stackSize, Body body) : m_body(std::move(body))
{
    for (std::uint32_t index = 0; index < count; ++index)
        m_fibres.emplace_back(std::allocator_arg, RecycledStack(stackSize), [this, index](context::fiber&& scheduler) {
            for (m_scheduler = std::move(scheduler); !m_isEnding; suspend())
                m_body(index);
            return std::move(m_scheduler);
        });
}

/// Left to themselves, they would each end by an exception, which is slow.
Fibres::~Fibres()
{
    m_isEnding = true;
    for (std::uint32_t index = 0; index < m_fibres.size(); ++index)
        resume(index);
}

} // namespace clyde::sim
