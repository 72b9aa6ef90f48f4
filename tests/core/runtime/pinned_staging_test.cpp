#include "runtime/pinned_staging.h"
#include "support/drivers.h"
#include "support/test.h"

#include <numeric>

using namespace clyde;

class PinnedStagingTest : public QObject {
    Q_OBJECT

private slots:
    void everyByteArrivesAndNoOther()
    {
        qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl"}).toUtf8());
        const cl::Context context(CL_DEVICE_TYPE_CPU);
        const cl::CommandQueue queue(context);
        PinnedStaging staging(queue);
        constexpr std::size_t margin = 3;
        std::vector<int> sent(9 * PinnedStaging::pieceSize / 2 / sizeof(int) + 1);
        std::iota(sent.begin(), sent.end(), 1);
        std::vector<int> whole(margin + sent.size() + margin);
        const cl::Buffer buffer(context, whole.begin(), whole.end(), false);

        staging.transfer(TransferDirection::ToDevice, buffer, margin * sizeof(int),
                         std::as_writable_bytes(std::span(sent)));
        std::vector<int> read(whole.size());
        cl::copy(queue, buffer, read.begin(), read.end());
        std::ranges::copy(sent, whole.begin() + margin);
        QVERIFY(read == whole);

        std::vector<int> back(sent.size());
        staging.transfer(TransferDirection::ToHost, buffer, margin * sizeof(int),
                         std::as_writable_bytes(std::span(back)));
        QVERIFY(back == sent);
        QVERIFY_THROWS_EXCEPTION(cl::Error,
                                 staging.transfer(TransferDirection::ToHost, buffer, PinnedStaging::pieceSize,
                                                  std::as_writable_bytes(std::span(back))));
    }
};

CLYDE_TEST(PinnedStagingTest)
#include "pinned_staging_test.moc"
