#include "support/test.h"
#include "system/bytes.h"
#include "system/memory_limit.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

using namespace clyde;

namespace {

constexpr std::uint64_t testAllowance = 64 << 20;

template <typename Work>
int exitCodeOfChild(const Work& work)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(work());
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// Gives the watcher many chances to see it.
int touchAndLinger(std::uint64_t size, Bytes::Sharing sharing, unsigned seconds)
{
    const Bytes bytes = test::valueOf(Bytes::allocate(size, sharing));
    std::memset(bytes.data(), 1, size);
    return int(sleep(seconds));
}

} // namespace

class MemoryLimitTest : public QObject {
    Q_OBJECT

private slots:
    void touchedMemoryCounts()
    {
        for (const auto sharing : {Bytes::Sharing::Private, Bytes::Sharing::BetweenProcesses})
            QCOMPARE(exitCodeOfChild([sharing] {
                         const MemoryLimit limit(testAllowance);
                         return touchAndLinger(2 * testAllowance, sharing, 60);
                     }),
                     MemoryLimit::exitCode);
    }

    void reservedAddressesAndEarlierMemoryDoNot()
    {
        QCOMPARE(exitCodeOfChild([] {
                     const std::string earlier(2 * testAllowance, 'x');
                     const MemoryLimit limit(testAllowance);
                     const void* reserved = mmap(nullptr, 64ULL << 30, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
                     return reserved == MAP_FAILED ? 1 : touchAndLinger(testAllowance / 2, Bytes::Sharing::Private, 1);
                 }),
                 0);
    }

    void aChildKeepsTheLimitAfterItsParentHasLiftedIt()
    {
        std::ignore = MemoryLimit(testAllowance);
        QCOMPARE(exitCodeOfChild([] {
                     MemoryLimit::carryIntoChild();
                     return touchAndLinger(2 * testAllowance, Bytes::Sharing::Private, 60);
                 }),
                 MemoryLimit::exitCode);
    }
};

CLYDE_TEST(MemoryLimitTest)
#include "memory_limit_test.moc"
