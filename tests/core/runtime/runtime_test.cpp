#include "runtime/disk_cache.h"
#include "runtime/guard_zone.h"
#include "runtime/staged_headers.h"
#include "support/paths.h"
#include "support/test.h"

#include <rapidcheck.h>

#include <filesystem>

using namespace clyde;

class RuntimeTest : public QObject {
    Q_OBJECT

private slots:
    void aGuardZoneShowsExactlyWhatWasZeroed()
    {
        QVERIFY(rc::check([](std::uint64_t seed) {
            std::vector<std::byte> memory(300);
            const auto zone = std::span(memory).subspan(*rc::gen::inRange(0, 8), 256);
            const GuardZone guard(zone, seed);
            RC_ASSERT(!guard.findDamage());
            const auto first = *rc::gen::inRange<std::uint64_t>(0, 256);
            const auto last = *rc::gen::inRange<std::uint64_t>(first, 256);
            zone[first] = zone[last] = std::byte(0);
            RC_ASSERT(guard.findDamage()->first == first && guard.findDamage()->last == last);
        }));
    }

    void aLogThatCountsThePreambleIsPutRight()
    {
        const std::string log = "<kernel>:12:5: error: x\n/p/a.h:12:1: note: in <kernel>: y\n";
        QCOMPARE(withoutPreambleLines(log, {}), log);
        QCOMPARE(withoutPreambleLines(log, {.forcedIncludes = {"/p/a.h", "/p/b.h"}}),
                 "<kernel>:9:5: error: x\n/p/a.h:12:1: note: in <kernel>: y\n");
    }

    void theDiskCacheEvictsWhatWasUsedLongestAgo()
    {
        const test::ScratchFolder folder;
        const DiskCache cache(folder.path(), 1 << 20);
        const std::string value(400 << 10, 'v');
        for (const char* key : {"old", "used"}) {
            cache.store(key, value);
            std::filesystem::last_write_time(folder.path(key),
                                             std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
        }
        QCOMPARE(cache.load("used"), value);
        cache.store("new", value);
        QVERIFY(!cache.load("old") && cache.load("used") && cache.load("new"));
    }

    void theDiskCacheRefusesAnEntryUnderAnotherKey()
    {
        const test::ScratchFolder folder;
        const DiskCache cache(folder.path(), 1 << 20);
        cache.store("a", "value");
        folder.write("b", folder.read("a"));
        QVERIFY(!cache.load("b"));
    }
};

CLYDE_TEST(RuntimeTest)
#include "runtime_test.moc"
