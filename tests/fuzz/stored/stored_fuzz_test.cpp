#include "support/fuzz.h"
#include "support/paths.h"
#include "support/test.h"
#include "teaching/lesson.h"
#include "tune/record_json.h"

#include <fstream>

using namespace clyde;

class StoredFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void lessons()
    {
        const test::ScratchFolder folder;
        folder.write("lesson.toml", "");
        test::fuzz(test::samplesIn({"resources/lessons"}, "lesson.md"), 1000, [&](const std::string& markdown) {
            std::ofstream(folder.path("lesson.md"), std::ios::binary) << markdown;
            const Result<Lesson> lesson = readLesson(folder.path());
            QVERIFY(lesson ? !lesson->title.empty() : test::namesACause(lesson.error().message));
        });
    }

    void tuningResults()
    {
        const test::ScratchFolder folder;
        const std::string path = folder.path("results.json");
        TuneRecord record{.space = {{{.name = {"N"}, .choices = {{"1", "1"}, {"2", "2"}}}}, Grid({2})},
                          .key = "k",
                          .shard = Shard{1, 2},
                          .total = 2,
                          .trials = {{0}, {1, TuneVerdict::Crashed, {"it crashed"}}}};
        record.trials[0].setSamples({5, 6, 7});
        QVERIFY(writeResults(path, record));
        QVERIFY(readResults(path, record));
        test::fuzz({folder.read("results.json")}, 3000, [&](const std::string& json) {
            std::ofstream(path, std::ios::binary) << json;
            const Result<TuneRecord> read = readResults(path, record);
            QVERIFY(read || test::namesACause(read.error().message));
            for (const TuneTrial& trial : read ? read->trials : std::vector<TuneTrial>())
                QVERIFY(trial.index < 2 && (!trial.isOk() || trial.timeNs >= 0));
        });
    }
};

CLYDE_TEST(StoredFuzzTest)
#include "stored_fuzz_test.moc"
