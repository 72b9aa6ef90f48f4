#include "plan/apply_check.h"
#include "support/test.h"

#include <cmath>

using namespace clyde;

class ApplyCheckTest : public QObject {
    Q_OBJECT

private slots:
    void aNanSpoilsASum()
    {
        const auto sumsToTen = [](std::vector<float> values) {
            const Array array{*builtinType("float"), {values.size()}, Bytes::copyOf(std::as_bytes(std::span(values)))};
            return applyCheck({.expected = ExpectedSum{10}}, array, true, nullptr).passed;
        };
        QVERIFY(sumsToTen({0, 10}));
        QVERIFY(!sumsToTen({NAN, 10}));
    }
};

CLYDE_TEST(ApplyCheckTest)
#include "apply_check_test.moc"
