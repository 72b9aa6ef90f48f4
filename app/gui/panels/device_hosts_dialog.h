#pragma once

#include "base/result.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;

namespace clyde {

/// Asks for an ssh destination, and lists those that were added.
class DeviceHostsDialog : public QDialog {
    Q_OBJECT

public:
    explicit DeviceHostsDialog(QWidget* parent = nullptr);

    void setHosts(const QStringList& hosts);
    /// Closes the dialog if `host` is the one awaited and has devices, or else says why not.
    void takeOutcome(const QString& host, const std::optional<Error>& failure);

signals:
    void addRequested(const QString& host);
    /// Nobody waits for this host any more.
    void addAbandoned(const QString& host);
    void removeRequested(const QString& host);

private:
    void add();
    void abandon();
    void say(const QString& text, bool isError);

    QLineEdit* m_host;
    QLabel* m_status;
    QWidget* m_added;
    QListWidget* m_hosts;
    QString m_awaited;
};

} // namespace clyde
