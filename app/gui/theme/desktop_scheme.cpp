#include "gui/theme/desktop_scheme.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>

namespace clyde {
namespace {

const char* const portalService = "org.freedesktop.portal.Desktop";
const char* const portalPath = "/org/freedesktop/portal/desktop";
const char* const portalInterface = "org.freedesktop.portal.Settings";
const char* const schemeGroup = "org.freedesktop.appearance";
const char* const schemeKey = "color-scheme";
constexpr unsigned prefersDark = 1;

} // namespace

DesktopScheme::DesktopScheme(QObject* parent) : QObject(parent)
{
    qRegisterMetaType<QDBusVariant>(); // The bus finds the slots' parameter types by name.
    QDBusConnection bus = QDBusConnection::sessionBus();
    QDBusMessage request = QDBusMessage::createMethodCall(portalService, portalPath, portalInterface, "Read");
    request << QString(schemeGroup) << QString(schemeKey);
    bus.callWithCallback(request, this, SLOT(readScheme(QDBusVariant)));
    bus.connect({}, portalPath, portalInterface, "SettingChanged", this,
                SLOT(readSetting(QString, QString, QDBusVariant)));
}

void DesktopScheme::readScheme(const QDBusVariant& value)
{
    // Read wraps its answer in a second variant.
    emit reported(value.variant().value<QDBusVariant>().variant().toUInt() == prefersDark);
}

void DesktopScheme::readSetting(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == schemeGroup && key == schemeKey)
        emit reported(value.variant().toUInt() == prefersDark);
}

} // namespace clyde
