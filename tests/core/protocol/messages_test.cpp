#include "base/frames.h"
#include "protocol/runner_messages.h"
#include "support/test.h"

#include <rapidcheck.h>

#include <cmath>

using namespace clyde;
using test::valueOf;

class MessagesTest : public QObject {
    Q_OBJECT

private slots:
    void framesSurviveAnySplitOfTheStream()
    {
        QVERIFY(rc::check([](const std::vector<std::string>& payloads) {
            std::string stream;
            for (const std::string& payload : payloads)
                stream += toFrame(payload);
            const auto pieceSize = *rc::gen::inRange<std::size_t>(1, 40);
            FrameReader reader;
            std::vector<std::string> received;
            for (std::size_t at = 0; at < stream.size(); at += pieceSize) {
                reader.append(stream.substr(at, pieceSize));
                while (const auto payload = reader.next())
                    received.push_back(*payload);
            }
            RC_ASSERT(received == payloads);
        }));
    }

    void numbersTextAndSharedBytesArriveUnchanged()
    {
        const Bytes shared = valueOf(Bytes::allocate(8192, Bytes::Sharing::BetweenProcesses));
        shared.data()[4100] = std::byte(7);
        const Statistics statistics{.min = INT64_MIN, .max = UINT64_MAX, .mean = NAN, .sum = -(Int128(1) << 100)};
        const Array array{.type = {.name = "caf\xE9"}, .shape = {2}, .stored = shared.slice(4096, 8)};
        const ExecuteAnswer sent{.run = {.buffers = {{.statistics = statistics, .after = array}}}};

        const BufferResult got = std::get<ExecuteAnswer>(valueOf(decodeRunnerMessage(encode(sent)))).run.buffers.at(0);
        QVERIFY(got.statistics.min == statistics.min && got.statistics.max == statistics.max);
        QVERIFY(got.statistics.sum == statistics.sum && std::isnan(got.statistics.mean));
        QVERIFY(!got.before);
        QCOMPARE(got.after->type.name, "caf\xE9");
        QCOMPARE(got.after->stored.text(), array.stored.text());
    }

    void aCutMessageIsAnError()
    {
        const std::string whole = encode(Printed{"text", 3});
        for (std::size_t size = 0; size < whole.size(); ++size)
            QVERIFY(!decodeRunnerMessage(whole.substr(0, size)));
    }
};

CLYDE_TEST(MessagesTest)
#include "messages_test.moc"
