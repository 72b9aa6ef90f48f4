#include "support/test.h"
#include "tune/journal.h"

#include <QDirIterator>
#include <QStandardPaths>

using namespace clyde;

class JournalTest : public QObject {
    Q_OBJECT

private slots:
    void aDamagedCacheStartsTheSearchAfresh()
    {
        const TuneRecord fresh{
            .space = {{{.name = {"A"}, .choices = {{"1", "1"}, {"2", "2"}}}}, Grid({2})}, .key = "k", .total = 2};
        const TuneOptions options{.resumes = true};
        const auto quiet = [](const std::string&, double) {};
        const auto trialsResumed = [&] {
            TuneRecord record = fresh;
            return TuneJournal(record, options, quiet).open() ? int(record.trials.size()) : -1;
        };
        TuneRecord stopped = fresh;
        stopped.trials.emplace_back().setSamples({5});
        QVERIFY(TuneJournal(stopped, options, quiet).close());
        QCOMPARE(trialsResumed(), 1);

        const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
        for (QDirIterator file(cache + "/clyde/tuning", QDir::Files); file.hasNext();)
            QVERIFY(QFile::resize(file.next(), 40));
        QCOMPARE(trialsResumed(), 0);
    }
};

CLYDE_TEST(JournalTest)
#include "journal_test.moc"
