#include "device/device_choice.h"
#include "support/test.h"

using namespace clyde;

class DeviceChoiceTest : public QObject {
    Q_OBJECT

private slots:
    void cloverIsChosenOnlyWhereNothingNewerMatches()
    {
        DeviceList list{
            .devices = {
                {.name = "AMD Radeon RX 6600", .platform = "Clover", .type = DeviceType::Gpu, .version = 110},
                {.name = "AMD Radeon RX 6600", .platform = "rusticl", .type = DeviceType::Gpu, .version = 300},
            }};
        for (const char* selector : {"", "gpu", "radeon", "1"})
            QCOMPARE(chooseDevice(list, selector).value().platform, "rusticl");
        for (const char* selector : {"clover", "0"})
            QCOMPARE(chooseDevice(list, selector).value().platform, "Clover");
        list.devices.pop_back();
        QCOMPARE(chooseDevice(list, "gpu").value().platform, "Clover");
    }
};

CLYDE_TEST(DeviceChoiceTest)
#include "device_choice_test.moc"
