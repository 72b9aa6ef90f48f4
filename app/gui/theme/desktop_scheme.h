#pragma once

#include <QObject>

class QDBusVariant;
Q_MOC_INCLUDE(<QDBusVariant>)

namespace clyde {

/// Follows the desktop's choice of light or dark through its settings portal, without ever waiting for it.
class DesktopScheme : public QObject {
    Q_OBJECT

public:
    explicit DesktopScheme(QObject* parent);

signals:
    void reported(bool dark);

private slots:
    void readScheme(const QDBusVariant& value);
    void readSetting(const QString& group, const QString& key, const QDBusVariant& value);
};

} // namespace clyde
