#include "remote/link_data.h"
#include "remote/ssh_command.h"
#include "support/test.h"

#include <rapidcheck.h>

#include <deque>
#include <set>

using namespace clyde;

class LinkDataTest : public QObject {
    Q_OBJECT

private slots:
    void fetchesEachPieceOfARangeOnceAndNoOther()
    {
        std::string whole(18 * linkPieceSize + 77, '\0');
        for (std::size_t i = 0; i < whole.size(); ++i)
            whole[i] = char(i % 251);
        QVERIFY(rc::check([&whole] {
            std::deque<std::uint64_t> asked;
            std::multiset<std::uint64_t> fetched;
            std::uint64_t released = 0;
            const auto data = std::make_shared<LinkData>([&](const Packet& packet) {
                if (packet.kind == Packet::Kind::Fetch)
                    asked.push_back(packet.number);
                else
                    released += packet.number;
            });
            const auto answer = [&](double) {
                for (; !asked.empty(); asked.pop_back()) {
                    data->takePiece(7, asked.back(), std::string_view(whole).substr(asked.back(), linkPieceSize));
                    fetched.insert(asked.back() / linkPieceSize);
                }
                return true;
            };
            std::set<std::uint64_t> needed;
            std::vector<Bytes> ranges;
            while (ranges.size() < 2) {
                const auto offset = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, whole.size()));
                const auto size = *rc::gen::inRange<std::uint64_t>(1, whole.size() - offset + 1);
                ranges.push_back(data->takeOffer({7, whole.size()})->slice(offset, size));
                RC_ASSERT(ranges.back().fetch(answer).has_value());
                RC_ASSERT(ranges.back().isHere());
                RC_ASSERT(ranges.back().text() == std::string_view(whole).substr(offset, size));
                for (std::uint64_t piece = offset / linkPieceSize; piece * linkPieceSize < offset + size; ++piece)
                    needed.insert(piece);
            }
            RC_ASSERT(std::ranges::equal(fetched, needed));
            RC_ASSERT(released == 0U);
            ranges.clear();
            RC_ASSERT(released == 2U);
        }));
    }

    void takesOnlyPlainDestinations()
    {
        for (const char* host : {"gpu", "me@gpu-1.example", "ssh://me@gpu:2222", "fe80::1%eth0", "me@site@gpu"})
            QVERIFY2(checkHost(host), host);
        for (const char* host : {"", "-V", "me@-V", "ssh://-V", "gpu -v", "a;b", "$(a)", "`a`", "a\nb", "a'b"})
            QVERIFY2(!checkHost(host), host);
    }
};

CLYDE_TEST(LinkDataTest)
#include "link_data_test.moc"
