#include "gui/panels/device_hosts_dialog.h"

#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"

#include <QAccessible>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace clyde {

DeviceHostsDialog::DeviceHostsDialog(QWidget* parent)
    : QDialog(parent), m_host(new QLineEdit), m_status(makeLabel("hostStatus")), m_added(new QWidget),
      m_hosts(new QListWidget)
{
    setWindowTitle(tr("Add Remote Machine"));
    auto* prompt = new QLabel(tr("&Machine, as you would give it to ssh"));
    prompt->setBuddy(m_host);
    m_host->setAccessibleName(tr("Machine"));
    m_host->setPlaceholderText(tr("user@host, or a name from ~/.ssh/config"));
    m_host->setMinimumWidth(72 * fontMetrics().averageCharWidth());
    m_status->setAlignment(Qt::AlignTop);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    say(tr("Clyde connects with your own ssh configuration and keys, and stores no secret. It puts a small runner in "
           "~/.cache/clyde there. Your sources and input data are sent to that machine to be built and run."),
        false);

    auto* heading = new QLabel(tr("&Added machines"));
    heading->setBuddy(m_hosts);
    m_hosts->setAccessibleName(tr("Added machines"));
    m_hosts->setMaximumHeight(6 * fontMetrics().height());
    auto* remove = new QPushButton(tr("&Remove"));
    remove->setObjectName("removeHost");
    remove->setAutoDefault(false);
    auto* added = new QGridLayout(m_added);
    added->setContentsMargins(0, 8, 0, 0);
    added->addWidget(heading, 0, 0);
    added->addWidget(m_hosts, 1, 0);
    added->addWidget(remove, 1, 1, Qt::AlignTop);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* connectButton = buttons->addButton(tr("C&onnect"), QDialogButtonBox::AcceptRole);
    connectButton->setEnabled(false);

    auto* layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    for (QWidget* part : std::initializer_list<QWidget*>{prompt, m_host, m_status, m_added, buttons})
        layout->addWidget(part);
    connectButton->setDefault(true); // only once it is in the dialog

    connect(m_host, &QLineEdit::textChanged, this,
            [connectButton](const QString& text) { connectButton->setEnabled(!text.trimmed().isEmpty()); });
    connect(remove, &QPushButton::clicked, this, [this] { emit removeRequested(m_hosts->currentItem()->text()); });
    connect(buttons, &QDialogButtonBox::accepted, this, &DeviceHostsDialog::add);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, this, &DeviceHostsDialog::abandon);
}

void DeviceHostsDialog::setHosts(const QStringList& hosts)
{
    m_hosts->clear();
    m_hosts->addItems(hosts);
    m_hosts->setCurrentRow(0);
    m_added->setVisible(!hosts.isEmpty());
}

void DeviceHostsDialog::takeOutcome(const QString& host, const std::optional<Error>& failure)
{
    if (host != m_awaited)
        return;
    m_awaited.clear();
    if (failure)
        say(QString::fromStdString(fmt::format("Not added: {}.\n{}", failure->message, failure->help)).trimmed(), true);
    else
        accept();
}

void DeviceHostsDialog::add()
{
    abandon();
    m_awaited = m_host->text().trimmed();
    say(tr("Connecting to %1…").arg(m_awaited), false);
    emit addRequested(QString(m_awaited));
}

void DeviceHostsDialog::abandon()
{
    if (!m_awaited.isEmpty())
        emit addAbandoned(std::exchange(m_awaited, {}));
}

void DeviceHostsDialog::say(const QString& text, bool isError)
{
    m_status->setText(text);
    setTextColour(m_status, isError ? Colour::Error : Colour::Muted);
    QAccessibleEvent alert(m_status, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace clyde
